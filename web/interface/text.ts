export const grouped = (count: number): string => count.toLocaleString("en-US");

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${grouped(count)} ${count === 1 ? one : many}`;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A clause of a message as a sentence, unless it starts with a name. */
export const sentence = (clause: string): string =>
  /^(an?|the|there|no|one|it|this|that|each) /.test(clause) ? capitalised(clause) : clause;

/** Joins the parts that there are. */
export const dotted = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(" · ");

export const fileName = (path: string): string => path.split(/[/\\]/).at(-1) ?? path;

const escaped = (sign: string): string =>
  sign === "\n" ? "\\n" : `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** On one line, with the characters that would hide or reorder text shown as escapes. */
export const visible = (text: string): string => text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, escaped);

/** The same for a text of several lines, less the colour codes of a terminal. */
export const visibleLines = (text: string): string[] =>
  text.replace(/\p{Cc}\[[\d;]*m/gu, "").trimEnd().split(/\r?\n/).map(line => visible(line.replaceAll("\t", "    ")));

export function duration(micros: number): string {
  const seconds = Math.round(micros / 1e6);
  if (seconds >= 60) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  if (micros >= 1e6) return `${Number((micros / 1e6).toPrecision(3))} s`;
  return `${Number((micros / 1e3).toPrecision(micros < 1e3 ? 2 : 3))} ms`;
}

export const instant = (millis: number): string =>
  new Date(millis).toJSON().replace("T", " ").replace(/\.\d+Z$/, " UTC");
