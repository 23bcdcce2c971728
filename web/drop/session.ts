// One set of inputs, read by a core of its own.

import type {Fetch, Results} from "../interface/data";
import {Report} from "../interface/model";
import {type Core, pathsOf, textOf} from "./core";
import type {Kept} from "./kept";
import type {Input} from "./protocol";

export class Session {
  private readonly parts = new Map<string, Promise<unknown>>();

  constructor(readonly kept: Kept, readonly core: Core) {}

  /** Throws Refusal. */
  async read(): Promise<Report> {
    const {inputs, earlier} = this.kept;
    const {notes} = await this.core.ask({ask: "open", paths: pathsOf(inputs)}, inputs);
    if (earlier) await this.compareWith(earlier);
    const results = await this.part("results") as Results;
    return new Report({...results, notices: notes}, (name => this.part(name)) as Fetch);
  }

  async compareWith(earlier: Input[]): Promise<void> {
    await this.core.ask({ask: "compare", paths: pathsOf(earlier)}, earlier);
    this.kept.earlier = earlier;
    this.parts.delete("comparisons");
  }

  private part(name: string): Promise<unknown> {
    const part = this.parts.get(name) ?? this.core.ask({ask: "part", name}).then((reply): unknown => JSON.parse(textOf(reply)));
    this.parts.set(name, part);
    return part;
  }
}

/**
 * A browser compiles each function of the core at its first call, and optimises it only when it has run for a
 * while. This gets both done while the reader is still looking for the files. It ends when `core` is closed.
 */
export async function warmUp(core: Core, inputs: Input[]): Promise<void> {
  const ROUNDS = 12;
  for (let round = 0; round < ROUNDS; round++) await new Session({inputs}, core).read();
  core.close();
}
