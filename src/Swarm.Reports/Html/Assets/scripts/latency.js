// Whose latency is charted, and latency against load.

const loadChart = new Chart();
let suggestedKey;

/** The pause that Swarm makes after a failed SetUp is timed, but it is nobody's latency. */
const isBackOff = (operation, result) =>
  operation.kind === "wait" && result.plan.scenarios.some(({ name }) => operation.name === `${name}.BackOff`);

/**
 * What a reader wants to see first: the subject of a broken threshold, a call that fails, the slowest call, and only then what is mostly
 * the scenario's own time, such as an iteration with its pauses.
 */
function mostTelling(timed, result) {
  const broken = new Set(result.thresholds.filter(({ status }) => status === "broken").map(({ subject }) => subject));
  const kinds = ["iteration", "connect", "custom", "update", "call"];
  const rows = new Map(result.operations.map((row) => [keyOf(row), row]));
  const weigh = (operation) => {
    const errors = operation.kind === "call" ? sum(operation.errors) : 0;
    const rank = broken.has(operation.name) ? kinds.length + 1 : errors > 0 ? kinds.length : kinds.indexOf(operation.kind);

    // On the live page the chart stays with its call until another is clearly worse, so that it does not flip between equals.
    const head = view.state === "live" && keyOf(operation) === suggestedKey ? 1.5 : 1;
    return { operation, rank, size: head * (errors || (rows.get(keyOf(operation))?.p99Ms ?? Math.max(...operation.p99Ms))) };
  };
  return timed.map(weigh).sort((a, b) => b.rank - a.rank || b.size - a.size)[0]?.operation;
}

function chartedOperation({ result, series }) {
  const timed = series.operations.filter((operation) => operation.p50Ms.some((value) => value != null) && !isBackOff(operation, result));
  suggestedKey = timed.length > 0 ? keyOf(mostTelling(timed, result)) : null;
  const chosen = offer("charted-operation", timed.map((each) => [keyOf(each), `${each.name} (${each.kind})`]), suggestedKey);
  byId("charted-operation").parentElement.hidden = timed.length === 0;
  return timed.find((operation) => keyOf(operation) === chosen);
}

const drawLimitsOf = (operation, result) => (plot) => result.thresholds
  .filter((threshold) => threshold.subject === operation.name && threshold.unit === "ms")
  .forEach((threshold) => drawLimit(plot, threshold));

const percentileLines = (operation, pick = (values) => values) => [
  { label: "p50", color: "teal", values: pick(operation.p50Ms) },
  { label: "p90", color: "blue", values: pick(operation.p90Ms) },
  { label: "p99", color: "orange", values: pick(operation.p99Ms) },
  { label: "max", color: "grey", values: pick(operation.maxMs), hidden: true },
];

function showLatencyAgainstLoad({ result, series, warmupSeconds, loads }, operation) {
  byId("load").hidden = !operation;
  if (!operation) {
    return;
  }

  const measures = new Map([
    ["bots", series.gauges.bots],
    ["instances", series.gauges.instances],
    ["iterations per second", ratesOf(series, "iteration", "counts")],
    ["calls per second", ratesOf(series, "call", "counts")],
  ]);
  const atRate = loads.some((each) => each.isRate);
  const preferred = atRate ? "iterations per second" : series.gauges.bots.some((bots) => bots > 0) ? "bots" : "instances";
  const label = offer("load-measure", [...measures.keys()].map((name) => [name, name]), preferred);

  // While a run drains, the slow calls of its peak end beside a load that has gone. They would read as slowness under light load.
  const startsEnded = result.startsEndedSeconds ?? Infinity;
  const load = measures.get(label).map((value, at, all) =>
    (series.starts[at] + series.widths[at] > startsEnded ? Math.max(value, all[at - 1] ?? 0) : value));
  const isUnderLoad = (at) => series.starts[at] >= warmupSeconds && series.starts[at] < startsEnded;
  const order = [...load.keys()].filter((at) => isUnderLoad(at) && operation.p50Ms[at] != null).sort((a, b) => load[a] - load[b]);
  const pick = (values) => order.map((at) => values[at]);
  byId("load").hidden = order.length < 2;
  if (order.length < 2) {
    return;
  }
  if (!loadChart.element.isConnected) {
    byId("load-chart").append(loadChart.element);
  }
  loadChart.show({
    title: `${operation.name}, by ${label}`,
    height: 220,
    x: { label, values: pick(load), write: format.number, range: [0, Math.max(1, ...pick(load)) * 1.03] },
    lines: percentileLines(operation, pick),
    write: format.ms,
    dots: true,
    decorate: drawLimitsOf(operation, result),
  });
}
