// When each test ran, in a lane for each worker.

const MOST_LANES = 64;

// By the workers' names if the source has them. Otherwise a test takes the first lane that is free.
function lanesOf(timed) {
  if (timed.some(test => test.worker)) {
    const lanes = new Map();
    for (const test of timed) {
      const label = test.worker ?? "not named";
      if (!lanes.has(label)) lanes.set(label, {label, tests: []});
      lanes.get(label).tests.push(test);
    }
    const sorted = [...lanes.values()].sort((a, b) => a.label.localeCompare(b.label, "en", {numeric: true}));
    if (sorted.length <= MOST_LANES) return {lanes: sorted, recorded: true};
  }
  const lanes = [];
  for (const test of timed) {
    let lane = lanes.find(each => each.free <= test.start);
    if (!lane && lanes.length < MOST_LANES) lanes.push(lane = {label: `lane ${lanes.length + 1}`, tests: [], free: 0});
    lane ??= lanes.at(-1);
    lane.tests.push(test);
    lane.free = Math.max(lane.free, test.end);
  }
  return {lanes, recorded: false};
}

class Timeline {
  constructor(run, showTest) {
    // A test that a set-up stopped has the times of that set-up, and would seem to overlap its neighbours.
    const timed = run.tests.filter(test => test.start !== undefined && run.stories[test.story].executed !== false)
      .sort((a, b) => a.start - b.start || a.end - b.end);
    if (timed.length === 0) {
      this.element = section("timeline", "Timeline", el("p", {class: "card muted", id: "timeline-note"},
        "The evidence has no start and end times of tests that ran."));
      return;
    }
    Object.assign(this, lanesOf(timed));
    this.first = timed[0].start;
    this.span = Math.max(1, timed.reduce((last, test) => Math.max(last, test.end), 0) - this.first);
    this.laneHeight = this.lanes.length > 16 ? 14 : 26;
    this.pointed = el("p", {class: "pointed muted"});
    this.canvas = el("canvas", {
      role: "img", "aria-label": `${counted(timed.length, "test")} in ${counted(this.lanes.length, "lane")}`,
      mousemove: event => {
        const test = this.testAt(event);
        this.pointed.textContent = test ? `${visible(test.name)} · ${durationText(test.end - test.start)}` : "";
      },
      click: event => {
        const test = this.testAt(event);
        if (test) showTest(test);
      },
    });
    this.canvas.style.height = `${this.lanes.length * this.laneHeight + 24}px`;
    const took = test => test.took ?? test.end - test.start;
    const slowest = [...timed].sort((a, b) => took(b) - took(a)).slice(0, 10);
    this.element = section("timeline", "Timeline", el("div", {class: "card"},
      el("p", {class: "muted", id: "timeline-note"}, this.noteOn(run, timed)), this.canvas, this.pointed,
      el("details", {}, el("summary", {}, "The slowest tests"), el("ol", {}, slowest.map(test => el("li", {},
        el("button", {class: "link", click: () => showTest(test)}, visible(test.name)),
        ` ${durationText(took(test))}`))))));
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  noteOn(run, timed) {
    const untimed = run.tests.filter(test => test.start === undefined && run.stories[test.story].executed).length;
    const coarse = timed.every(test => test.start % 1e6 === 0 && test.end % 1e6 === 0);
    return [
      `${counted(timed.length, "test")} from ${run.began.replace("T", " ").replace(/(\.\d+)?Z$/, " UTC")}.`,
      this.recorded ? `${counted(this.lanes.length, "worker")}, as recorded.` :
        `${counted(this.lanes.length, "lane")}, inferred from overlap and not from recorded workers.`,
      coarse && "The times are only whole seconds, so order and overlap within a second are not known.",
      untimed > 0 && `Not drawn, for lack of times: ${counted(untimed, "test")}.`,
    ].filter(Boolean).join(" ");
  }

  x(time) {
    return this.left + (time - this.first) / this.span * (this.canvas.clientWidth - this.left - 4);
  }

  testAt({offsetX, offsetY}) {
    return this.lanes[Math.floor(offsetY / this.laneHeight)]?.tests
      .findLast(test => this.x(test.start) - 1 <= offsetX && offsetX <= this.x(test.end) + 2);
  }

  draw() {
    const {canvas} = this;
    if (!canvas?.isConnected) return;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const pen = canvas.getContext("2d");
    const style = getComputedStyle(canvas);
    const colour = name => style.getPropertyValue(`--${name}`);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "12px system-ui, sans-serif";
    pen.textBaseline = "middle";
    this.left = Math.min(200, Math.max(...this.lanes.map(lane => pen.measureText(lane.label).width))) + 14;
    this.drawAxis(pen, colour);
    this.lanes.forEach((lane, row) => {
      const top = row * this.laneHeight;
      pen.fillStyle = colour("muted");
      pen.fillText(visible(lane.label), 0, top + this.laneHeight / 2, this.left - 14);
      // The gravest are drawn last, so that no neighbour hides a failure.
      for (const state of Object.keys(STATES).reverse()) {
        pen.fillStyle = colour(state);
        for (const test of lane.tests) {
          if (test.state !== state) continue;
          const from = this.x(test.start);
          pen.fillRect(from, top + 3, Math.max(state === "failed" ? 3 : 1.5, this.x(test.end) - from - 1), this.laneHeight - 6);
        }
      }
    });
  }

  drawAxis(pen, colour) {
    const bottom = this.lanes.length * this.laneHeight;
    const least = this.span / Math.max(2, this.canvas.clientWidth / 140);
    const step = [1, 2, 5, 10].map(n => n * 10 ** Math.floor(Math.log10(least))).find(each => each >= least);
    for (let time = 0; time <= this.span; time += step) {
      const x = this.x(this.first + time);
      pen.fillStyle = colour("line");
      pen.fillRect(x, 0, 1, bottom + 20);
      pen.fillStyle = colour("muted");
      if (x + 50 < this.canvas.clientWidth) pen.fillText(durationText(time), x + 5, bottom + 13);
    }
  }
}
