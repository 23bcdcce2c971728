// What a run did and what is wrong with it: the story, the findings and the graph.

function storySection(run) {
  const gravest = step => run.findings.find(finding => step && finding.step === step)?.severity ?? "";
  const lines = run.story.map(line => el("li", {class: gravest(line.step)},
    el("span", {class: "label"}, line.label),
    el("code", {}, visible(line.what)),
    el("span", {}, visible(line.result))));
  const details = run.details.filter(detail => detail.value !== null).flatMap(detail => [
    el("dt", {}, detail.name),
    el("dd", {}, visible(detail.value), detail.known !== "recorded" && ` (${detail.known})`)]);
  return section("story", "Story", el("div", {class: "card"},
    el("ol", {class: "story"}, lines),
    el("details", {}, el("summary", {}, "Versions and files"),
      el("dl", {}, details, el("dt", {}, "files"),
        el("dd", {}, run.files.map(file => el("div", {}, visible(file))))))));
}

function findingCard(finding, index, showTests) {
  const place = evidence => visible(evidence.line ? `${evidence.file}:${evidence.line}` : evidence.file);
  const more = finding.tests.length - 1;
  return el("article", {class: `card finding ${finding.severity}`, id: `finding-${index}`, tabindex: -1},
    el("h3", {}, el("span", {class: "badge"}, finding.severity), visible(finding.message),
      el("code", {class: "muted"}, finding.code)),
    more >= 0 && el("p", {}, el("button", {class: "link", click: () => showTests(index)},
      visible(finding.tests[0]), more > 0 && ` and ${grouped(more)} more`)),
    finding.cause && el("p", {}, el("b", {}, "Cause: "), visible(finding.cause)),
    finding.follows && el("p", {class: "muted"}, `It follows from ${finding.follows}.`),
    finding.fixes.map((fix, nth) => el("p", {class: "fix"}, el("b", {}, nth ? "Or: " : "Fix: "),
      el("code", {}, visible(fix.text)), " ", el("span", {class: "muted"}, visible(fix.proof)))),
    finding.noFix && el("p", {class: "muted"}, `No fix: ${visible(finding.noFix)}`),
    finding.evidence.length > 0 && el("details", {}, el("summary", {}, "Evidence"),
      el("ul", {}, finding.evidence.map(evidence =>
        el("li", {}, el("code", {}, place(evidence)), " ", visible(evidence.shows))))));
}

function findingsSection(run, showTests) {
  return section("findings", "Findings",
    run.findings.length === 0 && el("p", {class: "card muted"}, "No findings."),
    run.findings.map((finding, index) => findingCard(finding, index, showTests)),
    run.undetermined.map(open => el("article", {class: "card finding undetermined"},
      el("h3", {}, el("span", {class: "badge"}, "undetermined"), el("code", {}, open.code)),
      el("p", {}, `Needs ${visible(open.needs)}`))));
}

// As an image, the SVG can run no script and make no request.
function graphSection(run) {
  if (!run.graph) return section("graph", "Graph", el("p", {class: "card muted"}, run.noGraph));
  const source = "data:image/svg+xml," + encodeURIComponent(run.graph);
  return section("graph", "Graph", el("div", {class: "card"},
    el("img", {src: source, alt: "The flow of the run. The story says the same in words."})));
}
