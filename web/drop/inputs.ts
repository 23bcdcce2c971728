// The ways in which evidence comes to the page.

import {el} from "../interface/dom";
import type {Input} from "./protocol";

export const pasted = (text: string): Input[] => [{path: "pasted text", file: new Blob([text])}];

/** Two files of one name, from two folders, both stay. */
export function joined(...sets: Input[][]): Input[] {
  const tops = new Set<string>();
  return sets.flatMap(inputs => {
    const renamed = new Map<string, string>();
    return inputs.map(({path, file}) => {
      const [top = "", ...rest] = path.split("/");
      let name = renamed.get(top) ?? top;
      for (let nth = 2; !renamed.has(top) && tops.has(name); nth++) name = `${top} (${nth})`;
      renamed.set(top, name);
      tops.add(name);
      return {path: [name, ...rest].join("/"), file};
    });
  });
}

async function below(entry: FileSystemEntry): Promise<Input[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => { (entry as FileSystemFileEntry).file(resolve, reject); });
    return [{path: entry.fullPath.slice(1), file}];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Input[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => { reader.readEntries(resolve, reject); });
    if (batch.length === 0) return found.flat();
    found.push(...await Promise.all(batch.filter(each => each.name !== ".git").map(below)));
  }
}

async function within(handle: FileSystemHandle, above = ""): Promise<Input[]> {
  const path = above + handle.name;
  if (handle instanceof FileSystemFileHandle) return [{path, file: await handle.getFile()}];
  const found: Promise<Input[]>[] = [];
  for await (const each of (handle as FileSystemDirectoryHandle).values()) {
    if (each.name !== ".git") found.push(within(each, `${path}/`));
  }
  return (await Promise.all(found)).flat();
}

/** Chromium refuses the entries of a folder to a page that is a plain file, and only Chromium has handles. */
function folder(item: DataTransferItem & {getAsFileSystemHandle?: () => Promise<FileSystemHandle>}, entry: FileSystemEntry) {
  const handle = location.protocol === "file:" ? item.getAsFileSystemHandle?.() : undefined;
  return handle ? handle.then(top => within(top)) : below(entry);
}

/** Of a drop or a paste. It must be called before the event's handler returns. */
export async function transferred(transfer: DataTransfer): Promise<Input[]> {
  const files = [...transfer.items].flatMap(item => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? folder(item, entry) : file ? Promise.resolve([{path: file.name, file}]) : [];
  });
  const text = transfer.getData("text/plain");
  return files.length > 0 || !text.trim() ? joined(...await Promise.all(files)) : pasted(text);
}

/** A button that opens the browser's own dialog. */
export function chooser(id: string, content: (Node | string)[], take: (inputs: Input[]) => void, ofFolder = false): HTMLElement {
  const onchange = (): void => {
    const inputs = [...input.files ?? []].map(file => ({path: file.webkitRelativePath || file.name, file}));
    input.value = "";
    if (inputs.length > 0) take(ofFolder ? inputs : joined(...inputs.map(each => [each])));
  };
  const input = el("input", {id, type: "file", class: "unseen", multiple: true, webkitdirectory: ofFolder || null, onchange});
  return el("label", {class: "button chooser"}, input, content);
}
