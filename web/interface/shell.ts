// The header, and the view that the address names.

import {diagnosis, graph} from "./diagnosis";
import {type Child, el, fill} from "./dom";
import {icon} from "./icons";
import type {Report} from "./model";
import {overview, verdictOf} from "./overview";
import {adjust, link, placeOf, route} from "./route";
import {TestsView} from "./tests";
import {themeButton} from "./theme";
import {timeline} from "./timeline";
import type {View} from "./widgets";

export type Views = Record<string, (report: Report) => View>;

const COMMON: Views = {overview, tests: report => new TestsView(report), diagnosis, timeline, graph};
const OF_ONE_RUN = ["diagnosis", "timeline", "graph"];

export class Shell {
  private readonly main = el("main", {tabindex: -1});
  private readonly tabs = el("nav", {"aria-label": "Views"});
  private readonly search = el("input", {
    "id": "search", "type": "search", "placeholder": "Search all tests", "aria-label": "Search tests", "autocomplete": "off",
    "spellcheck": false, "oninput": () => { this.find(); }, "onkeydown": event => { this.leaveSearch(event); },
  });

  private readonly tools: HTMLElement;
  private readonly views: Views;
  private open: {report: Report; name: string; view: View} | undefined;

  /** `views` and `actions` are added to those that every page has. `brand` is to hold the logo. */
  constructor(views: Views, actions?: Child, brand: HTMLElement = el("span", {class: "brand"})) {
    this.views = {...COMMON, ...views};
    this.tools = el("div", {class: "actions"},
      el("label", {class: "search"}, icon("search"), this.search, el("kbd", {"aria-hidden": true}, "/")), actions);
    const theme = themeButton(() => {
      if (this.open?.name === "timeline") this.show(this.open.report, false);
    });
    document.body.append(
      el("header", {},
        el("button", {class: "button skip", onclick: () => { this.main.focus(); }}, "Skip to the content"),
        fill(brand, icon("tape"), "testtape"), this.tabs, this.tools, theme),
      this.main);
    addEventListener("keydown", event => {
      const typing = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
      if (event.key !== "/" || typing || !this.open || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.search.focus();
      this.search.select();
    });
  }

  /** In place of a report. */
  showOnly(element: HTMLElement): void {
    this.open = undefined;
    this.tabs.hidden = this.tools.hidden = true;
    document.title = "testtape";
    if (!element.isConnected) fill(this.main, element);
  }

  show(report: Report, arrived: boolean): void {
    const {view: asked = "", q = ""} = route();
    const name = Object.hasOwn(this.views, asked) ? asked : "overview";
    const focused = document.activeElement?.id;
    const kept = this.open?.report === report && this.open.name === name && this.open.view.update ? this.open.view : null;
    const view = kept ?? (this.views[name] ?? overview)(report);
    this.open = {report, name, view};
    this.showTabs(name);
    if (this.search.value !== q) this.search.value = q;
    document.title = `${verdictOf(report)[1]} · testtape`;
    if (!kept) fill(this.main, view.element);
    if (arrived) {
      scrollTo(0, 0);
      this.main.focus({preventScroll: true});
    }
    view.update?.(arrived);
    // A control that was made anew keeps the focus of its predecessor.
    if (!arrived && focused && document.activeElement === document.body) document.getElementById(focused)?.focus();
  }

  private showTabs(current: string): void {
    const {run, of} = route();
    this.tabs.hidden = this.tools.hidden = false;
    fill(this.tabs, Object.keys(this.views).map(view =>
      link({view, run: OF_ONE_RUN.includes(view) ? run ?? of : undefined},
        {"id": `tab-${view}`, "aria-current": view === current ? "page" : undefined}, view)));
  }

  /** Back undoes a whole search, and not each letter of it. */
  private find(): void {
    const {view, q} = route();
    const widened = view !== "tests" && {view: "tests", run: "", only: "", finding: "", pair: "", filter: ""};
    adjust({...widened, ...placeOf(undefined), q: this.search.value}, !widened && !!q);
  }

  private leaveSearch(event: KeyboardEvent): void {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    this.main.querySelector<HTMLElement>("[role=tree]")?.focus();
  }
}
