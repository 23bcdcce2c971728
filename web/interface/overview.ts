// The first view: the verdict on all runs, and each failure.

import {type Child, el} from "./dom";
import {findingCard} from "./finding";
import {icon} from "./icons";
import {type Report, type Run, type Standing, type Test, total} from "./model";
import {link} from "./route";
import {counted, dotted, duration, grouped, sentence, visible} from "./text";
import {slowest} from "./timeline";
import {titleOfRule} from "./titles";
import {type View, bar, block, countLinks, runIcon, testLink} from "./widgets";

/** Beyond these, a link leads to the list of tests, whose size does not slow the page. */
const MOST_FAILURES = {ofRun: 20, ofAll: 200};
const MOST_UNFINISHED = 5;

export function verdictOf({ranked, counts}: Report): [Standing, string] {
  const standing = ranked[0]?.standing ?? "not-run";
  const error = ranked.flatMap(run => run.data.findings).find(each => each.severity === "error" && !each.follows);
  const failures = counts.failed > 0 && `${counted(counts.failed, "test")} failed`;
  const passes = `${counted(counts.passed, "test")} passed`;
  const listed = ranked.every(run => run.data.listing) && `${counted(total(counts), "test")} listed`;
  const words: Record<Standing, string> = {
    "failed": [error && titleOfRule(error.code), failures].filter(Boolean).join(", and ") || "The run failed",
    "unknown": "No failure is shown, and the evidence stops before the end",
    "warning": `${counts.passed > 0 ? passes : listed || "No test is shown to have passed"}, with a warning`,
    "passed": counts.passed === total(counts) && counts.passed > 1 ? `All ${passes}` : passes,
    "not-run": listed || "No test is shown to have passed or failed",
  };
  return [standing, words[standing]];
}

function banner(report: Report): HTMLElement {
  const {runs, counts} = report;
  const [standing, words] = verdictOf(report);
  const red = runs.filter(run => run.standing === "failed").length;
  const all = counted(runs.length, "run");
  const began = runs.flatMap(run => run.began ?? []).sort()[0];
  return el("section", {class: `card verdict ${standing}`},
    el("div", {class: "lead"}, icon(standing), el("div", {},
      el("h1", {}, words),
      el("p", {class: "muted"}, dotted(
        runs.length === 1 ? runs[0]?.label : red > 0 ? `${grouped(red)} of ${all} failed` : all,
        total(counts) > 0 && counted(total(counts), "test"),
        began)))),
    total(counts) > 0 && [bar(counts), countLinks(counts, {})]);
}

function failure(test: Test): HTMLElement {
  const said = test.step ?? test.message;
  return el("li", {class: "failure"},
    el("div", {class: "line"}, testLink(test), !!test.took && el("span", {class: "time"}, duration(test.took))),
    said && block(said, {most: 8}),
    test.place && el("p", {class: "place"}, "at ", el("code", {}, visible(test.place))));
}

function moreLink(run: Run, state: string, words: string): HTMLElement {
  return el("li", {class: "more"}, link({view: "tests", run: String(run.index), only: state}, {}, words));
}

function failures(run: Run, most: number): Child {
  const failed = run.tests.filter(test => test.state === "failed");
  const unnamed = run.data.unnamed.failed ?? 0;
  return run.counts.failed > 0 && el("ul", {class: "failures"},
    failed.slice(0, most).map(failure),
    failed.length > most && moreLink(run, "failed", `Show all ${counted(failed.length, "failed test")}`),
    unnamed > 0 && el("li", {class: "more muted"},
      `The evidence counts ${counted(unnamed, failed.length > 0 ? "more failure" : "failure")} without a name.`));
}

/** Where the run broke off. */
function unfinished(run: Run): Child {
  const doubt = run.data.undetermined.find(open => open.code === "events-paired");
  const column = (state: "running" | "waiting", title: string, note?: Child): Child => {
    const tests = run.tests.filter(test => test.state === state);
    return (tests.length > 0 || note) && el("div", {"data-state": state},
      el("h3", {}, title),
      tests.length > 0 && el("ul", {class: "tests"},
        tests.slice(0, MOST_UNFINISHED).map(test => el("li", {}, testLink(test))),
        tests.length > MOST_UNFINISHED && moreLink(run, state, `Show all ${counted(tests.length, "test")}`)),
      note);
  };
  const columns = [
    column("running", doubt && run.counts.running > 0 ? "Last seen to start" : "Running when it broke off",
      doubt && !run.data.complete && el("p", {class: "muted"}, `Not known for sure. That needs ${visible(doubt.needs)}`)),
    column("waiting", "Never started"),
  ];
  return columns.some(Boolean) && el("div", {class: "unfinished"}, columns);
}

function runCard(run: Run, most: number, alone: boolean): HTMLElement {
  const scope = {run: String(run.index)};
  const {findings, headline, undetermined} = run.data;
  const told = [run.counts.running > 0 && "events-paired", run.counts.waiting > 0 && !run.data.complete && "found-finishes"];
  const [first, ...rest] = findings
    .filter(each => each.severity !== "note" && !findings.some(other => other.code === each.follows))
    .filter((each, at) => at === 0 || !told.includes(each.code))
    .map(finding => findingCard(run, finding, true));
  const notes = findings.filter(each => each.severity === "note").length;
  const open = undetermined.find(each => each.code === "run-complete");
  return el("section", {class: `card run ${run.standing}`},
    el("div", {class: "head"},
      runIcon(run),
      el("div", {class: "name"},
        el("h2", {}, link({view: "diagnosis", ...scope}, {}, run.label)),
        el("p", {class: "muted"}, visible(dotted(...headline, notes > 0 && counted(notes, "note"),
          undetermined.length > 0 && `${counted(undetermined.length, "check")} undetermined`)))),
      !alone && countLinks(run.counts, scope),
      run.took > 0 && el("span", {class: "time"}, duration(run.took))),
    first,
    run.standing === "unknown" && el("p", {class: "aside"}, "The evidence does not show the end of this run.",
      open && ` That needs ${visible(open.needs)}`),
    unfinished(run),
    failures(run, most),
    rest);
}

export function overview(report: Report): View {
  const red = report.runs.filter(run => run.counts.failed > 0).length;
  const most = Math.min(MOST_FAILURES.ofRun, Math.ceil(MOST_FAILURES.ofAll / red));
  return {element: el("div", {class: "page"},
    banner(report),
    report.ranked.map(run => runCard(run, most, report.runs.length === 1)),
    report.ranked[0]?.standing === "passed" && slowest(report.runs.flatMap(run => run.tests)),
    report.data.notices.map(notice => el("p", {class: "notice muted"}, icon("note"), sentence(visible(notice)))))};
}
