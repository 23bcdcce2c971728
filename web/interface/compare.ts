// Two runs, A and B, held against each other as by `testtape diff`.

import type {Comparison, Verdict} from "./data";
import {type Child, el, later} from "./dom";
import {icon} from "./icons";
import {type Report, STATES, groupBy} from "./model";
import {adjust, link, route, routeTo} from "./route";
import {capitalised, counted, grouped, visible} from "./text";
import {type View, block, empty} from "./widgets";

const ROWS_AT_ONCE = 100;
/** An upgrade may bring dozens of packages. */
const MOST_CAUSES = 5;

function sides(a: Child, b: Child): HTMLElement {
  return el("dl", {class: "sides"}, el("dt", {}, "A"), el("dd", {}, a), el("dt", {}, "B"), el("dd", {}, b));
}

const code = (text: string): HTMLElement => el("code", {}, visible(text));

function verdictCell(verdict: Verdict | null, leftOut: boolean): HTMLElement {
  if (leftOut && !verdict?.reported && !verdict?.executed) return el("td", {class: "muted"}, "left out");
  if (!verdict) return el("td", {class: "muted"}, "not there");
  const state = verdict.outcome ?? "unknown";
  return el("td", {}, el("span", {class: "test-link"}, icon(state), el("span", {}, STATES[state],
    verdict.reported === false && verdict.executed && el("span", {class: "tag warning"}, "never reported"))));
}

function changes(report: Report, {tests, runA, runB}: Comparison): Child {
  const row = ({name, a, b, left_out: leftOut}: Comparison["tests"][number]): HTMLElement => {
    const first = report.runs[(b ? runB : runA) ?? -1]?.find(name);
    const test = first?.namesakes?.find(each => each.state === (b ?? a)?.outcome) ?? first;
    const said = b?.message ?? a?.message;
    return el("tr", {},
      el("td", {}, test ? link(routeTo(test), {}, visible(name)) : visible(name), said && block(said, {most: 5})),
      verdictCell(a, leftOut), verdictCell(b, leftOut));
  };
  const failing = (change: Comparison["tests"][number]): number =>
    Number(change.b?.outcome === "failed") - Number(change.left_out);
  const rest = [...tests].sort((x, y) => failing(y) - failing(x));
  const body = el("tbody");
  const showMore = (): void => {
    body.append(...rest.splice(0, ROWS_AT_ONCE).map(row));
    more.textContent = `Show more of the other ${grouped(rest.length)}`;
    more.hidden = rest.length === 0;
  };
  const more = el("button", {class: "plain", onclick: showMore});
  showMore();
  const kinds = [...groupBy(tests, each => each.change)].map(([kind, all]) => `${grouped(all.length)} ${kind}`);
  const heads = [`Tests: ${kinds.join(", ")}`, "A", "B"].map(head => el("th", {}, head));
  return tests.length > 0 && el("div", {class: "aside"},
    el("table", {}, el("thead", {}, el("tr", {}, heads)), body),
    more);
}

function headline({a, b, alike, parting, partial, tests_alike: same}: Comparison): string {
  if (!a || !b) return `Only ${a ? "A" : "B"} has this run${alike ? ", which has no results" : ""}.`;
  if (parting) return "The runs differ.";
  if (!alike) return "The runs cannot be compared.";
  return `${partial ? "No difference in the part that both show" : "The runs behave alike"} (${counted(same, "test")} compared).`;
}

function card(report: Report, comparison: Comparison): HTMLElement {
  const {parting, causes, undetermined, differences, remarks} = comparison;
  const others = differences.filter(each => !causes.slice(0, MOST_CAUSES).some(cause => cause.name === each.name));
  return el("section", {class: "card run comparison"},
    el("div", {class: "head"}, comparison.alike ? icon("passed", "alike") : icon("warning", "different"),
      el("div", {class: "name"},
        el("h2", {}, visible(comparison.assembly ?? "(assembly not named)")), el("p", {}, visible(headline(comparison))))),
    causes.slice(0, MOST_CAUSES).map((cause, at) => el("div", {class: "aside"},
      el("h3", {}, at > 0 ? "Another: " : "Likely cause: ",
        visible(cause.kind === "version" ? `the ${cause.name} version` : cause.name),
        cause.assumed && el("span", {class: "tag"}, "assumed")),
      sides(code(cause.a), code(cause.b)), el("p", {class: "muted"}, capitalised(visible(cause.proof))))),
    undetermined && el("p", {class: "aside"}, el("b", {}, "Undetermined: "), visible(undetermined)),
    parting && el("div", {class: "aside"},
      el("h3", {}, `They first differ in ${visible(parting.what)}`), sides(code(parting.a), code(parting.b))),
    changes(report, comparison),
    el("div", {class: "aside muted"},
      others.map(({name, a, b}) => el("p", {}, visible(`${capitalised(name)} is ${a} in A, and ${b} in B.`))),
      comparison.code && !causes.some(cause => cause.kind === "code") && el("p", {}, `${capitalised(visible(comparison.code))}.`),
      remarks.map(remark => el("p", {}, `${capitalised(visible(remark))}.`)),
      sides(visible(comparison.a?.files.join(", ") ?? "–"), visible(comparison.b?.files.join(", ") ?? "–"))));
}

async function content(report: Report, howTo: Child): Promise<Child> {
  const pairs = groupBy(await report.fetch("comparisons"), ({runA, runB}) => runA === null ? "earlier" : `${runA}-${runB ?? ""}`);
  const chosen = pairs.get(route().pair ?? "") ?? [...pairs.values()][0];
  if (!chosen) return empty("There is no other run to compare with", howTo);
  const label = (run: number | null | undefined): string | undefined => report.runs[run ?? -1]?.label;
  const choose = (): void => { adjust({pair: picker.value}); };
  const picker = el("select", {"id": "pair", "aria-label": "Runs to compare", "onchange": choose},
    [...pairs].map(([key, all]) => new Option(
      key === "earlier" ? "The earlier input → this one" : `${label(all[0]?.runA) ?? ""} → ${label(all[0]?.runB) ?? ""}`,
      key, false, all === chosen)));
  return [picker, [...chosen].sort((x, y) => Number(x.alike) - Number(y.alike)).map(each => card(report, each))];
}

/** `howTo` says how to get a run to compare with, and `control` is for doing so. */
export function comparison(howTo: Child, control?: Child): (report: Report) => View {
  return report => ({element: el("div", {class: "page"},
    el("div", {class: "heading"},
      el("div", {}, el("h1", {}, "Compare"), el("p", {class: "muted"}, "What changed from an earlier run, A, to a later one, B")),
      control),
    later(content(report, howTo)))});
}
