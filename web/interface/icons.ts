const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5";

// Strokes in a square of 16. Each state has a shape of its own, so that colour is never the only cue.
const PATHS = {
  "passed": `${RING}M5.4 8.2l1.8 1.8 3.5-3.8`,
  "failed": `${RING}M5.9 5.9l4.2 4.2M10.1 5.9l-4.2 4.2`,
  "running": "M9 1.5L3.2 9h4.3L7 14.5L12.8 7H8.5z",
  "waiting": `${RING}M8 4.8V8l2.2 1.4`,
  "other": `${RING}M8 4.9v3.6M8 11v.1`,
  "skipped": `${RING}M3.7 12.3l8.6-8.6`,
  "not-run": `${RING}M5.4 8h5.2`,
  "unknown": `${RING}M6.3 6.4a1.7 1.7 0 1 1 2.5 1.5c-.5.3-.8.5-.8 1M8 11.1v.1`,
  "warning": "M8 2.2l6.3 11H1.7zM8 6.6v3M8 11.3v.1",
  "note": `${RING}M8 7.5v3.6M8 5v.1`,
  "chevron": "M6 3.5L10.5 8L6 12.5",
  "arrow": "M2.5 8h11M9.5 4l4 4-4 4",
  "copy": "M5.75 5.75h8v8h-8zM10.25 3.5V2.25h-8v8H3.5",
  "check": "M3 8.5l3.2 3.2L13 4.5",
  "search": "M7 2.25a4.75 4.75 0 1 0 0 9.5a4.75 4.75 0 0 0 0-9.5M10.5 10.5l3.5 3.5",
  "moon": "M13.5 9.6A5.9 5.9 0 0 1 6.4 2.5a5.9 5.9 0 1 0 7.1 7.1",
  "save": "M8 2v8M4.7 6.8L8 10l3.3-3.2M2.5 11.5v2h11v-2",
  "file": "M9.25 1.75h-6v12.5h9.5v-9zM9.25 1.75v3.5h3.5M5.75 8.5h4.5M5.75 11h3",
  "plus": "M8 3v10M3 8h10",
  "lock": "M3.5 7h9v6.75h-9zM5.5 7V4.75a2.5 2.5 0 0 1 5 0V7",
  "tape": "M2.5 3h11a1.2 1.2 0 0 1 1.2 1.2v7.6a1.2 1.2 0 0 1-1.2 1.2h-11a1.2 1.2 0 0 1-1.2-1.2V4.2A1.2 1.2 0 0 1 2.5 3"
    + "M5.2 9.5a1.5 1.5 0 1 1 0-3a1.5 1.5 0 0 1 0 3h5.6a1.5 1.5 0 1 1 0-3a1.5 1.5 0 0 1 0 3",
};

export type IconName = keyof typeof PATHS;

/** Without a label it is only a decoration. */
export function icon(name: IconName, label?: string): SVGElement {
  const make = (tag: string, attributes: Record<string, string>): SVGElement => {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
    return node;
  };
  const meaning: Record<string, string> = label ? {"role": "img", "aria-label": label} : {"aria-hidden": "true"};
  const svg = make("svg", {class: `icon ${name}`, viewBox: "0 0 16 16", ...meaning});
  svg.append(make("path", {d: PATHS[name]}));
  return svg;
}
