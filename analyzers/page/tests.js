// The tests of a run: search, filters, the tree, and all that is known of the chosen test.

function testDetail(run, test) {
  const story = run.stories[test.story];
  const block = (title, text) =>
    text ? [el("h4", {}, title), el("pre", {tabindex: 0, "aria-label": title}, text)] : [];
  const verdict = passed => passed === null ? "" : passed ? "yes" : "no";
  const findings = run.findings.flatMap((finding, index) => !finding.names.has(test.name) ? [] :
    el("li", {}, el("button", {class: "link", click: () => document.getElementById(`finding-${index}`).focus()},
      finding.code), " ", visible(finding.message)));
  return [
    el("h3", {}, sign(test.state), el("span", {id: "test-name"}, visible(test.name))),
    el("p", {}, el("b", {}, `It ${story.answer}.`), " ", el("span", {class: "muted"},
      [test.took > 0 && durationText(test.took), test.worker && `on ${visible(test.worker)}`]
        .filter(Boolean).join(" "))),
    story.reason && el("p", {}, visible(story.reason)),
    el("h4", {}, "Why"),
    el("table", {}, story.stages.map(([stage, passed, text]) => el("tr", {},
      el("th", {scope: "row"}, stage),
      el("td", {class: verdict(passed)}, verdict(passed)),
      el("td", {}, visible(text))))),
    findings.length > 0 && [el("h4", {}, "Findings"), el("ul", {}, findings)],
    block("Failed step", test.step),
    block("Message", test.message),
    block("Stack trace", test.stack),
    block("Output", test.output),
    block("Attachments", test.attachments?.join("\n")),
  ].flat().filter(Boolean);
}

function groupDetail(node) {
  if (!node) return [el("p", {class: "muted"}, "No test to show.")];
  return [
    el("h3", {}, visible(node.label)),
    el("p", {}, `${counted(node.size, "test")}, ${grouped(node.failed)} failed`),
    el("p", {class: "muted"}, "Choose a test to see why it ran or did not. The arrow keys move, open and close."),
  ];
}

class TestsView {
  constructor(run) {
    this.run = run;
    this.filters = new Map([
      ["all", {label: "all", holds: () => true}],
      ...Object.entries(STATES).map(([state, {label}]) => [state, {label, holds: test => test.state === state}]),
      ["lost", {label: "never reported", holds: test => test.lost}],
      ...run.findings.map((finding, index) =>
        [`finding-${index}`, {label: finding.code, holds: test => finding.names.has(test.name)}]),
    ]);
    this.filter = "all";
    this.chips = [...this.filters].flatMap(([key, {label, holds}]) => {
      const size = run.tests.filter(holds).length;
      if (size === 0 && key !== "all") return [];
      return el("button", {class: "chip", "data-filter": key, click: () => this.narrow(key)},
        key in STATES && sign(key), label, el("b", {}, grouped(size)));
    });
    this.search = el("input", {
      type: "search", id: "search", placeholder: "Search names and messages  ( / )", "aria-label": "Search tests",
      input: () => this.narrow(this.filter), keydown: event => this.press(event),
    });
    this.status = el("span", {id: "matches", role: "status", class: "muted"});
    this.detail = el("div", {id: "detail", role: "region", tabindex: 0, "aria-label": "The chosen test"});
    this.tree = new TestTree(node =>
      this.detail.replaceChildren(...(node?.test ? testDetail(run, node.test) : groupDetail(node))));
    const named = run.tests.filter(test => run.stories[test.story].reported).length;
    this.element = section("tests", "Tests",
      run.results > named && el("p", {class: "muted"},
        `The evidence counts ${counted(run.results, "result")}, and names ${grouped(named)} of them.`),
      el("div", {class: "card flush"},
        el("div", {class: "tools"}, this.search, this.status,
          el("div", {class: "chips", role: "group", "aria-label": "Show only"}, this.chips)),
        el("div", {class: "panes"}, this.tree.element, this.detail)));
  }

  narrow(filter) {
    this.filter = filter;
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = test => words.every(word =>
      (test.text ??= `${test.name}\n${test.message ?? ""}`.toLowerCase()).includes(word));
    const {holds} = this.filters.get(filter);
    this.shown = this.run.tests.filter(test => holds(test) && found(test));
    for (const chip of this.chips) chip.setAttribute("aria-pressed", chip.dataset.filter === filter);
    this.status.textContent = `${grouped(this.shown.length)} of ${counted(this.run.tests.length, "test")}`;
    this.tree.show(this.shown);
    const first = words.length > 0 || filter !== "all" ? this.shown[0] : this.shown.find(t => t.state === "failed");
    if (first) this.tree.reveal(first);
  }

  press(event) {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    this.tree.element.focus();
  }

  // From another part of the page.
  visit(filter, test) {
    this.search.value = "";
    this.narrow(filter);
    if (test) this.tree.reveal(test);
    this.element.scrollIntoView();
    this.tree.element.focus({preventScroll: true});
  }
}
