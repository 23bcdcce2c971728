// Puts the page together, for one run at a time.

const report = JSON.parse(document.getElementById("data").textContent);
const main = el("main");
let tests, timeline;

// The page must not open on a clean run while another is not.
const isRed = run => run.unnamedFailures > 0 || run.findings.some(finding => finding.severity === "error") ||
  run.tests.some(test => run.stories[test.story].outcome === "failed");
const firstShown = Math.max(report.runs.findIndex(isRed), 0);

function prepare(run) {
  const {compare} = new Intl.Collator("en", {numeric: true});
  run.tests.sort((a, b) => compare(a.name, b.name));
  for (const finding of run.findings) finding.names ??= new Set(finding.tests);
  for (const test of run.tests) {
    const story = run.stories[test.story];
    test.state = story.outcome ?? (story.executed === false ? "not-run" : "unknown");
    test.lost = story.reported === false && test.state !== "not-run" && test.state !== "unknown";
  }
}

function summaryOf(run) {
  const tile = (number, label, tone) =>
    el("div", {class: `card tile ${number > 0 ? tone : ""}`}, el("b", {}, grouped(number)), label);
  const inState = state => run.tests.filter(test => test.state === state).length;
  const withSeverity = severity => run.findings.filter(finding => finding.severity === severity).length;
  return el("div", {class: "tiles"},
    tile(run.tests.length, "tests named", ""),
    tile(inState("passed"), "passed", "passed"),
    tile(inState("failed") + run.unnamedFailures, "failed", "failed"),
    tile(run.tests.filter(test => test.lost).length, "never reported", "failed"),
    tile(withSeverity("error"), "errors found", "failed"),
    tile(withSeverity("warning"), "warnings", "other"));
}

function showRun(run) {
  prepare(run);
  document.title = `${visible(run.assembly)} · testtape`;
  tests = new TestsView(run);
  timeline = new Timeline(run, test => tests.visit("all", test));
  main.replaceChildren(
    el("h1", {}, visible(run.assembly)),
    el("p", {class: "muted"},
      visible([...run.headline, ...run.complete ? [] : ["the evidence shows no normal end"]].join(" · "))),
    ...report.notices.map(notice => el("p", {class: "muted"}, `Note: ${visible(notice)}`)),
    summaryOf(run), storySection(run), findingsSection(run, index => tests.visit(`finding-${index}`)),
    tests.element, timeline.element, graphSection(run));
  tests.narrow("all");
}

function runChooser() {
  if (report.runs.length < 2) return null;
  const label = (run, index) =>
    `${index + 1} of ${report.runs.length}: ${visible(run.assembly)} · ${counted(run.findings.length, "finding")}`;
  return el("select", {id: "run", "aria-label": "Run", change: event => showRun(report.runs[event.target.value])},
    report.runs.map((run, index) =>
      el("option", {value: index, selected: index === firstShown ? "" : null}, label(run, index))));
}

function themeButton() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const apply = dark => {
    root.dataset.theme = dark ? "dark" : "light";
    button.setAttribute("aria-pressed", dark);
    timeline?.draw();
  };
  const button = el("button", {id: "theme", class: "chip", click: () => apply(root.dataset.theme !== "dark")}, "Dark");
  system.addEventListener("change", () => apply(system.matches));
  apply(system.matches);
  return button;
}

document.addEventListener("keydown", event => {
  if (event.key !== "/" || event.target === tests.search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  tests.element.scrollIntoView();
  tests.search.focus();
  tests.search.select();
});

document.body.append(
  el("header", {}, el("b", {}, "testtape"),
    el("nav", {"aria-label": "Sections"}, ["Story", "Findings", "Tests", "Timeline", "Graph"].map(name =>
      el("a", {href: `#${name.toLowerCase()}`}, name))),
    runChooser(), themeButton()),
  main);
showRun(report.runs[firstShown]);
requestAnimationFrame(() => setTimeout(() => performance.mark("usable")));
