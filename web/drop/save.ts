// The dialog that saves a report, a redacted tape, a text for an issue, or the JSON.

import {type Child, el, fill, messageOf} from "../interface/dom";
import type {Report} from "../interface/model";
import {counted, grouped} from "../interface/text";
import {copyButton} from "../interface/widgets";
import {asset} from "./assets";
import {type Core, textOf} from "./core";

const MOST_FAILURES = 5;
const MOST_LINES = 12;

function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], {type: "application/octet-stream"}));
  el("a", {href, download: name}).click();
  setTimeout(() => { URL.revokeObjectURL(href); }, 60_000);
}

/** With a fence that is longer than any in the text. */
function fenced(text: string): string {
  const fence = "`".repeat((text.match(/`+/g) ?? []).reduce((longest, each) => Math.max(longest, each.length + 1), 3));
  return `${fence}text\n${text.trimEnd()}\n${fence}`;
}

async function issueText(core: Core, report: Report, redacted: boolean): Promise<string> {
  const failed = redacted ? [] : report.ranked.flatMap(run => run.tests).filter(test => test.state === "failed");
  const start = (text = ""): string[] => text.trimEnd().split("\n", MOST_LINES).filter(Boolean);
  return [
    `### Diagnosis by testtape ${report.data.version}`,
    fenced(textOf(await core.ask({ask: "explain", redacted}))),
    failed.length > MOST_FAILURES && `### The first ${grouped(MOST_FAILURES)} of ${counted(failed.length, "failure")}`,
    failed.length > 0 && failed.length <= MOST_FAILURES && "### Failures",
    ...failed.slice(0, MOST_FAILURES).map(test => fenced([test.name, ...start(test.message), ...start(test.stack)].join("\n"))),
  ].filter(Boolean).join("\n\n") + "\n";
}

function option(id: string, words: string, changed?: () => unknown): [HTMLElement, HTMLInputElement] {
  const box = el("input", {id, type: "checkbox", onchange: changed});
  return [el("label", {class: "option"}, box, words), box];
}

/** `save` gives what is to be said afterwards. */
function item(id: string, title: string, words: string, save: () => Promise<Child>, more?: Child): HTMLElement {
  const said = el("div", {role: "status"});
  return el("section", {class: "aside"},
    el("div", {class: "line"},
      el("div", {}, el("h3", {}, title), el("p", {class: "muted"}, words)),
      el("button", {id: `save-${id}`, class: "button", onclick: async () => {
        fill(said, el("p", {class: "muted pending"}, "Working…"));
        fill(said, await save().catch((error: unknown) => el("p", {class: "failed"}, messageOf(error))));
      }}, "Save", el("span", {class: "unseen"}, ` ${title}`))),
    more, said);
}

export function openSaveDialog(core: Core, report: Report): void {
  const [keepNames, keepsNames] = option("keep-names", "Keep the names of assemblies, tests and categories");
  const preview = el("textarea", {"id": "issue-text", "rows": 7, "wrap": "off", "aria-label": "The text for an issue"});
  const draft = async (): Promise<void> => {
    preview.value = "";
    preview.value = await issueText(core, report, redacts.checked).catch(messageOf);
  };
  const [redact, redacts] = option("redact-text", "Replace the names, and leave out messages and paths", draft);
  const dialog = el("dialog", {"class": "card run", "aria-labelledby": "save-title", "onclose": () => { dialog.remove(); }},
    el("div", {class: "aside line"}, el("h2", {id: "save-title"}, "Save and share"),
      el("button", {class: "button", onclick: () => { dialog.close(); }}, "Close")),
    item("report", "Report", "One page with these views. It has the tests' names, messages and output.", async () => {
      const [style, script] = await Promise.all([asset("report-style").text(), asset("report-script").text()]);
      download("report.html", (await core.ask({ask: "report", style, script})).bytes);
      return null;
    }),
    item("tape", "Redacted tape", "Safe to post: names are replaced, and messages, output and paths are left out.", async () => {
      const {bytes, advice} = await core.ask({ask: "redact", keepNames: keepsNames.checked});
      download("redacted.tape", bytes);
      return el("pre", {}, advice.trim());
    }, keepNames),
    item("issue", "Text for an issue", "The diagnosis as Markdown. Read it before you post it.", () => {
      download("issue.md", preview.value);
      return Promise.resolve(null);
    }, [el("div", {class: "line"}, redact, copyButton("the text", () => preview.value)), preview]),
    item("json", "JSON", "What testtape explain --json prints.", async () => {
      download("explain.json", (await core.ask({ask: "json"})).bytes);
      return null;
    }));
  document.body.append(dialog);
  dialog.showModal();
  void draft();
}
