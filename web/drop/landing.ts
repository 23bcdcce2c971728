// What the page shows while it has no report: the place to drop files, the progress, and a refusal.

import {type Child, el, fill, messageOf} from "../interface/dom";
import {type IconName, icon} from "../interface/icons";
import {link} from "../interface/route";
import {visible} from "../interface/text";
import {asset} from "./assets";
import {Refusal} from "./core";
import {chooser, pasted} from "./inputs";
import {forget} from "./kept";
import type {Input, Progress} from "./protocol";

interface Sample {
  name: string;
  title: string;
  shows: string;
  icon: IconName;
  files: Record<string, string>;
}

const samples = asset("samples").json() as Promise<Sample[]>;

export async function sampleInputs(name: string): Promise<Input[] | undefined> {
  const sample = (await samples).find(each => each.name === name);
  return sample && Object.entries(sample.files).map(([path, text]) => ({path, file: new Blob([text])}));
}

export function refusalCard(error: unknown): HTMLElement {
  const refusal = error instanceof Refusal ? error : undefined;
  return el("div", {class: "card", role: "alert"}, el("div", {class: "finding error"},
    el("h2", {}, icon("failed"), "That cannot be read"),
    el("p", {class: "message"}, messageOf(error)),
    refusal?.notes.map(note => el("p", {class: "muted"}, note)),
    refusal?.advice && el("details", {}, el("summary", {}, "How to get evidence"), el("pre", {}, refusal.advice.trim()))));
}

export class Landing {
  readonly element: HTMLElement;
  private readonly notice = el("div");
  private readonly choices: HTMLElement;
  private readonly doing = el("p", {class: "muted"});
  private readonly meter = el("progress", {"aria-label": "Reading"});
  private readonly working = el("div", {class: "inside", role: "status", hidden: true},
    el("b", {}, "Reading the evidence"), this.meter, this.doing, link({input: ""}, {class: "button"}, "Cancel"));

  constructor(take: (inputs: Input[]) => void) {
    const text = el("textarea", {"id": "paste", "rows": 1, "aria-label": "Paste console text", "spellcheck": false,
      "placeholder": "…or paste console text here", "oninput": () => {
        if (text.value.includes("\n")) take(pasted(text.value));
        if (text.value.includes("\n")) text.value = "";
      }});
    this.choices = el("div", {class: "inside"},
      icon("file"),
      el("b", {}, "Drop files or a folder anywhere on this page"),
      el("p", {class: "muted"}, "CI logs, console text, result files such as TRX or JUnit, dumps and tapes, also in archives"),
      el("div", {class: "row"}, chooser("files", ["Choose files"], take), chooser("folder", ["Choose a folder"], take, true)),
      text);
    const cards = el("div", {class: "samples"});
    void samples.then(all => fill(cards, all.map(sample => link({input: sample.name}, {class: "card sample"},
      el("b", {}, icon(sample.icon), sample.title), el("span", {class: "muted"}, sample.shows)))));
    const forgetting = el("button", {id: "forget", class: "plain", onclick: async () => {
      await forget("all");
      forgetting.textContent = "They are deleted.";
    }}, "Delete them now");
    const notices = el("pre", {tabindex: 0});
    this.element = el("div", {class: "page landing"},
      el("div", {class: "hero"},
        el("h1", {}, "Why did this test fail, not\u00a0run, or\u00a0never\u00a0get\u00a0reported?"),
        el("p", {class: "muted"}, "Give it what dotnet test or pytest left behind, and get the cause and the fix.")),
      this.notice,
      el("div", {class: "card zone"}, this.choices, this.working),
      el("section", {}, el("h2", {}, "Or try a sample"), cards),
      el("p", {class: "promise muted"}, icon("lock"), el("span", {},
        el("b", {}, "Nothing is uploaded. "), "The analysis runs in this page, which makes no request. Your files stay in this ",
        "browser, so that a reload finds them, and go at the first visit after a day. ", forgetting)),
      el("details", {id: "notices", class: "muted", ontoggle: async () => {
        notices.textContent = await asset("notices").text();
      }}, el("summary", {}, "Licences of the libraries in this page"), notices));
  }

  rest(notice?: Child): void {
    fill(this.notice, notice).hidden = !notice;
    this.choices.hidden = false;
    this.working.hidden = true;
  }

  /** Gives the function that takes the progress. */
  work(inputs: Input[]): (progress: Progress) => void {
    const size = inputs.reduce((sum, {file}) => sum + file.size, 0);
    this.notice.hidden = this.choices.hidden = true;
    this.working.hidden = false;
    this.meter.removeAttribute("value");
    this.doing.textContent = "Starting";
    return ({path, bytesRead}) => {
      this.meter.value = bytesRead / size;
      if (bytesRead >= size) this.meter.removeAttribute("value");
      this.doing.textContent = visible(path);
    };
  }
}
