// What a filter would run, and why, as it is typed.

import type {Reasons, Results, Severity} from "../interface/data";
import {storyPart} from "../interface/detail";
import {type Child, el, fill, messageOf} from "../interface/dom";
import {findingCard} from "../interface/finding";
import {icon} from "../interface/icons";
import {type Test, Report, titleOf} from "../interface/model";
import {adjust, route} from "../interface/route";
import {capitalised, counted, grouped, visible} from "../interface/text";
import {Tree} from "../interface/tree";
import {type View, empty} from "../interface/widgets";
import {type Core, Refusal, textOf} from "./core";

/** As in `filter --json`. A remark's ends count bytes. */
interface Reading {
  text: string;
  remarks: {severity: Severity; begin: number; end: number; text: string}[];
  parse: {depth: number; text: string; matches: Record<string, number | null>}[];
  translation: string | null;
}

interface Answer {
  reading: {filter: Reading};
  results: Results;
  reasons: Reasons[];
  notes: string[];
}

function readingCard({text, remarks, parse, translation}: Reading): Child {
  const bytes = new TextEncoder().encode(text);
  const piece = (begin: number, end?: number): string => visible(new TextDecoder().decode(bytes.subarray(begin, end)));
  const columns = Object.keys(parse.find(row => Object.keys(row.matches).length > 0)?.matches ?? {});
  return el("div", {class: "card run"},
    remarks.map(({severity, begin, end, text: said}) => el("div", {class: `finding remark ${severity}`},
      el("h2", {}, icon(severity === "error" ? "failed" : severity, severity), capitalised(visible(said))),
      el("code", {}, piece(0, begin), el("mark", {}, piece(begin, end) || " "), piece(end)))),
    parse.length > 0 && el("div", {class: "aside"}, el("table", {class: "parse"},
      el("tr", {}, el("th", {}, "It is read as"), columns.map(column => el("th", {}, `Matches in ${column}`))),
      parse.map(row => el("tr", {},
        el("td", {style: `padding-left: ${row.depth * 18}px`}, el("code", {}, visible(row.text))),
        columns.map(column => el("td", {}, row.matches[column]?.toLocaleString("en-US"))))))),
    translation && el("p", {class: "aside muted"}, "The adapter turns it into ", el("code", {}, visible(translation))));
}

function prediction({results, reasons}: Answer): Child {
  const {runs} = new Report(results, () => Promise.reject(new Error("a prediction has no such part")));
  const storyOf = (test: Test) => reasons[test.run.index]?.stories[reasons[test.run.index]?.storyOf[test.index] ?? -1];
  const wouldRun = (test: Test): boolean => storyOf(test)?.executed !== false;
  const all = runs.flatMap(run => run.tests);
  const detail = el("section", {"id": "detail", "tabindex": 0, "aria-label": "The chosen test"});
  const explain = (test: Test | undefined): void => {
    fill(detail, test
      ? [el("h2", {}, titleOf(test)), el("code", {class: "muted"}, visible(test.name)),
          el("section", {}, storyPart(storyOf(test)))]
      : empty("There is no such test"));
    if (test) tree.reveal(test);
  };
  const tree = new Tree(explain, test => wouldRun(test) ? icon("passed", "would run") : icon("not-run", "would not run"));
  const chips = [true, false].map(wanted => {
    const tests = all.filter(test => wouldRun(test) === wanted);
    const chip = el("button", {class: "chip", onclick: () => {
      for (const each of chips) each.setAttribute("aria-pressed", String(each === chip));
      tree.show(tests, runs.length > 1);
      tree.element.hidden = tests.length === 0;
      explain(tree.first());
    }}, icon(wanted ? "passed" : "not-run"), wanted ? "would run " : "would not run ", el("b", {}, grouped(tests.length)));
    return chip;
  });
  chips[all.some(wouldRun) ? 0 : 1]?.click();
  const findings = runs.flatMap(run =>
    run.data.findings.filter(each => !each.follows).map(each => findingCard(run, {...each, tests: []}, false)));
  return [
    el("div", {class: "tools"},
      el("h2", {id: "would-run", role: "status"},
        `${grouped(all.filter(wouldRun).length)} of ${counted(all.length, "test")} would run`),
      el("div", {class: "chips"}, chips)),
    el("div", {class: "card panes predicted"}, el("div", {class: "list"}, tree.element), detail),
    findings.length > 0 && el("div", {class: "card"}, findings),
  ];
}

export class FilterView implements View {
  readonly element: HTMLElement;
  private readonly input = el("input", {
    "id": "filter", "aria-label": "Filter", "placeholder": "FullyQualifiedName~Cart&TestCategory!=Slow",
    "autocomplete": "off", "autocapitalize": "off", "spellcheck": false,
    "oninput": () => { adjust({filter: this.input.value}, !!route().filter); },
  });

  private readonly outcome = el("div", {class: "outcome"});
  private answered: string | undefined;
  private busy = false;

  constructor(private readonly core: Core) {
    this.element = el("div", {class: "page"},
      el("div", {}, el("h1", {}, "Filter"),
        el("p", {class: "muted"}, "What --filter would run of these tests, and why. For pytest, type options such as -k cart.")),
      this.input, this.outcome);
  }

  update(arrived: boolean): void {
    const {filter = ""} = route();
    if (this.input.value !== filter) this.input.value = filter;
    if (arrived) this.input.focus();
    if (!this.busy) void this.catchUp();
  }

  /** What is typed during an answer is asked next, and only in its last state. */
  private async catchUp(): Promise<void> {
    this.busy = true;
    this.outcome.setAttribute("aria-busy", "true");
    while (this.answered !== this.input.value.trim()) {
      const text = this.answered = this.input.value.trim();
      fill(this.outcome, text ? await this.content(text) : empty("Type a filter", "With none, every test runs."));
    }
    this.outcome.removeAttribute("aria-busy");
    this.busy = false;
  }

  private async content(text: string): Promise<Child> {
    const ask = async (withTests: boolean): Promise<Answer> => {
      const reply = await this.core.ask({ask: "filter", text, withTests});
      return {...JSON.parse(textOf(reply)) as Answer, notes: reply.notes};
    };
    // Where the evidence has too little for a prediction, the filter can still be read and checked.
    const answer = await ask(true)
      .catch(async (error: unknown) => ({...await ask(false), notes: [messageOf(error)]}))
      .catch((error: unknown) => new Refusal(messageOf(error)));
    if (answer instanceof Refusal) return el("p", {class: "failed", role: "alert"}, answer.message);
    return [
      readingCard(answer.reading.filter),
      answer.results.runs.length > 0 && prediction(answer),
      answer.notes.map(note => el("p", {class: "notice muted"}, icon("note"), note)),
    ];
  }
}
