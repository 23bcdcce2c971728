// When each test of a run ran, in a lane for each worker, and which took longest.

import {type Child, el} from "./dom";
import {type Run, type Test, STATE_ORDER, groupBy} from "./model";
import {go, routeTo} from "./route";
import {counted, duration, visible} from "./text";
import {empty, ofRun, section, testLink} from "./widgets";

const MOST_LANES = 64;
const MOST_SLOW = 10;
const AXIS_HEIGHT = 24;

type Timed = Test & {start: number; end: number};
type Lanes = [label: string, tests: Timed[]][];

function recordedLanes(timed: Timed[]): Lanes | undefined {
  const lanes = [...groupBy(timed, test => test.worker ?? "not named")];
  if (!timed.some(test => test.worker) || lanes.length > MOST_LANES) return undefined;
  return lanes.sort(([a], [b]) => a.localeCompare(b, "en", {numeric: true}));
}

/** A test takes the first lane that is free. */
function inferredLanes(timed: Timed[]): Lanes {
  const freeFrom: number[] = [];
  return [...groupBy(timed, test => {
    const free = freeFrom.findIndex(time => time <= test.start);
    const lane = free >= 0 ? free : Math.min(freeFrom.length, MOST_LANES - 1);
    freeFrom[lane] = Math.max(freeFrom[lane] ?? 0, test.end);
    return `lane ${lane + 1}`;
  })];
}

class Chart {
  readonly canvas: HTMLCanvasElement;
  readonly pointed = el("p", {class: "pointed muted"});
  private readonly laneHeight: number;
  private left = 0;

  constructor(private readonly lanes: Lanes, private readonly first: number, private readonly span: number) {
    this.laneHeight = lanes.length > 16 ? 14 : 30;
    this.canvas = el("canvas", {
      "role": "img", "aria-label": `The tests in ${counted(lanes.length, "lane")}`,
      "style": `height: ${lanes.length * this.laneHeight + AXIS_HEIGHT}px`,
      "onmousemove": event => {
        const test = this.testAt(event);
        this.pointed.textContent = test ? `${visible(test.name)} · ${duration(test.end - test.start)}` : "";
      },
      "onclick": event => {
        const test = this.testAt(event);
        if (test) go(routeTo(test));
      },
    });
    new ResizeObserver(() => { this.draw(); }).observe(this.canvas);
  }

  private x(time: number): number {
    return this.left + (time - this.first) / this.span * (this.canvas.width / devicePixelRatio - this.left - 4);
  }

  private testAt({offsetX, offsetY}: MouseEvent): Timed | undefined {
    return this.lanes[Math.floor(offsetY / this.laneHeight)]?.[1]
      .findLast(test => this.x(test.start) - 1 <= offsetX && offsetX <= this.x(test.end) + 2);
  }

  private draw(): void {
    const {canvas, lanes, laneHeight} = this;
    const pen = canvas.getContext("2d");
    if (!pen || !canvas.isConnected) return;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const style = getComputedStyle(canvas);
    const dip = (colour: string): void => { pen.fillStyle = style.getPropertyValue(`--${colour}`); };
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `12px ${style.fontFamily}`;
    pen.textBaseline = "middle";
    this.left = Math.min(200, Math.max(...lanes.map(([label]) => pen.measureText(label).width))) + 14;

    const least = this.span / Math.max(2, canvas.clientWidth / 140);
    const step = [1, 2, 5, 10].map(n => n * 10 ** Math.floor(Math.log10(least))).find(each => each >= least) ?? least;
    for (let time = 0; time <= this.span; time += step) {
      const x = this.x(this.first + time);
      dip("line");
      pen.fillRect(x, 0, 1, canvas.clientHeight - 4);
      dip("muted");
      if (x + 60 < canvas.clientWidth) pen.fillText(duration(time), x + 5, canvas.clientHeight - AXIS_HEIGHT / 2);
    }
    lanes.forEach(([label, tests], row) => {
      dip("muted");
      pen.fillText(visible(label), 0, (row + 0.5) * laneHeight, this.left - 14);
      // The gravest are drawn last, so that no neighbour hides a failure.
      for (const state of [...STATE_ORDER].reverse()) {
        dip(state);
        for (const test of tests.filter(each => each.state === state)) {
          const from = this.x(test.start);
          const width = Math.max(state === "failed" ? 3 : 1.5, this.x(test.end) - from - 1);
          pen.fillRect(from, row * laneHeight + 3, width, laneHeight - 6);
        }
      }
    });
  }
}

function chart(run: Run): Child {
  const timed = run.tests.filter((test): test is Timed => test.start !== undefined)
    .sort((a, b) => a.start - b.start || a.end - b.end);
  const first = timed[0]?.start;
  if (first === undefined) return empty("No timeline", "The evidence has no start and end times of tests that ran.");
  const recorded = recordedLanes(timed);
  const lanes = recorded ?? inferredLanes(timed);
  const last = timed.reduce((latest, test) => Math.max(latest, test.end), first + 1);
  const {canvas, pointed} = new Chart(lanes, first, last - first);
  const untimed = run.tests.filter(test => test.start === undefined && ["passed", "failed"].includes(test.state)).length;
  const note = [
    `${counted(timed.length, "test")} from ${run.began ?? "an unknown time"}.`,
    recorded
      ? `${counted(lanes.length, "worker")}, as recorded.`
      : `${counted(lanes.length, "lane")}, inferred from overlap and not from recorded workers.`,
    timed.every(test => test.start % 1e6 === 0 && test.end % 1e6 === 0)
    && "The times are only whole seconds, so order and overlap within a second are not known.",
    untimed > 0 && `Not drawn, for lack of times: ${counted(untimed, "test")}.`,
  ];
  return [el("p", {class: "muted"}, note.filter(Boolean).join(" ")), canvas, pointed];
}

export function slowest(tests: Test[]): Child {
  const took = (test: Test | undefined): number => test?.took ?? 0;
  const slow = tests.filter(took).sort((a, b) => took(b) - took(a)).slice(0, MOST_SLOW);
  return slow.length > 0 && section("The slowest tests", el("ol", {class: "card slowest"}, slow.map(test =>
    el("li", {class: "line", style: `--share: ${100 * took(test) / took(slow[0])}%`},
      testLink(test), el("span", {class: "time"}, duration(took(test)))))));
}

export const timeline = ofRun(run => [el("div", {id: "timeline", class: "card padded"}, chart(run)), slowest(run.tests)]);
