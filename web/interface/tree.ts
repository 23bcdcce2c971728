// An ARIA tree of runs, classes and tests. Only the rows in view are in the document, so its cost is not that
// of the suite.

import {type Child, el, fill} from "./dom";
import {icon} from "./icons";
import {type Test, STATE_ORDER, groupBy, isTrouble, partsOf, titleOf} from "./model";
import {duration, grouped, visible} from "./text";
import {stateIcon, tagsOf} from "./widgets";

const ROW_HEIGHT = 32;
const SPARE_ROWS = 10;
/** Of more tests, only the classes with trouble are open at first. */
const MOST_OPEN = 300;
/** More tests keep the order of their run, since sorting them by name would take seconds. */
const MOST_SORTED = 30_000;

interface Row {
  parent?: Row | undefined;
  level: number;
  /** Its place among its siblings, and among the rows that are not folded away. */
  position: number;
  at: number;
  test?: Test;
  group?: {label: string; size: number; troubled: number; open: boolean; rows: Row[]};
}

const byName = new Intl.Collator("en", {numeric: true});
const classes = new WeakMap<Test, string>();

function classOf(test: Test): string {
  let name = classes.get(test);
  if (name === undefined) classes.set(test, name = partsOf(test.name)[0]);
  return name;
}

export class Tree {
  readonly element: HTMLElement;
  private readonly sheet = el("div", {role: "none"});
  private readonly leaves = new Map<Test, Row>();
  private roots: Row[] = [];
  private rows: Row[] = [];
  private drawn = new Map<Row, HTMLElement>();
  private current: Row | undefined;

  /** `choose` is told whether the reader asked for the test, or only passed over it with the keys. */
  constructor(
    private readonly choose: (test: Test, asked: boolean) => void,
    private readonly iconOf: (test: Test) => Child = test => stateIcon(test.state),
  ) {
    this.element = el("div", {
      "class": "tree", "role": "tree", "tabindex": 0, "aria-label": "Tests",
      "onkeydown": event => { this.press(event); }, "onscroll": () => { this.draw(); },
    }, this.sheet);
    new ResizeObserver(() => { this.draw(); }).observe(this.element);
  }

  /** The tests of a run stand together. */
  show(tests: Test[], withRuns: boolean): void {
    const gravity = (test: Test): number => isTrouble(test) ? STATE_ORDER.indexOf(test.state) : STATE_ORDER.length;
    const order = (a: Test, b: Test): number =>
      gravity(a) - gravity(b) || (tests.length > MOST_SORTED ? 0 : byName.compare(a.name, b.name));
    const leaf = (test: Test): Row => {
      const row = {test, level: 0, position: 0, at: 0};
      this.leaves.set(test, row);
      return row;
    };
    const group = (label: string, own: Test[], rows: Row[], open: boolean): Row => {
      const troubled = own.filter(isTrouble).length;
      return {level: 0, position: 0, at: 0, group: {label, size: own.length, troubled, rows, open: open || troubled > 0}};
    };
    const troubled = (row: Row): number => Number(row.test ? isTrouble(row.test) : row.group?.troubled !== 0);
    const classRows = (own: Test[]): Row[] => {
      const byClass = [...groupBy(own, classOf)].sort(([a], [b]) => byName.compare(a, b));
      return byClass.flatMap(([name, members]) => {
        const rows = members.sort(order).map(leaf);
        return name ? group(visible(name), members, rows, tests.length <= MOST_OPEN || byClass.length === 1) : rows;
      }).sort((a, b) => troubled(b) - troubled(a));
    };
    this.leaves.clear();
    this.roots = [...groupBy(tests, test => test.run)]
      .flatMap(([run, own]) => withRuns ? group(run.label, own, classRows(own), true) : classRows(own));
    this.current = undefined;
    this.flatten();
    this.element.scrollTop = 0;
    this.draw();
  }

  /** In the order of the tree. */
  first(): Test | undefined {
    let row = this.roots[0];
    while (row?.group) row = row.group.rows[0];
    return row?.test;
  }

  has(test: Test): boolean {
    return this.leaves.has(test);
  }

  reveal(test: Test): void {
    const leaf = this.leaves.get(test);
    if (!leaf || leaf === this.current) return;
    const opens = (row: Row): boolean => row === leaf || (!!row.group?.rows.some(opens) && (row.group.open = true));
    if (this.rows[leaf.at] !== leaf && this.roots.some(opens)) this.flatten();
    this.move(leaf, true);
  }

  openAll(open: boolean): void {
    const apply = ({group}: Row): void => {
      if (group) group.open = open;
      group?.rows.forEach(apply);
    };
    this.roots.forEach(apply);
    this.flatten();
    this.move(this.current && this.rows[this.current.at] === this.current ? this.current : this.rows[0]);
  }

  private flatten(): void {
    this.rows = [];
    const walk = (rows: Row[], parent?: Row): void => {
      rows.forEach((row, at) => {
        row.parent = parent;
        row.level = (parent?.level ?? 0) + 1;
        row.position = at + 1;
        row.at = this.rows.push(row) - 1;
        if (row.group?.open) walk(row.group.rows, row);
      });
    };
    walk(this.roots);
    this.drawn.clear();
    fill(this.sheet).style.height = `${this.rows.length * ROW_HEIGHT}px`;
  }

  private move(row: Row | undefined, centred = false): void {
    this.current = row;
    const view = this.element;
    const top = (row?.at ?? 0) * ROW_HEIGHT;
    const near = Math.min(top, Math.max(view.scrollTop, top + ROW_HEIGHT - view.clientHeight));
    if (near !== view.scrollTop) view.scrollTop = centred ? top - view.clientHeight / 2 : near;
    this.draw();
  }

  private activate(row: Row): void {
    if (row.group) {
      row.group.open = !row.group.open;
      this.flatten();
    }
    this.move(row);
    if (row.test) this.choose(row.test, true);
  }

  private press(event: KeyboardEvent): void {
    const row = this.current ?? this.rows[0];
    if (!row || event.altKey || event.ctrlKey || event.metaKey) return;
    const step = (by: number): void => {
      const next = this.rows[Math.max(0, Math.min(this.rows.length - 1, row.at + by))];
      this.move(next);
      if (next?.test) this.choose(next.test, false);
    };
    const page = Math.floor(this.element.clientHeight / ROW_HEIGHT);
    const steps: Record<string, number | undefined> = {
      ArrowDown: this.current ? 1 : 0, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity,
      ArrowRight: row.group?.open ? 1 : row.group ? undefined : 0,
      ArrowLeft: row.group?.open ? undefined : (row.parent ?? row).at - row.at,
    };
    if (!(event.key in steps) && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    const by = steps[event.key];
    if (by === undefined) this.activate(row);
    else step(by);
  }

  private draw(): void {
    const {scrollTop, clientHeight} = this.element;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const wanted = this.rows.slice(first, first + Math.ceil(clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);
    if (this.current && !wanted.includes(this.current)) wanted.push(this.current);
    const next = new Map(wanted.map(row => [row, this.drawn.get(row) ?? this.nodeOf(row)]));
    for (const [row, node] of this.drawn) if (!next.has(row)) node.remove();
    // From the last, so that each can go before its successor.
    let successor: HTMLElement | null = null;
    for (const [row, node] of [...next].sort(([a], [b]) => b.at - a.at)) {
      node.setAttribute("aria-selected", String(row === this.current));
      successor = node.parentNode ? node : this.sheet.insertBefore(node, successor);
    }
    this.drawn = next;
    if (this.current) this.element.setAttribute("aria-activedescendant", `row-${this.current.at}`);
    else this.element.removeAttribute("aria-activedescendant");
  }

  private nodeOf(row: Row): HTMLElement {
    const {test, group} = row;
    return el("div", {
      "id": `row-${row.at}`, "role": "treeitem", "aria-level": row.level, "aria-expanded": group?.open,
      "aria-posinset": row.position, "aria-setsize": (row.parent?.group?.rows ?? this.roots).length,
      "style": `top: ${row.at * ROW_HEIGHT}px; padding-left: ${row.level * 18 - 6}px`,
      "onclick": () => { this.activate(row); },
    },
    test && [this.iconOf(test), el("span", {class: "label"}, titleOf(test)), tagsOf(test),
      !!test.took && el("span", {class: "time"}, duration(test.took))],
    group && [icon("chevron"), el("span", {class: "label"}, group.label),
      group.troubled > 0 && el("span", {class: "tag failed"}, grouped(group.troubled), el("span", {class: "unseen"}, " of")),
      el("span", {class: "time"}, grouped(group.size))]);
  }
}
