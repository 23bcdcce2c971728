import type {Finding} from "./data";
import {type Child, el} from "./dom";
import {icon} from "./icons";
import type {Run} from "./model";
import {link} from "./route";
import {capitalised, counted, sentence, visible} from "./text";
import {titleOfRule} from "./titles";
import {copyButton, testLink} from "./widgets";

const MOST_TESTS = 3;

export const findingIcon = ({severity}: Finding): SVGElement => icon(severity === "error" ? "failed" : severity, severity);

export function findingLink(run: Run, finding: Finding): HTMLElement {
  const to = {view: "diagnosis", run: String(run.index), finding: String(run.data.findings.indexOf(finding))};
  return link(to, {}, titleOfRule(finding.code));
}

/** In the text of a fix, what is to be typed stands between pairs of blanks. */
function fixRow({text, proof}: Finding["fixes"][number], nth: number): HTMLElement {
  const pieces = text.split(/ {2}(?=(?:[^']*'[^']*')*[^']*$)/);
  const typed = pieces.filter((_, at) => at % 2 === 1);
  return el("div", {class: "fix"},
    el("b", {}, nth > 0 ? "Or" : "Fix"),
    el("p", {},
      el("span", {}, pieces.map((piece, at) => [at > 0 && " ", at % 2 === 1 ? el("code", {}, visible(piece)) : visible(piece)])),
      proof && el("small", {}, capitalised(visible(proof)))),
    copyButton("the fix", () => typed.length === 1 ? typed.join("") : text));
}

function testList(run: Run, finding: Finding): Child {
  const {tests} = finding;
  const item = (test: number | string): HTMLElement => {
    const listed = typeof test === "number" && run.tests[test];
    return el("li", {}, listed ? testLink(listed) : el("code", {}, visible(String(test))));
  };
  const all = {view: "tests", run: String(run.index), finding: String(run.data.findings.indexOf(finding))};
  const unlisted = tests.slice(MOST_TESTS).filter(test => typeof test === "string");
  return tests.length > 0 && [
    el("ul", {class: "tests"}, tests.slice(0, MOST_TESTS).map(item),
      tests.length > MOST_TESTS + unlisted.length && el("li", {}, link(all, {}, `Show all ${counted(tests.length, "test")}`))),
    unlisted.length > 0 && el("details", {},
      el("summary", {}, counted(unlisted.length, "more test")), el("ul", {class: "tests"}, unlisted.map(item))),
  ];
}

/** The overview has lists of its own for those. */
const namesOnlyUnfinished = (run: Run, {tests}: Finding): boolean =>
  tests.every(test => typeof test === "number" && ["running", "waiting"].includes(run.tests[test]?.state ?? ""));

/** A brief card leaves out the evidence, and links to the findings that follow from this one. */
export function findingCard(run: Run, finding: Finding, brief: boolean): HTMLElement {
  const {findings} = run.data;
  const related = (words: string, others: Finding[]): Child => others.length > 0
    && el("p", {class: "muted"}, words, others.map((other, at) => [at > 0 && ", ", findingLink(run, other)]));
  const place = ({file, line}: Finding["evidence"][number]): string => visible(line ? `${file}:${line}` : file);
  return el("article", {class: `finding ${finding.severity}`, tabindex: -1},
    el("h3", {}, findingIcon(finding), brief ? findingLink(run, finding) : titleOfRule(finding.code),
      !brief && el("code", {class: "muted"}, finding.code)),
    el("p", {class: "message"}, sentence(visible(finding.message))),
    finding.cause && el("p", {class: "cause"}, el("b", {}, "Cause: "), visible(finding.cause)),
    !(brief && namesOnlyUnfinished(run, finding)) && testList(run, finding),
    finding.fixes.map(fixRow),
    finding.noFix && el("p", {class: "muted"}, `No fix: ${visible(finding.noFix)}`),
    related("It follows from: ", findings.filter(other => other.code === finding.follows).slice(0, 1)),
    brief && related("This also causes: ", findings.filter(other => other.follows === finding.code)),
    !brief && finding.evidence.length > 0 && el("details", {}, el("summary", {}, "Evidence"),
      el("ul", {}, finding.evidence.map(each => el("li", {}, el("code", {}, place(each)), " ", visible(each.shows))))));
}
