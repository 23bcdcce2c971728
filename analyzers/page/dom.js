// Building blocks. A string becomes a text node, and nothing is ever parsed as markup.

function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined && value !== null) node.setAttribute(name, value);
  }
  for (const child of children.flat()) {
    if (child) node.append(child);
  }
  return node;
}

const grouped = number => number.toLocaleString("en-US");
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

// A name on one line, with the characters that would hide or reorder text shown as escapes.
function visible(text) {
  return text.replace(/[\u0000-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g,
    c => c === "\n" ? "\\n" : "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));
}

function durationText(micros) {
  if (micros >= 1e6) return `${Number((micros / 1e6).toPrecision(3))} s`;
  return `${Number((micros / 1e3).toPrecision(micros < 1e3 ? 2 : 3))} ms`;
}

// The gravest first. Each has a sign, so that colour is never the only cue.
const STATES = {
  failed: {sign: "✕", label: "failed"},
  other: {sign: "?", label: "other"},
  passed: {sign: "✓", label: "passed"},
  skipped: {sign: "»", label: "skipped"},
  "not-run": {sign: "–", label: "not run"},
  unknown: {sign: "·", label: "no result shown"},
};

function sign(state) {
  return el("span", {class: `sign ${state}`, role: "img", "aria-label": STATES[state].label}, STATES[state].sign);
}

function section(id, title, ...children) {
  return el("section", {id, tabindex: -1, "aria-labelledby": `${id}-title`},
    el("h2", {id: `${id}-title`}, title), ...children);
}
