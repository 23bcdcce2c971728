// Keeps the last inputs in this browser, so that a reload, Back and a link in another tab find them. The page
// also works where storage is refused.

import type {Input} from "./protocol";

const LIFETIME_MS = 24 * 3600 * 1000;
const MOST_BYTES = 256 << 20;

export interface Kept {
  inputs: Input[];
  earlier?: Input[];
}

const inMemory = new Map<string, Kept>();

/** Keys are in the order of their times. */
export const newKey = (time = Date.now()): string => time.toString(36);

function settled<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => { resolve(request.result); };
    request.onerror = reject;
  });
}

async function inStore<Result>(use: (store: IDBObjectStore) => IDBRequest<Result>): Promise<Result | undefined> {
  try {
    const opening = indexedDB.open("testtape");
    opening.onupgradeneeded = () => opening.result.createObjectStore("inputs");
    return await settled(use((await settled(opening)).transaction("inputs", "readwrite").objectStore("inputs")));
  } catch {
    return undefined;
  }
}

export function remember(key: string, kept: Kept): void {
  inMemory.set(key, kept);
}

/** It stores copies, since the next test run may replace the files. */
export async function store(key: string): Promise<void> {
  const kept = inMemory.get(key);
  if (!kept || [...kept.inputs, ...kept.earlier ?? []].reduce((size, {file}) => size + file.size, 0) > MOST_BYTES) return;
  const copied = (inputs: Input[]): Promise<Input[]> =>
    Promise.all(inputs.map(async ({path, file}) => ({path, file: new Blob([await file.arrayBuffer()])})));
  const copy = await Promise.all([copied(kept.inputs), kept.earlier && copied(kept.earlier)]).catch(() => undefined);
  if (copy) await inStore(all => all.put({inputs: copy[0], earlier: copy[1]} satisfies Kept, key));
}

export async function recall(key: string): Promise<Kept | undefined> {
  return inMemory.get(key) ?? await inStore(all => all.get(key) as IDBRequest<Kept | undefined>);
}

export async function forget(which: "old" | "all"): Promise<void> {
  if (which === "all") inMemory.clear();
  await inStore(all => all.delete(IDBKeyRange.upperBound(newKey(Date.now() - (which === "old" ? LIFETIME_MS : 0)))));
}
