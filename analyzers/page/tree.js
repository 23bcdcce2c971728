// An ARIA tree of tests. Only the rows in view are in the document, so its cost is not that of the suite.

const ROW_HEIGHT = 28;
const DEEPEST = 16;

// `Shop.Cart("a.b").Add(1.5)` has three parts, and so has `tests/cart.py::Cart::add[1.5]`.
function partsOf(name) {
  const bracket = name.search(/[(<[]/);
  const separator = (bracket < 0 ? name : name.slice(0, bracket)).includes("::") ? "::" : ".";
  const parts = [];
  let start = 0, depth = 0, quoted = false;
  for (let at = 0; at < name.length && parts.length < DEEPEST; at++) {
    const c = name[at];
    if (quoted && c === "\\") at++;
    else if (c === '"') quoted = !quoted;
    else if (quoted) continue;
    else if ("(<[".includes(c)) depth++;
    else if (")>]".includes(c)) depth = Math.max(depth - 1, 0);
    else if (depth === 0 && c === " ") break;
    else if (depth === 0 && name.startsWith(separator, at) && /[\p{L}_]/u.test(name[at + separator.length] ?? "")
             && at > start) {
      parts.push(name.slice(start, at));
      start = at + separator.length;
    }
  }
  return [...parts, name.slice(start)];
}

function hierarchyOf(tests) {
  const group = (label, parent) =>
    ({label, parent, level: parent ? parent.level + 1 : 0, children: [], groups: new Map(), size: 0, failed: 0});
  const add = (parent, node) => {
    node.position = parent.children.push(node);
    return node;
  };
  const root = group("", null);
  const leaves = new Map();
  for (const test of tests) {
    test.parts ??= partsOf(test.name);
    let parent = root;
    for (const part of test.parts.slice(0, -1)) {
      if (!parent.groups.has(part)) parent.groups.set(part, add(parent, group(part, parent)));
      parent = parent.groups.get(part);
      parent.size++;
      if (test.state === "failed") parent.failed++;
    }
    leaves.set(test, add(parent, {label: test.parts.at(-1), parent, level: parent.level + 1, test}));
  }
  return {root, leaves};
}

class TestTree {
  constructor(onSelect) {
    this.onSelect = onSelect;
    this.sheet = el("div", {role: "none"});
    this.element = el("div", {
      class: "tree", role: "tree", tabindex: 0, "aria-label": "Tests",
      keydown: event => this.press(event), scroll: () => this.draw(),
    }, this.sheet);
  }

  // A few tests are shown at once. Of many, only the way to the first fork is open.
  show(tests) {
    Object.assign(this, hierarchyOf(tests));
    const open = node => {
      node.open = true;
      if (tests.length <= 200 || node.children.length === 1) node.groups.forEach(open);
    };
    open(this.root);
    this.flatten();
    this.element.scrollTop = 0;
    this.select(this.rows[0]);
  }

  reveal(test) {
    const leaf = this.leaves.get(test);
    for (let node = leaf.parent; node; node = node.parent) node.open = true;
    this.flatten();
    this.element.scrollTop = leaf.row * ROW_HEIGHT - this.element.clientHeight / 2;
    this.select(leaf);
  }

  flatten() {
    this.rows = [];
    const walk = node => node.children.forEach(child => {
      child.row = this.rows.push(child) - 1;
      if (child.open) walk(child);
    });
    walk(this.root);
    this.sheet.style.height = `${this.rows.length * ROW_HEIGHT}px`;
  }

  toggle(node) {
    if (node.children) {
      node.open = !node.open;
      this.flatten();
    }
    this.select(node);
  }

  select(node) {
    this.current = node;
    if (node) {
      const view = this.element, top = node.row * ROW_HEIGHT;
      view.scrollTop = Math.min(top, Math.max(view.scrollTop, top + ROW_HEIGHT - view.clientHeight));
    }
    this.draw();
    this.onSelect(node);
  }

  press(event) {
    const node = this.current;
    if (!node || event.altKey || event.ctrlKey || event.metaKey) return;
    const move = by => this.select(this.rows[Math.max(0, Math.min(this.rows.length - 1, node.row + by))]);
    const page = Math.floor(this.element.clientHeight / ROW_HEIGHT);
    const action = {
      ArrowDown: () => move(1),
      ArrowUp: () => move(-1),
      PageDown: () => move(page),
      PageUp: () => move(-page),
      Home: () => move(-Infinity),
      End: () => move(Infinity),
      ArrowRight: () => node.open ? move(1) : this.toggle(node),
      ArrowLeft: () => node.open ? this.toggle(node) : node.level > 1 && this.select(node.parent),
      Enter: () => this.toggle(node),
      " ": () => this.toggle(node),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  draw() {
    const first = Math.max(0, Math.floor(this.element.scrollTop / ROW_HEIGHT) - 10);
    const nodes = this.rows.slice(first, first + 60);
    if (this.current && !nodes.includes(this.current)) nodes.push(this.current);
    this.sheet.replaceChildren(...nodes.map(node => this.rowOf(node)));
    if (this.current) this.element.setAttribute("aria-activedescendant", `row-${this.current.row}`);
    else this.element.removeAttribute("aria-activedescendant");
  }

  rowOf(node) {
    const {test} = node;
    const row = el("div", {
      id: `row-${node.row}`, role: "treeitem", "aria-level": node.level, "aria-posinset": node.position,
      "aria-setsize": node.parent.children.length, "aria-selected": node === this.current,
      "aria-expanded": test ? null : Boolean(node.open), click: () => this.toggle(node),
    },
    test ? sign(test.state) : el("span", {class: "sign", "aria-hidden": true}, node.open ? "▾" : "▸"),
    el("span", {class: "name"}, visible(node.label)),
    test?.lost && el("span", {class: "tag"}, "never reported"),
    node.failed > 0 && el("span", {class: "count failed"}, `${grouped(node.failed)} failed`),
    el("span", {class: "count"}, test ? test.took > 0 && durationText(test.took) : grouped(node.size)));
    row.style.top = `${node.row * ROW_HEIGHT}px`;
    row.style.paddingLeft = `${node.level * 16 - 8}px`;
    return row;
  }
}
