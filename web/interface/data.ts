// The JSON that analyzers/page writes. Times are in microseconds.

export type State = "failed" | "running" | "waiting" | "other" | "passed" | "skipped" | "not-run" | "unknown";
export type Severity = "error" | "warning" | "note";

export interface TestData {
  name: string;
  state: State;
  display?: string;
  message?: string;
  stack?: string;
  /** The first line of the user's code on the stack, and its text if the file was at hand. */
  place?: string;
  source?: string;
  step?: string;
  output?: string;
  attachments?: string[];
  /** Its result never reached the platform. */
  lost?: true;
  /** The message of an earlier attempt. */
  firstFailure?: string;
  worker?: string;
  took?: number;
  start?: number;
  end?: number;
}

export interface Finding {
  code: string;
  severity: Severity;
  message: string;
  cause: string;
  step: string;
  follows: string;
  /** The index of a test, or the name of one that the run does not list. */
  tests: (number | string)[];
  evidence: {file: string; line: number; shows: string}[];
  fixes: {text: string; proof: string}[];
  noFix: string;
}

export interface RunData {
  assembly: string;
  /** Its target framework, if it has one. */
  variant: string;
  headline: string[];
  complete: boolean;
  listing: boolean;
  /** The time from which `start` and `end` count. They may be negative. */
  origin: string | null;
  /** The results that a source counts and does not name. */
  unnamed: Partial<Record<State, number>>;
  files: string[];
  details: {name: string; value: string | null; known: string}[];
  story: {step: string; label: string; what: string; result: string}[];
  findings: Finding[];
  undetermined: {code: string; needs: string}[];
  tests: TestData[];
}

export interface Results {
  version: string;
  notices: string[];
  /** Those of all runs, and those that a command counts for several runs together. */
  unnamed: RunData["unnamed"];
  runs: RunData[];
}

export interface Story {
  answer: string;
  reason: string;
  executed: boolean | null;
  stages: [name: string, passed: boolean | null, text: string][];
}

export interface Reasons {
  stories: Story[];
  /** For each test, the index of its story. */
  storyOf: number[];
}

export interface Verdict {
  outcome: State | null;
  executed: boolean | null;
  reported: boolean | null;
  message: string | null;
}

/** A run of `diff --json`, with the indexes of those of its two sides that are in the report. */
export interface Comparison {
  runA: number | null;
  runB: number | null;
  assembly: string | null;
  alike: boolean;
  a: {files: string[]} | null;
  b: {files: string[]} | null;
  parting: {what: string; a: string; b: string; only_a: string[]; only_b: string[]} | null;
  causes: {kind: string; name: string; a: string; b: string; assumed: boolean; proof: string}[];
  undetermined: string | null;
  differences: {name: string; a: string; b: string}[];
  /** What changed in it, as a clause. */
  code: string;
  partial: boolean;
  remarks: string[];
  tests_alike: number;
  tests: {name: string; change: string; left_out: boolean; a: Verdict | null; b: Verdict | null}[];
}

/** What a first look does not need. The first two have an item for each run. */
export interface Parts {
  reasons: Reasons[];
  graphs: {svg?: string; error?: string}[];
  comparisons: Comparison[];
}

export type Fetch = <Name extends keyof Parts>(name: Name) => Promise<Parts[Name]>;
