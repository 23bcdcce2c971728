// The tests of all runs or of one, narrowed by the search, a state or a finding, beside the chosen one.

import {testDetail} from "./detail";
import {type Child, el, fill} from "./dom";
import {type IconName, icon} from "./icons";
import {type Report, type Run, type Test, STATES, STATE_ORDER, isTrouble, total} from "./model";
import {adjust, link, placeOf, route} from "./route";
import {counted, grouped} from "./text";
import {titleOfRule} from "./titles";
import {Tree} from "./tree";
import {type View, chosenRun, empty, runPicker} from "./widgets";

interface Kind {
  key: string;
  label: string;
  sign?: IconName;
  holds: (test: Test) => boolean;
}

const KINDS: Kind[] = [
  {key: "", label: "all", holds: () => true},
  ...STATE_ORDER.map(key => ({key, label: STATES[key], sign: key, holds: (test: Test) => test.state === key})),
  {key: "lost", label: "never reported", sign: "warning", holds: test => !!test.lost},
  {key: "flaky", label: "flaky", sign: "warning", holds: test => test.state === "passed" && test.firstFailure !== undefined},
];

const HOW_TO_GET_NAMES = "A result file has their names. Add --logger trx to dotnet test, or --junitxml to pytest.";
const NOTHING_CHOSEN = placeOf(undefined);
const searchTexts = new WeakMap<Test, string>();

/** A test must have every word in its names, its message or its assembly. */
function matching(runs: Run[], query: string): Test[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const textOf = (test: Test): string => {
    let text = searchTexts.get(test);
    text ??= [test.name, test.display, test.message, test.run.data.assembly].join("\n").toLowerCase();
    searchTexts.set(test, text);
    return text;
  };
  return runs.flatMap(run =>
    words.length > 0 ? run.tests.filter(test => words.every(word => textOf(test).includes(word))) : run.tests);
}

export class TestsView implements View {
  readonly element: HTMLElement;
  private readonly tools = el("div", {class: "tools"});
  private readonly status = el("p", {id: "matches", role: "status", class: "muted"});
  private readonly none = el("div");
  private readonly detail = el("section", {"id": "detail", "tabindex": 0, "aria-label": "The chosen test"});
  private readonly tree = new Tree((test, asked) => {
    this.element.classList.toggle("chosen", asked);
    this.browsing = !asked;
    adjust(placeOf(test), !asked);
    this.browsing = false;
    if (asked && this.tree.element.offsetParent === null) this.detail.focus();
  });

  /** What the list was last narrowed by. */
  private narrowing: string | undefined;
  private shown: Test | undefined;
  private browsing = false;

  constructor(private readonly report: Report) {
    const opener = (words: string, open: boolean): HTMLElement =>
      el("button", {class: "plain", onclick: () => { this.tree.openAll(open); }}, words);
    this.element = el("div", {class: "page wide split"},
      el("h1", {class: "unseen"}, "Tests"),
      this.tools,
      el("div", {class: "card panes"},
        el("div", {class: "list"},
          el("div", {class: "line"}, this.status, opener("Expand all", true), opener("Collapse all", false)),
          this.none, this.tree.element),
        this.detail));
  }

  update(arrived: boolean): void {
    const {run, q, only, finding, of, test: name, nth} = route();
    const narrowing = JSON.stringify([run, q, only, finding]);
    const narrowed = narrowing !== this.narrowing;
    this.narrowing = narrowing;
    if (narrowed) this.narrow();

    const asked = name === undefined ? undefined : this.report.runs[Number(of ?? run ?? 0)]?.find(name, Number(nth ?? 1));
    const first = this.tree.first();
    const test = asked ?? (first && (q || only || finding || isTrouble(first)) ? first : undefined);
    // At a phone's width the test takes the place of the list.
    this.element.classList.toggle("chosen", !!asked && !this.browsing);
    if (test) this.tree.reveal(test);
    if (test !== this.shown || narrowed) this.showDetail(test);
    if (arrived) (this.tree.element.offsetParent ? this.tree.element : this.detail).focus({preventScroll: true});
  }

  private showDetail(test: Test | undefined): void {
    this.shown = test;
    const back = (): void => {
      adjust(NOTHING_CHOSEN);
      if (test) this.tree.reveal(test);
      this.tree.element.focus();
    };
    fill(this.detail, test
      ? [el("button", {class: "plain back", onclick: back}, "‹ All tests"), testDetail(this.report, test)]
      : empty("No test is chosen", "Choose one to see its message, its output, and why it ran or did not."),
    ).scrollTop = 0;
  }

  private narrow(): void {
    const {q = "", only = "", finding: index} = route();
    const run = chosenRun(this.report);
    const runs = run ? [run] : this.report.ranked;
    const finding = run?.data.findings[Number(index ?? NaN)];
    const named = finding && new Set(run.testsOf(finding));
    const found = matching(runs, q).filter(test => named?.has(test) ?? true);
    const counts = q || named ? {} : (run ?? this.report).data.unnamed;
    const unnamed = (key: string): number =>
      key ? Object.entries(counts).find(([state]) => state === key)?.[1] ?? 0 : total(counts);
    const kind = KINDS.find(each => each.key === only);
    const tests = kind ? found.filter(kind.holds) : found;

    const chip = ({key, label, sign, holds}: Kind): Child => {
      const count = found.filter(holds).length + unnamed(key);
      return (count > 0 || key === only) && el("button", {
        "id": `only-${key}`, "class": "chip", "aria-pressed": key === only,
        "onclick": () => { adjust({only: key, ...NOTHING_CHOSEN}); },
      }, sign && icon(sign), label, " ", el("b", {}, grouped(count)));
    };
    fill(this.tools,
      el("div", {"class": "chips", "role": "group", "aria-label": "Show only"}, KINDS.map(chip),
        finding && el("button", {"class": "chip", "aria-pressed": true, "onclick": () => { adjust({finding: ""}); }},
          titleOfRule(finding.code), " ×")),
      runPicker(this.report, run, true));

    const elsewhere = run && q ? matching(this.report.runs.filter(other => other !== run), q).length : 0;
    fill(this.status, counted(tests.length, "test"),
      unnamed(only) > 0 && `, and ${grouped(unnamed(only))} without names`,
      elsewhere > 0 && [", and ", link({view: "tests", q}, {}, `${grouped(elsewhere)} in other runs`)]);
    if (tests.length === 0 && unnamed(only) > 0) fill(this.status, `${counted(unnamed(only), "test")} without names`);
    fill(this.none, tests.length === 0 && (unnamed(only) > 0
      ? empty("The evidence counts these tests, and does not name them", HOW_TO_GET_NAMES)
      : empty(q ? "No test matches" : "No test is named")));
    this.tree.element.hidden = tests.length === 0;
    this.tree.show(tests, runs.length > 1);
  }
}
