// Builds elements. Strings always become text nodes, so nothing that a server or a scenario said can become markup.

const byId = (id) => document.getElementById(id);

/** The children that are present: nested lists are flattened, and null and false are left out. */
const present = (children) => children.flat(Infinity).filter((child) => child != null && child !== false);

/** `h("td.left", { title }, ...children)`. An attribute named on... is a listener, and `style` is a map of properties. */
function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") {
      Object.entries(value).forEach(([property, setting]) => element.style.setProperty(property, setting));
    } else if (name.startsWith("on")) {
      element.addEventListener(name.slice(2), value);
    } else if (value != null) {
      element.setAttribute(name, value);
    }
  }
  element.append(...present(rest));
  return element;
}

/** Replaces what an element holds, and hides it if that is nothing. A live update leaves alone what the reader has selected. */
function fill(id, ...children) {
  const element = byId(id);
  const selection = getSelection();
  if (view.state === "live" && !selection.isCollapsed && element.contains(selection.anchorNode)) {
    return;
  }
  element.replaceChildren(...present(children));
  element.hidden = !element.hasChildNodes();
}

/** Sets a list's [value, label] options, keeping the reader's choice, and returns the chosen value. */
function offer(id, options, preferred) {
  const select = byId(id);
  const signature = JSON.stringify(options);
  if (select.dataset.options !== signature) {
    const wanted = select.dataset.chosen ?? preferred;
    select.dataset.options = signature;
    select.replaceChildren(...options.map(([value, label]) => h("option", { value, selected: value === wanted ? "" : null }, label)));
  }
  return select.value;
}

const pill = (tone, text) => h(`span.pill.${tone}`, text);

/** A row of [name, value] pairs; those without a value are left out. */
const facts = (pairs) =>
  h("dl.facts", pairs.filter(([, value]) => value != null && value !== "").map(([name, value]) => h("div", h("dt", name), h("dd", value))));

const cells = (columns, row) => columns.map((column) => h(`td.${column.style ?? ""}`, column.show(row)));

const tableOf = (headers, rows) => h("div.scroll", h("table.data", h("thead", h("tr", headers)), h("tbody", rows)));

/** A table whose columns are `{ title, show(row), style }`. */
const table = (columns, rows) =>
  tableOf(columns.map((column) => h(`th.${column.style ?? ""}`, column.title)), rows.map((row) => h("tr", cells(columns, row))));

const foldStates = new Map();

/** A fold that stays as the reader left it through live updates. Its content is built when it is first opened. */
function fold(selector, key, openAtFirst, summary, content) {
  const details = h(selector, h("summary", summary));
  const sync = () => {
    foldStates.set(key, details.open);
    if (details.open && details.children.length === 1) {
      details.append(content());
    }
  };
  details.open = foldStates.get(key) ?? openAtFirst;
  details.addEventListener("toggle", sync);
  sync();
  return details;
}
