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
      listen(element, { ...element.listeners, [name.slice(2)]: value });
    } else if (value != null) {
      element.setAttribute(name, value);
    }
  }
  element.append(...present(rest));
  return element;
}

const callListener = (event) => event.currentTarget.listeners[event.type]?.(event);

/** The listeners are kept on the element, so that an update in place can give it newer ones. */
function listen(element, listeners = {}) {
  element.listeners = listeners;
  Object.keys(listeners).forEach((type) => element.addEventListener(type, callListener));
}

/** A listener for keys that makes Enter and the space bar do what a click does. */
const onPress = (action) => (event) => {
  if (event.key === "Enter" || event.key === " ") {
    event.preventDefault();
    action();
  }
};

/** Sets a list's [value, label] options, and returns the reader's choice or else the preferred one. */
function offer(id, options, preferred) {
  const select = byId(id);
  patchChildren(select, options.map(([value, label]) => h("option", { value, "data-key": value }, label)));
  const offered = (wanted) => options.find(([value]) => value === wanted)?.[0];
  const value = offered(select.dataset.chosen) ?? offered(preferred) ?? options[0]?.[0] ?? "";
  if (select.value !== value) {
    select.value = value;
  }
  return value;
}

const pill = (tone, text) => h(`span.pill.${tone}`, text);

/** A row of [name, value] pairs; those without a value are left out. */
const facts = (pairs) =>
  h("dl.facts", pairs.filter(([, value]) => value != null && value !== "").map(([name, value]) => h("div", h("dt", name), h("dd", value))));

/** A narrow page has no columns, and shows each cell under its label. */
const cells = (columns, row) => columns.map(({ title, style = "", show }) =>
  h(`td.${style}`, { "data-label": title.textContent ?? title }, show(row)));

const tableOf = (headers, rows) => h("div.scroll", h("table.data", h("thead", h("tr", headers)), h("tbody", rows)));

/** A table whose columns are `{ title, show(row), style }`. */
const table = (columns, rows) =>
  tableOf(columns.map((column) => h(`th.${column.style ?? ""}`, column.title)), rows.map((row) => h("tr", cells(columns, row))));

const foldStates = new Map();

/** A fold that stays as the reader left it through live updates. Its content is built when it is first opened. */
function fold(selector, key, openAtFirst, summary, content) {
  const sync = (details) => {
    foldStates.set(key, details.open);
    if (details.open && details.children.length === 1) {
      details.append(content());
    }
  };
  const open = (foldStates.get(key) ?? openAtFirst) ? "" : null;
  const ontoggle = ({ currentTarget }) => currentTarget.isConnected && sync(currentTarget);
  const details = h(selector, { "data-key": key, open, ontoggle }, h("summary", summary));
  sync(details);
  return details;
}
