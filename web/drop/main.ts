// The page that reads the evidence itself. The address names the inputs by a sample's name, or by the key under
// which this browser keeps them.

import {comparison} from "../interface/compare";
import {el, fill} from "../interface/dom";
import {icon} from "../interface/icons";
import type {Report} from "../interface/model";
import {adjust, go, link, onRoute, route} from "../interface/route";
import {Shell} from "../interface/shell";
import {Core} from "./core";
import {FilterView} from "./filter";
import {chooser, joined, transferred} from "./inputs";
import {type Kept, forget, newKey, recall, remember, store} from "./kept";
import {Landing, refusalCard, sampleInputs} from "./landing";
import type {Input} from "./protocol";
import {openSaveDialog} from "./save";
import {Session, warmUp} from "./session";

interface Open {
  key: string;
  session: Session;
  report: Report;
}

/** It stays while other inputs are read, and so outlives those that are refused. */
let open: Open | undefined;
let reading: {key: string; session?: Session} | undefined;
/** The address names inputs that this browser lacks, and its other parts wait for them. */
let awaited = false;

const warming = new Core();
let nextCore = new Core().prepare();

const landing = new Landing(take);
const alerts = el("div", {class: "alerts"});
const shell = new Shell({
  compare: comparison(
    "Choose the files of an earlier run, such as the last one that passed.",
    chooser("earlier", [icon("plus"), "Choose the earlier run"], inputs => void compareWith(inputs).catch(warn))),
  filter: () => new FilterView(opened().session.core),
}, [
  chooser("more", [icon("plus"), el("span", {}, "Add files")], inputs => { take(joined(opened().session.kept.inputs, inputs)); }),
  el("button", {id: "save", class: "button", onclick: () => { openSaveDialog(opened().session.core, opened().report); }},
    icon("save"), el("span", {}, "Save")),
], link({input: ""}, {"class": "brand", "aria-label": "testtape: open other files"}));
document.body.append(alerts);

function opened(): Open {
  if (!open) throw new Error("no evidence has been read");
  return open;
}

function warn(error: unknown): void {
  const card = refusalCard(error);
  card.append(el("button", {class: "button small", onclick: () => fill(alerts)}, "Close"));
  fill(alerts, card);
}

function take(inputs: Input[]): void {
  if (inputs.length === 0) return;
  const input = newKey();
  remember(input, {inputs});
  if (awaited) adjust({input}, true);
  else go({input});
}

async function compareWith(earlier: Input[]): Promise<void> {
  const current = opened();
  await current.session.compareWith(earlier);
  const input = current.key = newKey();
  remember(input, current.session.kept);
  adjust({input, pair: "earlier"}, true);
  await store(input);
}

async function keptAs(key: string): Promise<Kept | undefined> {
  const inputs = await sampleInputs(key);
  return inputs ? {inputs} : recall(key);
}

async function read(key: string): Promise<void> {
  const mine: typeof reading = reading = {key};
  const kept = await keptAs(key);
  if (reading !== mine) return;
  shell.showOnly(landing.element);
  if (!kept) {
    awaited = true;
    landing.rest(el("p", {class: "card aside", role: "status"},
      "This address is about files that this browser does not have. Drop the same ones, and it opens at the same place."));
    return;
  }
  warming.close();
  const session = mine.session = new Session(kept, nextCore);
  nextCore = new Core();
  session.core.onProgress = landing.work(kept.inputs);
  try {
    const report = await session.read();
    reading = undefined;
    open?.session.core.close();
    open = {key, session, report};
    shell.show(report, true);
    requestAnimationFrame(() => setTimeout(() => {
      performance.mark("usable");
      nextCore.prepare();
      void store(key);
    }));
  } catch (error) {
    const back = open && el("p", {}, link({input: open.key}, {}, "‹ Back to the diagnosis that was open"));
    landing.rest([refusalCard(error), back]);
    session.core.close();
  }
}

onRoute(arrived => {
  const {input} = route();
  if (input && input === reading?.key) return;
  reading?.session?.core.close();
  reading = undefined;
  awaited = false;
  fill(alerts);
  if (open && input === open.key) {
    shell.show(open.report, arrived);
  } else if (input) {
    void read(input);
  } else {
    landing.rest();
    shell.showOnly(landing.element);
  }
});

function receive(event: Event, transfer: DataTransfer | null): void {
  const field = event.target instanceof Element && event.target.closest("input:not([type=file]), textarea:not(#paste), dialog");
  if (!transfer || (field && transfer.files.length === 0)) return;
  event.preventDefault();
  document.querySelector("dialog")?.close();
  const compares = route().view === "compare" && open && route().input === open.key;
  transferred(transfer).then(compares ? compareWith : take).catch(warn);
}

const hover = (over: boolean): boolean => document.body.classList.toggle("dragging", over);
/** A link or a selection that is dragged within the page is no evidence. */
let ownDrag = false;
addEventListener("dragstart", () => { ownDrag = true; });
addEventListener("dragend", () => { ownDrag = false; });
addEventListener("dragover", event => {
  if (hover(!ownDrag)) event.preventDefault();
});
addEventListener("dragleave", event => hover(event.relatedTarget !== null && !ownDrag));
addEventListener("drop", event => {
  hover(false);
  if (!ownDrag) receive(event, event.dataTransfer);
});
addEventListener("paste", event => { receive(event, event.clipboardData); });
void forget("old");
void sampleInputs("filter").then(async inputs => {
  if (inputs && !route().input) await warmUp(warming, inputs);
});
