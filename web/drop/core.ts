// The page's side of the worker.

import {asset, script} from "./assets";
import type {Input, Job, Progress, Reply, Request} from "./protocol";

// Both start while the reader is still looking for the files.
const compiled = asset("core").arrayBuffer().then(bytes => WebAssembly.compile(bytes));
const workerScript = script("worker").then(blob => URL.createObjectURL(blob));
let graphvizScript: Promise<Blob> | undefined;

/** With the command line's own words. */
export class Refusal extends Error {
  constructor(message: string, readonly advice = "", readonly notes: string[] = []) {
    super(message);
  }
}

export const textOf = (reply: Reply): string => new TextDecoder().decode(reply.bytes);

/** The names that a user would give the command line for these files. */
export const pathsOf = (inputs: Input[]): string[] =>
  [...new Set(inputs.map(({path}) => path.split("/", 1).join("")))].map(path => path === "-" ? "./-" : path);

/** It serves one set of inputs, as one process does, and takes its memory with it when it is closed. */
export class Core {
  onProgress: ((progress: Progress) => void) | undefined;
  private worker: Promise<Worker> | undefined;
  private closed = false;
  private queue: Promise<unknown> = Promise.resolve();
  /** To bring a new worker to where a broken one was. */
  private readonly readings: Omit<Job, "core">[] = [];

  /** Requests are answered in their order. Throws Refusal. */
  ask(request: Request, inputs?: Input[]): Promise<Reply> {
    const answered = this.queue.then(async () => {
      if (!this.worker) for (const reading of this.readings) await this.send(reading);
      const draws = request.ask === "report" || (request.ask === "part" && request.name === "graphs");
      const graphviz = draws ? await (graphvizScript ??= script("graphviz")) : undefined;
      const reply = await this.send({request, inputs, graphviz});
      if (reply.broken) this.endWorker();
      if (reply.error) throw new Refusal(reply.error, reply.advice, reply.notes);
      if (inputs) this.readings.push({request, inputs});
      return reply;
    });
    this.queue = answered.catch(() => undefined);
    return answered;
  }

  /** Starts the worker ahead of the first request. */
  prepare(): this {
    this.queue = this.queue.then(() => this.send({})).catch(() => undefined);
    return this;
  }

  /** What has been asked is never answered. */
  close(): void {
    this.closed = true;
    this.endWorker();
  }

  private endWorker(): void {
    void this.worker?.then(worker => { worker.terminate(); });
    this.worker = undefined;
  }

  private async send(job: Omit<Job, "core">): Promise<Reply> {
    if (this.closed) return new Promise(() => undefined);
    const [worker, core] = await Promise.all([this.worker ??= workerScript.then(address => new Worker(address)), compiled]);
    return new Promise((resolve, reject) => {
      worker.onmessage = ({data}: MessageEvent<Reply | Progress>) => {
        if ("bytes" in data) resolve(data);
        else this.onProgress?.(data);
      };
      worker.onerror = event => { reject(new Refusal(`this browser cannot run the analysis: ${event.message}`)); };
      worker.postMessage({...job, core} satisfies Job);
    });
  }
}
