// What the page and its worker say to each other. web/core/requests.cpp answers the requests.

/** A file, with its path from the top of what was dropped. */
export interface Input {
  path: string;
  file: Blob;
}

export type Request
  = | {ask: "open" | "compare"; paths: string[]}
    | {ask: "part"; name: string}
    | {ask: "report"; style: string; script: string}
    | {ask: "json"}
    | {ask: "explain"; redacted: boolean}
    | {ask: "redact"; keepNames: boolean}
    | {ask: "filter"; text: string; withTests: boolean};

export interface Job {
  /** Without one, the worker only starts. */
  request?: Request;
  core: WebAssembly.Module;
  /** To be added to the core's files first. */
  inputs?: Input[];
  /** Its script, for a request that draws. From a plain file, a worker may load only addresses of its own. */
  graphviz?: Blob;
}

export interface Reply {
  bytes: Uint8Array<ArrayBuffer>;
  /** What the command line would tell on standard error. */
  notes: string[];
  advice: string;
  error: string;
  /** The worker is of no more use. */
  broken?: boolean;
}

export interface Progress {
  path: string;
  bytesRead: number;
}
