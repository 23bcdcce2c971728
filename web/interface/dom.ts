// A string becomes a text node, and nothing is ever parsed as markup.

export type Child = Node | string | false | null | undefined | readonly Child[];

type Listeners = {[Name in keyof HTMLElementEventMap as `on${Name}`]?: (event: HTMLElementEventMap[Name]) => unknown};
type Attributes = Listeners & Record<string, unknown>;

function nodesOf(child: Child): (Node | string)[] {
  if (!child) return [];
  return typeof child === "string" || child instanceof Node ? [child] : child.flatMap(nodesOf);
}

export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  const fragment = new DocumentFragment();
  for (const node of nodesOf(children)) fragment.append(node);
  parent.replaceChildren(fragment);
  return parent;
}

/** An attribute that is undefined or null is left out. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag, attributes: Attributes = {}, ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice("on".length), value as EventListener);
    else if (typeof value === "string" || typeof value === "number" || typeof value === "boolean") {
      node.setAttribute(name, String(value));
    }
  }
  return fill(node, children);
}

export const messageOf = (error: unknown): string => error instanceof Error ? error.message : String(error);

/** An element that is filled when its content arrives. */
export function later(content: Promise<Child>): HTMLElement {
  const holder = el("div", {"aria-busy": true}, el("p", {class: "muted pending"}, "Working…"));
  void content
    .catch((error: unknown) => el("p", {class: "failed", role: "alert"}, messageOf(error)))
    .then(child => { fill(holder, child).removeAttribute("aria-busy"); });
  return holder;
}
