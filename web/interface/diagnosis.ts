// What one run did and what is wrong with it: its findings, its story and its graph.

import {type Child, el, later} from "./dom";
import {findingCard} from "./finding";
import {icon} from "./icons";
import {type Report, type Run, groupBy} from "./model";
import {route} from "./route";
import {visible} from "./text";
import {titleOfRule} from "./titles";
import {countLinks, empty, ofRun, section} from "./widgets";

function findings(run: Run): HTMLElement {
  const cards = run.data.findings.map(finding => findingCard(run, finding, false));
  const linked = cards[Number(route().finding ?? NaN)];
  linked?.classList.add("linked");
  if (linked) requestAnimationFrame(() => { linked.focus(); });
  return section("Findings", el("div", {class: "card"},
    cards.length > 0 ? cards : el("p", {class: "aside"}, "No findings. A test that simply fails is not one.")));
}

function undetermined({data}: Run): Child {
  const byNeed = [...groupBy(data.undetermined, open => open.needs)];
  return byNeed.length > 0 && section("Undetermined", el("div", {class: "card"}, byNeed.map(([needs, all]) =>
    el("article", {class: "finding undetermined"},
      el("h3", {}, icon("unknown"), "Too little evidence to rule out"),
      el("ul", {}, all.map(({code}) => el("li", {}, titleOfRule(code), " ", el("code", {class: "muted"}, code)))),
      el("p", {}, `The check needs ${visible(needs)}`)))));
}

function story({data}: Run): Child {
  const gravest = (step: string): string => data.findings.find(each => step && each.step === step)?.severity ?? "";
  return data.story.length > 0 && section("Story", el("ol", {class: "card story"}, data.story.map(line =>
    el("li", {class: gravest(line.step)},
      el("b", {}, line.label), el("code", {}, visible(line.what)), el("span", {}, visible(line.result))))));
}

function sources({data}: Run): HTMLElement {
  return section("Versions and files", el("dl", {class: "card"},
    data.details.map(({name, value, known}) => value !== null && [
      el("dt", {}, name),
      el("dd", {}, visible(value), known !== "recorded" && el("span", {class: "tag"}, known))]),
    el("dt", {}, "files"), el("dd", {}, data.files.map(file => el("div", {}, el("code", {}, visible(file)))))));
}

export const diagnosis = ofRun(run =>
  [countLinks(run.counts, {run: String(run.index)}), findings(run), story(run), undetermined(run), sources(run)]);

/** As an image, the SVG can run no script and make no request. */
async function picture(run: Run, report: Report): Promise<Child> {
  const {svg, error} = (await report.fetch("graphs"))[run.index] ?? {};
  return svg === undefined
    ? empty("There is no graph", error)
    : el("img", {
        src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: "The flow of the run. Its diagnosis says the same in words.",
      });
}

export const graph = ofRun((run, report) => el("div", {class: "card padded graph"}, later(picture(run, report))));
