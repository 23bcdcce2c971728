// What scripts/tooling/web_page.py has put into the page, each in gzip and Base64.

export type AssetName = "core" | "worker" | "graphviz" | "report-style" | "report-script" | "samples" | "notices";

export function asset(name: AssetName): Response {
  const packed = atob(document.getElementById(`${name}-asset`)?.textContent ?? "");
  const bytes = new Uint8Array(packed.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = packed.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

export async function script(name: AssetName): Promise<Blob> {
  return new Blob([await asset(name).blob()], {type: "text/javascript"});
}
