// The sortable table of operations, and bytes per kind of message.

const kindOrder = ["iteration", "scope", "connect", "call", "send", "push", "update", "wait", "tick", "custom"];
const operationsState = { sortBy: "Kind", descending: false, opened: new Set() };

const numberColumn = (title, field, write) => ({ title, value: (row) => row[field] ?? -1, show: (row) => write(row[field]) });

const operationColumns = [
  { title: "Kind", style: "left", value: (row) => kindOrder.indexOf(row.kind), show: (row) => pill("plain", row.kind) },
  { title: "Name", style: "text", value: (row) => row.name, show: (row) => row.name },
  numberColumn("Count", "count", format.count),
  { title: "Errors", value: (row) => row.errors, show: (row) => (row.errors > 0 ? h("span.toned.bad", format.count(row.errors)) : "0") },
  numberColumn("Throughput", "perSecond", format.rate),
  numberColumn("Min", "minMs", format.ms),
  numberColumn("p50", "p50Ms", format.ms),
  numberColumn("p90", "p90Ms", format.ms),
  numberColumn("p99", "p99Ms", format.ms),
  numberColumn("Max", "maxMs", format.ms),
  { title: "Distribution", style: "left", show: (row) => row.times && binsOf(row.times, "info") },
];

function operationHeader(column) {
  const isSorted = operationsState.sortBy === column.title;
  const sort = () => {
    operationsState.descending = isSorted ? !operationsState.descending : column.style == null;
    operationsState.sortBy = column.title;
    showOperations(view);
  };
  return h(`th.${column.style ?? ""}`,
    { "aria-sort": isSorted ? (operationsState.descending ? "descending" : "ascending") : null },
    column.value ? h("button", { type: "button", onclick: sort }, column.title) : column.title);
}

function operationRows(row) {
  const { opened } = operationsState;
  const isOpen = opened.has(keyOf(row));
  const toggle = () => {
    opened[isOpen ? "delete" : "add"](keyOf(row));
    showOperations(view);
  };

  // A drag that selects some of the row's text ends in a click too.
  const toggleUnlessSelecting = ({ currentTarget }) =>
    (getSelection().isCollapsed || !currentTarget.contains(getSelection().anchorNode)) && toggle();
  return [
    h("tr", { "data-key": keyOf(row), "aria-expanded": isOpen, tabindex: 0, onclick: toggleUnlessSelecting, onkeydown: onPress(toggle) },
      cells(operationColumns, row)),
    isOpen && h("tr.detail", { "data-key": `detail of ${keyOf(row)}` }, h("td", { colspan: operationColumns.length },
      facts([
        ["Mean", format.ms(row.meanMs)],
        ["Error rate", format.percent(row.errors / Math.max(1, row.count))],
        ["Timeouts", format.count(row.timeouts)],
        ["Cancelled", format.count(row.cancelled)],
        ["Expected errors", format.count(row.expected)],
        ["Sent", format.bytes(row.bytesSent)],
        ["Received", format.bytes(row.bytesReceived)],
      ]),
      largeDistribution("Successes and timeouts", row.times, "info"),
      largeDistribution("Other errors", row.errorTimes, "bad"),
      largeDistribution("Delays that network faults added", row.injectedDelays, "warn"))),
  ];
}

function showOperations({ result, omitted }) {
  const parts = present(
    [{ name: "Whole run", operations: result.operations }, result.scenarios, result.warmup && { ...result.warmup, name: "Warm-up" }]);
  const part = parts[offer("operations-part", parts.map(({ name }, index) => [String(index), name]), "0")];
  byId("operations-part").hidden = parts.length === 1;

  const filter = byId("operations-filter").value.toLowerCase();
  const { value } = operationColumns.find((column) => column.title === operationsState.sortBy);
  const compare = (a, b) => (typeof a === "string" ? a.localeCompare(b, "en") : a - b) * (operationsState.descending ? -1 : 1);
  const rows = part.operations.filter((row) => row.name.toLowerCase().includes(filter)).sort((a, b) => compare(value(a), value(b)));
  fill("operations-table",
    tableOf(operationColumns.map(operationHeader), rows.map(operationRows)),
    omitted.rows > 0 && h("p.note", `Only in result.json: ${counted(omitted.rows, "rare operation")}.`));
}

function showBytes({ result }) {
  const mostShown = 25;
  const totalOf = (row) => row.bytesSent + row.bytesReceived;
  const rows = result.operations.filter((row) => totalOf(row) > 0).sort((a, b) => totalOf(b) - totalOf(a));
  const all = sum(rows.map(totalOf));
  const bar = (tone, bytes) => h(`span.${tone}`, { style: { width: `${(100 * bytes) / totalOf(rows[0])}%` } });
  fill("bytes",
    h("h2", "Bytes per kind of message"),
    rows.length === 0 ? h("p.note", "No bytes were sent or received.") : table([
      ...operationColumns.slice(0, 3),
      { title: "Each", show: (row) => format.bytes(row.count > 0 ? totalOf(row) / row.count : null) },
      { title: h("span.toned.pushed", "Sent"), show: (row) => format.bytes(row.bytesSent) },
      { title: h("span.toned.info", "Received"), show: (row) => format.bytes(row.bytesReceived) },
      { title: "Share", show: (row) => format.percent(totalOf(row) / all) },
      { title: "", style: "wide", show: (row) => h("div.meter", bar("pushed", row.bytesSent), bar("info", row.bytesReceived)) },
    ], rows.slice(0, mostShown)),
    rows.length > mostShown && h("p.note", `The largest ${mostShown} of ${format.count(rows.length)}.`));
}
