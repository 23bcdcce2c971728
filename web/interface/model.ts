// The runs of a report, with what every view derives from them.

import type {Fetch, Finding, Results, RunData, State, Story, TestData} from "./data";
import {fileName, instant, visible} from "./text";

/** The gravest first. */
export const STATES: Record<State, string> = {
  "failed": "failed",
  "running": "was running",
  "waiting": "never started",
  "other": "other outcome",
  "passed": "passed",
  "skipped": "skipped",
  "not-run": "not run",
  "unknown": "outcome unknown",
};
export const STATE_ORDER = Object.keys(STATES) as State[];

export type Counts = Record<State, number>;

export interface Test extends TestData {
  run: Run;
  index: number;
  /** The rows of its run that have its name, if it is not alone. */
  namesakes?: Test[];
  /** Its place among those, from 1. */
  nth?: number;
}

/** The gravest first. Only `passed` says that the tests ran to their end, and passed. */
const STANDINGS = ["failed", "unknown", "warning", "passed", "not-run"] as const;
export type Standing = typeof STANDINGS[number];

const sum = (counts: Partial<Counts>[]): Counts => Object.fromEntries(
  STATE_ORDER.map(state => [state, counts.reduce((total, each) => total + (each[state] ?? 0), 0)])) as Counts;

export const total = (counts: Partial<Counts>): number => Object.values(counts).reduce((a, b) => a + b, 0);

export const isTrouble = (test: Test): boolean => test.state === "failed" || test.state === "running";

export class Run {
  readonly tests: Test[];
  /** With the results that have no names. */
  readonly counts: Counts;
  readonly standing: Standing;
  /** From the first start to the last end, or else the sum of the tests' own times. */
  readonly took: number;
  readonly began: string | undefined;
  /** The assembly, and what tells it from other runs of the same one. */
  label: string;
  private readonly byName = new Map<string, Test>();

  constructor(readonly data: RunData, readonly index: number, countedTogether: boolean) {
    this.label = visible(data.assembly);
    this.counts = sum([data.unnamed]);
    this.tests = data.tests.map((each, at) => Object.assign(each, {run: this, index: at}));
    let [first, last, spent] = [Infinity, -Infinity, 0];
    for (const test of this.tests) {
      this.counts[test.state]++;
      this.file(test);
      first = Math.min(first, test.start ?? first);
      last = Math.max(last, test.end ?? last);
      spent += test.took ?? 0;
    }
    this.took = last > first ? last - first : this.counts.passed > 0 && total(data.unnamed) === 0 ? spent : 0;
    this.began = data.origin && first < Infinity ? instant(Date.parse(data.origin) + first / 1000) : undefined;
    this.standing = this.judge(countedTogether);
  }

  find(name: string, nth = 1): Test | undefined {
    const first = this.byName.get(name);
    return first?.namesakes?.[nth - 1] ?? first;
  }

  testsOf(finding: Finding): Test[] {
    return finding.tests.flatMap(test => typeof test === "number" ? this.tests[test] ?? [] : []);
  }

  private file(test: Test): void {
    const first = this.byName.get(test.name);
    if (!first) {
      this.byName.set(test.name, test);
      return;
    }
    first.nth = 1;
    test.namesakes = first.namesakes ??= [first];
    test.nth = test.namesakes.push(test);
  }

  private judge(countedTogether: boolean): Standing {
    const {findings, complete, listing, undetermined} = this.data;
    const has = (severity: string): boolean => findings.some(finding => finding.severity === severity);
    if (this.counts.failed > 0 || has("error")) return "failed";
    if (!listing && (!complete || undetermined.some(open => open.code === "run-complete"))) return "unknown";
    if (has("warning")) return "warning";
    // A run that ended and has no counts of its own may be among those of its whole command.
    return this.counts.passed > 0 || (countedTogether && !listing) ? "passed" : "not-run";
  }
}

function tellApart(namesakes: Run[]): void {
  const marks: ((run: Run, at: number) => string | null | undefined)[] = [
    run => run.data.variant,
    run => fileName(run.data.files[0] ?? ""),
    run => run.data.files[0]?.split("/").at(-2),
    (_, at) => `run ${at + 1}`,
  ];
  const telling = marks.map(mark => namesakes.map(mark))
    .find(words => words.every(Boolean) && new Set(words).size === namesakes.length);
  namesakes.forEach((run, at) => { run.label += ` (${visible(telling?.[at] ?? "")})`; });
}

export class Report {
  readonly runs: Run[];
  /** The same, the gravest first. */
  readonly ranked: Run[];
  readonly counts: Counts;

  constructor(readonly data: Results, readonly fetch: Fetch) {
    const countedTogether = (data.unnamed.passed ?? 0) > sum(data.runs.map(run => run.unnamed)).passed;
    this.runs = data.runs.map((run, index) => new Run(run, index, countedTogether));
    const rank = (run: Run): number => STANDINGS.indexOf(run.standing);
    this.ranked = [...this.runs].sort((a, b) => rank(a) - rank(b));
    this.counts = sum([data.unnamed]);
    for (const run of this.runs) for (const test of run.tests) this.counts[test.state]++;
    for (const namesakes of groupBy(this.runs, run => run.label).values()) {
      if (namesakes.length > 1) tellApart(namesakes);
    }
  }

  async storyOf(test: Test): Promise<Story | undefined> {
    const reasons = (await this.fetch("reasons"))[test.run.index];
    return reasons?.stories[reasons.storyOf[test.index] ?? -1];
  }
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Parts `Shop.Cart("a.b").Add(1.5)`, or `tests/cart.py::Cart::add[1.5]`, before its last name. */
export function partsOf(name: string): [group: string, own: string] {
  const separator = /^[^(<[]*::/.test(name) ? "::" : ".";
  let [end, depth, quoted] = [0, 0, false];
  for (let at = 0; at < name.length; at++) {
    const sign = name.charAt(at);
    if (quoted && sign === "\\") at++;
    else if (sign === "\"") quoted = !quoted;
    else if (quoted) continue;
    else if ("(<[".includes(sign)) depth++;
    else if (")>]".includes(sign)) depth = Math.max(depth - 1, 0);
    else if (depth === 0 && sign === " " && (separator === "." || end > 0)) break;
    else if (depth === 0 && name.startsWith(separator, at) && /[\p{L}_]/u.test(name.charAt(at + separator.length))) {
      end = at;
    }
  }
  return end > 0 ? [name.slice(0, end), name.slice(end + separator.length)] : ["", name];
}

/** As its author has it shown, without its class. */
export function titleOf(test: Test): string {
  const [group, own] = partsOf(test.name);
  if (test.display === undefined) return visible(own);
  return visible(group && test.display.startsWith(`${group}.`) ? test.display.slice(group.length + 1) : test.display);
}
