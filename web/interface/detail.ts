// All that is known of one test, its message and its stack first.

import type {Story} from "./data";
import {type Child, el, later} from "./dom";
import {findingIcon, findingLink} from "./finding";
import {icon} from "./icons";
import {type Report, type Test, STATES, titleOf} from "./model";
import {link} from "./route";
import {capitalised, duration, visible} from "./text";
import {block, copyButton, tagsOf} from "./widgets";

function part(title: string, content: Child, copied?: string): HTMLElement {
  return el("section", {"data-part": title},
    el("div", {class: "line"}, el("h3", {}, title), copied && copyButton(`the ${title.toLowerCase()}`, () => copied)),
    content);
}

const textPart = (title: string, text: string | undefined): Child => text?.trim() && part(title, block(text), text);

/** A frame without a line number is of a library. */
const frameTone = (line: string): string => /^\s*\S+ [\w.`+<>[\],|$]+\(.*\)$/.test(line) ? "muted" : "";

export function storyPart(story: Story | undefined): Child {
  const mark = (passed: boolean | null): SVGElement =>
    passed === null ? icon("note") : passed ? icon("passed", "yes") : icon("not-run", "no");
  return story && [
    el("p", {}, el("b", {}, `It ${story.answer}. `), story.reason && `${capitalised(visible(story.reason))}.`),
    el("ol", {class: "stages"}, story.stages.map(([name, passed, text]) =>
      el("li", {}, mark(passed), el("b", {}, name), el("span", {}, visible(text))))),
  ];
}

export function testDetail(report: Report, test: Test): Child {
  const {run} = test;
  const findings = run.data.findings.filter(finding => finding.tests.includes(test.index));
  return [
    el("div", {class: "line"}, el("h2", {id: "test-title"}, titleOf(test)), copyButton("the name", () => test.name)),
    el("code", {id: "test-name", class: "muted", hidden: visible(test.name) === titleOf(test) || undefined}, visible(test.name)),
    el("p", {class: "facts"},
      el("span", {class: `pill ${test.state}`}, icon(test.state), STATES[test.state]),
      tagsOf(test),
      !!test.took && el("span", {}, duration(test.took)),
      test.worker && el("span", {}, `on ${visible(test.worker)}`),
      link({view: "diagnosis", run: String(run.index)}, {}, run.label)),
    textPart("Message", test.message),
    test.place && el("p", {class: "place"}, "at ", el("code", {}, visible(test.place))),
    test.source && block(test.source),
    test.stack?.trim() && part("Stack trace", block(test.stack, {toneOf: frameTone}), test.stack),
    textPart("Failed step", test.step),
    textPart("Message of an earlier attempt", test.firstFailure),
    findings.length > 0 && part("Findings", el("ul", {class: "tests"}, findings.map(finding =>
      el("li", {class: "test-link"}, findingIcon(finding),
        el("span", {}, findingLink(run, finding), `: ${visible(finding.message)}`))))),
    textPart("Output", test.output),
    textPart("Attachments", test.attachments?.join("\n")),
    part("Why", later(report.storyOf(test).then(storyPart))),
  ];
}
