// The page that `testtape report` writes, whose data stands in it.

import {comparison} from "./compare";
import type {Fetch, Results} from "./data";
import {el} from "./dom";
import {Report} from "./model";
import {onRoute} from "./route";
import {Shell} from "./shell";

const parsed = new Map<string, unknown>();

function part(name: string): unknown {
  if (!parsed.has(name)) parsed.set(name, JSON.parse(document.getElementById(`${name}-data`)?.textContent ?? ""));
  return parsed.get(name);
}

const report = new Report(part("results") as Results, (name => Promise.resolve(name).then(part)) as Fetch);
const shell = new Shell({compare: comparison([
  "Name the earlier run when you write the report: ",
  el("code", {}, "testtape report new.tape --against old.tape -o report.html"),
])});
onRoute(arrived => { shell.show(report, arrived); });
requestAnimationFrame(() => setTimeout(() => performance.mark("usable")));
