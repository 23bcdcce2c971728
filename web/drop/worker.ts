// Runs the core off the main thread. The script that Emscripten writes stands before this one.

import type {Viz} from "@viz-js/viz";

import type {Input, Job, Progress, Reply, Request} from "./protocol";

interface FileNode {
  usedBytes: number;
  stream_ops: object;
}

interface Core {
  HEAPU8: Uint8Array<ArrayBuffer>;
  FS: {
    mkdirTree: (path: string) => void;
    chdir: (path: string) => void;
    create: (path: string) => FileNode;
    ErrnoError: new (code: number) => Error;
  };
  addFunction: (callee: (...values: number[]) => unknown, signature: string) => number;
  stringToNewUTF8: (text: string) => number;
  _answer: (request: number, give: number, draw: number) => void;
  _free: (address: number) => void;
}

declare function createCore(options: {
  instantiateWasm: (imports: WebAssembly.Imports, take: (instance: WebAssembly.Instance) => void) => void;
}): Promise<Core>;
declare function importScripts(address: string): void;
declare const FileReaderSync: new () => {readAsArrayBuffer: (blob: Blob) => ArrayBuffer};
declare const graphviz: () => Promise<Viz>;

const BLOCK_SIZE = 8 << 20;
const EIO = 29;
const decoder = new TextDecoder();

class Host {
  viz: Viz | undefined;
  private readonly callees: [give: number, draw: number];
  /** As Channel of requests.cpp. */
  private given: [answer: Uint8Array[], notes: Uint8Array[], error: Uint8Array[], advice: Uint8Array[]] = [[], [], [], []];
  private block: {file?: Blob; start: number; bytes: Uint8Array} = {start: 0, bytes: new Uint8Array()};
  private bytesRead = 0;
  private folders = 0;
  private home = "/";

  constructor(private readonly core: Core) {
    // An address above 2 GB arrives as a negative number.
    const give = (channel = 0, address = 0, size = 0): unknown =>
      this.given[channel]?.push(core.HEAPU8.slice(address >>> 0, (address >>> 0) + size));
    const draw = (address = 0): number => {
      const dot = decoder.decode(core.HEAPU8.subarray(address >>> 0, core.HEAPU8.indexOf(0, address >>> 0)));
      const svg = this.viz?.render(dot, {format: "svg"}).output;
      return svg ? core.stringToNewUTF8(svg) : 0;
    };
    this.callees = [core.addFunction(give, "viii"), core.addFunction(draw, "ii")];
  }

  answer(request: Request, inputs?: Input[]): Reply {
    const {core} = this;
    this.given = [[], [], [], []];
    const folder = inputs && this.mount(inputs);
    if (folder && request.ask === "open") this.home = folder;
    core.FS.chdir(folder ?? this.home);
    const text = core.stringToNewUTF8(JSON.stringify(request));
    core._answer(text, ...this.callees);
    core._free(text);

    const [answer, notes, error, advice] = this.given;
    const bytes = new Uint8Array(answer.reduce((size, piece) => size + piece.length, 0));
    answer.reduce((at, piece) => (bytes.set(piece, at), at + piece.length), 0);
    const texts = (pieces: Uint8Array[]): string[] => pieces.map(piece => decoder.decode(piece));
    return {bytes, notes: texts(notes), error: texts(error).join(""), advice: texts(advice).join("")};
  }

  /** In a new folder. A file is read only as far as the core asks for it, so a large one costs no memory. */
  private mount(inputs: Input[]): string {
    const folder = `/inputs-${++this.folders}`;
    this.core.FS.mkdirTree(folder);
    for (const input of inputs) {
      const path = `${folder}/${input.path}`;
      this.core.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      const node = this.core.FS.create(path);
      node.usedBytes = input.file.size;
      node.stream_ops = {...node.stream_ops, read: (_: unknown, heap: Int8Array, address: number, size: number, at: number) => {
        const bytes = this.read(input, at).subarray(0, size);
        new Uint8Array(heap.buffer).set(bytes, address);
        return bytes.length;
      }};
    }
    return folder;
  }

  private read({path, file}: Input, at: number): Uint8Array {
    if (at >= file.size) return new Uint8Array();
    if (this.block.file !== file || at < this.block.start || at >= this.block.start + this.block.bytes.length) {
      try {
        const bytes = new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.slice(at, at + BLOCK_SIZE)));
        this.block = {file, start: at, bytes};
      } catch {
        throw new this.core.FS.ErrnoError(EIO);
      }
      postMessage({path, bytesRead: this.bytesRead += this.block.bytes.length} satisfies Progress);
    }
    return this.block.bytes.subarray(at - this.block.start);
  }
}

const silence = (): Reply => ({bytes: new Uint8Array(), notes: [], advice: "", error: ""});

let started: Promise<Host> | undefined;

async function answer(job: Job): Promise<Reply> {
  const host = await (started ??= createCore({
    instantiateWasm: (imports, take) => void WebAssembly.instantiate(job.core, imports).then(take),
  }).then(core => new Host(core)));
  if (job.graphviz && !host.viz) {
    importScripts(URL.createObjectURL(job.graphviz));
    host.viz = await graphviz();
  }
  return job.request ? host.answer(job.request, job.inputs) : silence();
}

addEventListener("message", ({data}: MessageEvent<Job>) => {
  void answer(data)
    .catch((error: unknown): Reply => ({...silence(), error: `the analysis broke off: ${String(error)}`, broken: true}))
    .then(reply => { postMessage(reply, {transfer: [reply.bytes.buffer]}); });
});
