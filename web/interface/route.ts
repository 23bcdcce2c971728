// All that a reader has chosen is in the address, after its `#`.

import {type Child, el} from "./dom";
import type {Test} from "./model";

export type Route = Partial<Record<
  | "input" // The files, on the page that reads them itself.
  | "view"
  | "run" // The index of the run that the view is about.
  | "test" | "nth" | "of" // A name, which of its rows, and the index of its run.
  | "q" | "only" | "finding" | "pair" | "filter",
  string | undefined
>>;

const inAddress = (): Route => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

let current = inAddress();
let listener: (arrived: boolean) => void;

export const route = (): Route => current;

function hrefOf(to: Route): string {
  const given = Object.entries({input: current.input, ...to}).filter((entry): entry is [string, string] => !!entry[1]);
  return `#${new URLSearchParams(given).toString()}`;
}

function visit(href: string, replace: boolean, arrived: boolean): void {
  const stays = replace || href === hrefOf(current);
  current = Object.fromEntries(new URLSearchParams(href.slice(1)));
  try {
    history[stays ? "replaceState" : "pushState"](null, "", href);
  } catch {
    // A build server's frame may forbid it, and the page works without.
  }
  listener(arrived);
}

export function go(to: Route): void {
  visit(hrefOf(to), false, true);
}

/** Changes a part, and leaves the focus where it is. With `replace`, Back does not come to the earlier state. */
export function adjust(change: Route, replace = false): void {
  visit(hrefOf({...current, ...change}), replace, false);
}

/** `arrived` says that the reader followed a link, and so starts at the top. */
export function onRoute(show: (arrived: boolean) => void): void {
  listener = show;
  addEventListener("popstate", () => {
    current = inAddress();
    show(false);
  });
  show(false);
}

export function link(to: Route, attributes: Record<string, unknown>, ...children: Child[]): HTMLAnchorElement {
  const href = hrefOf(to);
  const follow = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    visit(href, false, true);
  };
  return el("a", {href, onclick: follow, ...attributes}, children);
}

export const placeOf = (test: Test | undefined): Route =>
  ({of: test?.run.index.toString(), test: test?.name, nth: test?.nth?.toString()});

export const routeTo = (test: Test): Route => ({view: "tests", ...placeOf(test)});
