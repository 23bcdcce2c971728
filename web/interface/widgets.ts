// The small parts that several views show.

import type {State} from "./data";
import {type Child, el, fill} from "./dom";
import {icon} from "./icons";
import {type Counts, type Report, type Run, type Standing, type Test, STATES, STATE_ORDER, partsOf, titleOf} from "./model";
import {type Route, adjust, link, route, routeTo} from "./route";
import {grouped, visible, visibleLines} from "./text";

export interface View {
  element: HTMLElement;
  /** Follows a change of the address. A view without it is made anew. */
  update?: (arrived: boolean) => void;
}

const STANDING_WORDS: Record<Standing, string> = {
  "failed": "failed", "unknown": "no verdict", "warning": "has a warning", "passed": "passed", "not-run": "no results",
};

export const stateIcon = (state: State): SVGElement => icon(state, STATES[state]);
export const runIcon = (run: Run): SVGElement => icon(run.standing, STANDING_WORDS[run.standing]);

async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page that is served without HTTPS has only the older way.
    const supply = (event: ClipboardEvent): void => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    addEventListener("copy", supply, {once: true});
    // eslint-disable-next-line @typescript-eslint/no-deprecated
    document.execCommand("copy");
  }
}

export function copyButton(what: string, text: () => string): HTMLButtonElement {
  const rest = (): HTMLButtonElement =>
    fill(button, icon("copy"), "Copy", el("span", {class: "unseen"}, ` ${what}`));
  const button = el("button", {"class": "button small copier", "aria-live": "polite", "onclick": async () => {
    await copy(text());
    fill(button, icon("check"), "Copied");
    setTimeout(rest, 1500);
  }});
  return rest();
}

/** Text of several lines from the evidence, of which a huge one shows its start. */
export function block(text: string, {most = 2000, toneOf}: {most?: number; toneOf?: (line: string) => string} = {}) {
  const lines = visibleLines(text.slice(0, most * 400));
  const shown = lines.slice(0, most);
  const cut = lines.length > most || text.length > most * 400;
  return el("pre", {},
    toneOf ? shown.map(line => el("span", {class: `hanging ${toneOf(line)}`}, line, "\n")) : shown.join("\n"),
    cut && el("span", {class: "muted"}, "\n…"));
}

export function bar(counts: Counts): HTMLElement {
  return el("div", {"class": "bar", "aria-hidden": true}, STATE_ORDER.map(state =>
    counts[state] > 0 && el("span", {class: state, style: `flex-grow: ${counts[state]}`})));
}

/** Each count that is not 0, as a link to those tests. */
export function countLinks(counts: Counts, scope: Route): HTMLElement {
  return el("div", {class: "counts"}, STATE_ORDER.map(state => counts[state] > 0
    && link({view: "tests", only: state, ...scope}, {class: "count"},
      icon(state), el("b", {}, grouped(counts[state])), " ", STATES[state])));
}

export function tagsOf(test: Test): Child {
  return [
    test.namesakes && el("span", {class: "tag"}, `row ${test.nth ?? 1} of ${test.namesakes.length}`),
    test.lost && el("span", {class: "tag warning"}, "never reported"),
    test.firstFailure !== undefined && test.state === "passed" && el("span", {class: "tag warning"}, "flaky"),
  ];
}

export function testLink(test: Test): HTMLElement {
  const [group] = partsOf(test.name);
  return el("span", {class: "test-link"}, stateIcon(test.state), el("span", {},
    link(routeTo(test), {}, group && el("span", {class: "group"}, visible(group), " › "), titleOf(test)), tagsOf(test)));
}

export const chosenRun = (report: Report): Run | undefined => report.runs[Number(route().run ?? NaN)];

/** Nothing if there is no choice. With `all`, no run need be chosen. */
export function runPicker(report: Report, chosen: Run | undefined, all = false): HTMLSelectElement | false {
  const option = (run: Run): HTMLOptionElement =>
    new Option(`${run.label} · ${STANDING_WORDS[run.standing]}`, String(run.index), false, run === chosen);
  const picker = el("select", {"id": "run", "aria-label": "Run", "onchange": () => {
    adjust({run: picker.value, finding: "", test: "", nth: "", of: ""});
  }}, all && new Option("All runs", ""), report.ranked.map(option));
  return report.runs.length > 1 && picker;
}

/** A view of one run: the chosen one, or else the gravest. */
export function ofRun(content: (run: Run, report: Report) => Child): (report: Report) => View {
  return report => {
    const run = chosenRun(report) ?? report.ranked[0];
    return {element: el("div", {class: "page"}, run && [
      el("div", {class: "heading"},
        el("div", {}, el("h1", {}, runIcon(run), run.label), el("p", {class: "muted"}, visible(run.data.headline.join(" · ")))),
        runPicker(report, run)),
      content(run, report)])};
  };
}

export const section = (title: string, ...children: Child[]): HTMLElement =>
  el("section", {}, el("h2", {}, title), children);

export const empty = (title: string, ...children: Child[]): HTMLElement =>
  el("div", {class: "empty"}, el("b", {}, title), children.map(child => child && el("p", {class: "muted"}, child)));
