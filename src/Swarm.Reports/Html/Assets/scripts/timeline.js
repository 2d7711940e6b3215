// The charts that share the run's clock, and latency against load.

const timelineCharts = new Map();
const loadChart = new Chart();
const clockSteps = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14_400, 43_200, 86_400, 604_800];
const palette = ["blue", "teal", "violet", "orange", "good", "grey"];

/** A run's last point may be a sliver of a second, which would turn a few samples into a spike. */
const perSecond = (series, countAt) => series.widths.map((width, at) => countAt(at) / Math.max(1, width));

/** One field of all operations of a kind, per second. */
function ratesOf(series, kind, field) {
  const operations = series.operations.filter((operation) => operation.kind === kind);
  return perSecond(series, (at) => sum(operations.map((operation) => operation[field][at])));
}

/** The operation whose latency is charted: the reader's choice, or else the subject of a broken threshold, or else the iteration. */
function chartedOperation({ result, series }) {
  const timed = series.operations.filter((operation) => operation.p50Ms.some((value) => value != null));
  const broken = result.thresholds.filter((threshold) => threshold.status === "broken" && threshold.unit === "ms");
  const preferred = timed.find((operation) => broken.some((threshold) => threshold.subject === operation.name))
    ?? timed.find((operation) => operation.kind === "iteration") ?? timed[0];
  const chosen =
    offer("charted-operation", timed.map((each) => [keyOf(each), `${each.name} (${each.kind})`]), preferred && keyOf(preferred));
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

function timelineSpecs({ result, series }, operation) {
  const used = (lines) => lines.filter((line, index) => index === 0 || line.values?.some((value) => value > 0));
  const { gauges, ownGauges } = series;
  return present([
    { id: "load", title: "Instances and bots", write: format.number, lines: used([
      { label: "bots", color: "blue", values: gauges.bots, filled: true },
      { label: "connected", color: "teal", values: gauges.connected, dashed: true },
      { label: "instances", color: "violet", values: gauges.instances },
      { label: "queued starts", color: "orange", values: gauges.backlog },
    ]) },
    { id: "throughput", title: "Throughput", write: format.rate, lines: used([
      { label: "iterations", color: "teal", values: ratesOf(series, "iteration", "counts") },
      { label: "calls", color: "blue", values: ratesOf(series, "call", "counts"), filled: true },
      { label: "pushes", color: "violet", values: ratesOf(series, "push", "counts") },
    ]) },
    operation && { id: "latency", title: `Latency of ${operation.name}`, write: format.ms, height: 170, lines: percentileLines(operation),
      decorate: drawLimitsOf(operation, result) },
    { id: "errors", title: "Errors", write: format.rate, lines: used([
      { label: "iterations", color: "bad", values: ratesOf(series, "iteration", "errors"), filled: true },
      { label: "calls", color: "orange", values: ratesOf(series, "call", "errors"), dashed: true },
      { label: "connects", color: "violet", values: ratesOf(series, "connect", "errors") },
      { label: "waits", color: "blue", values: ratesOf(series, "wait", "errors") },
      { label: "dropped starts", color: "grey", values: perSecond(series, (at) => series.dropped[at]) },
    ]) },
    ownGauges.length > 0 && { id: "gauges", title: "The scenario's gauges", write: format.number,
      lines: ownGauges.map(({ name, values }, index) => ({ label: name, color: palette[index], values })) },
    { id: "health", title: "Swarm's own health", write: format.percent, writeRight: format.ms, lines: used([
      { label: "CPU", color: "grey", values: series.health.map((health) => health.cpu), filled: true },
      { label: "scheduler delay p99", color: "blue", values: series.health.map((health) => health.schedulerDelayP99Ms), right: true },
      { label: "late starts p99", color: "orange", values: series.health.map((health) => health.latenessP99Ms), right: true },
      { label: "GC pause", color: "teal", values: series.health.map((health) => health.gcPauseMs), right: true },
    ]) },
  ]);
}

/** The stretches that are shaded on every chart. A threshold on the whole run has no stretch, only its line on the latency chart. */
function bandsOf({ result, warmupSeconds }) {
  const breaches = result.thresholds.filter((threshold) => threshold.breaches.length > 0).map((threshold) => ({
    label: `broken: ${threshold.expression}`,
    tone: "bad",
    color: "bad",
    spans: threshold.breaches.map((breach) => [breach.fromSeconds, breach.toSeconds]),
  }));
  const grey = (label, from, to) => to - from >= 0.5 && { label, tone: "plain", color: "muted", spans: [[from, to]] };
  return present([grey("warm-up", 0, warmupSeconds), breaches, grey("no new starts", result.startsEndedSeconds, result.elapsedSeconds)]);
}

function showTimeline(view) {
  const { series } = view;
  const operation = chartedOperation(view);
  const bands = bandsOf(view);
  byId("timeline").hidden = series.widths.length === 0;
  showLatencyAgainstLoad(view, operation);
  if (series.widths.length === 0) {
    return;
  }

  fill("timeline-key",
    bands.map((band) => h(`span.band.${band.tone}`, band.label)),
    series.operations.length < view.result.operations.length
      && h("span", `The charts cover the run's first ${series.operations.length} operations.`),
    h("span", "Drag to zoom, double-click to zoom out, select a name to hide or show its line."));
  const middles = series.starts.map((start, at) => start + series.widths[at] / 2);
  const x =
    { label: "time", values: middles, write: format.clock, steps: clockSteps, range: [0, series.starts.at(-1) + series.widths.at(-1)] };
  const specs = timelineSpecs(view, operation);
  const charts = specs.map(({ id }) => timelineCharts.get(id) ?? timelineCharts.set(id, new Chart()).get(id));
  if (charts.length !== byId("timeline-charts").children.length) {
    byId("timeline-charts").replaceChildren(...charts.map((chart) => chart.element));
  }
  specs.forEach((spec, index) => charts[index].show({
    height: 115,
    ...spec,
    x,
    syncKey: "clock",
    decorate: (plot) => {
      bands.forEach((band) => band.spans.forEach(([from, to]) => drawBand(plot, from, to, band.color)));
      spec.decorate?.(plot);
    },
  }));
}

function showLatencyAgainstLoad({ result, series, warmupSeconds }, operation) {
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
  const atRate = result.plan.scenarios.some((scenario) => scenario.load.rate != null);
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
