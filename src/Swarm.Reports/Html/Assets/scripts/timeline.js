// The charts that share the run's clock.

const timelineCharts = new Map();
const clockSteps = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14_400, 43_200, 86_400, 604_800];
const palette = ["blue", "teal", "violet", "orange", "good", "grey"];

/** A run's last point may be a sliver of a second, which would turn a few samples into a spike. */
const perSecond = (series, countAt) => series.widths.map((width, at) => countAt(at) / Math.max(1, width));

/** One field of all operations of a kind, per second. */
function ratesOf(series, kind, field) {
  const operations = series.operations.filter((operation) => operation.kind === kind);
  return perSecond(series, (at) => sum(operations.map((operation) => operation[field][at])));
}

function timelineSpecs({ result, series }, operation) {
  const used = (lines) => lines.filter((line) => line.values?.some((value) => value > 0));
  const { gauges, ownGauges } = series;
  const bytes = perSecond(series, (at) => series.bytes[at]);

  // Bots are counted at each second's end, so those that left during it are in the count before.
  const bytesOfBot = bytes.map((all, at) => all / Math.max(gauges.bots[at], gauges.bots[at - 1] ?? 0))
    .map((each) => (Number.isFinite(each) ? each : null));
  return present([
    { id: "load", title: "Instances and bots", write: format.number, lines: used([
      { label: "bots", color: "blue", values: gauges.bots, filled: true },
      { label: "connected", color: "teal", values: gauges.connected, dashed: true },
      { label: "instances", color: "violet", values: gauges.instances },
      { label: "queued starts", color: "orange", values: gauges.backlog },
    ]) },
    { id: "throughput", title: "Throughput: what succeeded", write: format.rate, lines: used([
      { label: "iterations", color: "teal", values: ratesOf(series, "iteration", "successes") },
      { label: "calls", color: "blue", values: ratesOf(series, "call", "successes"), filled: true },
      { label: "sends", color: "orange", values: ratesOf(series, "send", "successes") },
      { label: "pushes", color: "violet", values: ratesOf(series, "push", "successes") },
    ]) },
    operation && { id: "latency", title: `Latency of ${operation.name}`, write: format.ms, height: 170, lines: percentileLines(operation),
      decorate: drawLimitsOf(operation, result) },
    { id: "errors", title: "Errors", write: format.rate, lines: used([
      { label: "iterations", color: "bad", values: ratesOf(series, "iteration", "errors"), filled: true },
      { label: "calls", color: "orange", values: ratesOf(series, "call", "errors"), dashed: true },
      { label: "sends", color: "teal", values: ratesOf(series, "send", "errors") },
      { label: "connects", color: "violet", values: ratesOf(series, "connect", "errors") },
      { label: "waits", color: "blue", values: ratesOf(series, "wait", "errors") },
      { label: "dropped starts", color: "grey", values: perSecond(series, (at) => series.dropped[at]) },
    ]) },
    watchedSpecs({ result, series }),
    { id: "bytes", title: "Bytes sent and received", write: format.bytesPerSecond, height: 95,
      lines: used([{ label: "in all", color: "blue", values: bytes, filled: true }]) },
    { id: "bytesOfBot", title: "Bytes of one bot", write: format.bytesPerSecond, height: 95,
      lines: used([{ label: "mean", color: "violet", values: bytesOfBot, filled: true }]) },
    ownGauges.length > 0 && { id: "gauges", title: "The scenario's gauges", write: format.number,
      lines: ownGauges.map(({ name, values }, index) => ({ label: name, color: palette[index], values })) },
    { id: "health", title: "Swarm's own health", write: format.percent, writeRight: format.ms, lines: used([
      { label: "CPU", color: "grey", values: series.health.map((health) => health.cpu), filled: true },
      { label: "scheduler delay p99", color: "blue", values: series.health.map((health) => health.schedulerDelayP99Ms), right: true },
      { label: "late starts p99", color: "orange", values: series.health.map((health) => health.latenessP99Ms), right: true },
      { label: "GC pause", color: "teal", values: series.health.map((health) => health.gcPauseMs), right: true },
    ]) },
  ]).filter(({ lines }) => lines.some(({ values }) => values.some((value) => value != null)));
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
  const { result, series } = view;
  const operation = chartedOperation(view);
  const bands = bandsOf(view);
  const { changes } = result.plan;

  // One point makes no line, and Swarm's own health alone says nothing of the run.
  const specs = series.widths.filter((width) => width >= 0.5).length < 2 ? [] : timelineSpecs(view, operation);
  const hasCharts = specs.some(({ id }) => id !== "health");
  byId("timeline").hidden = !hasCharts && changes.length === 0;
  showLatencyAgainstLoad(view, hasCharts && operation);
  fill("timeline-changes", changes.length > 0 && h("ol.changes", changes.map(({ atSeconds, kind, text }) =>
    h("li", h("time", format.clock(atSeconds)), kind === "note" && pill("plain", "note"), text))));
  fill("timeline-key", hasCharts && [
    bands.map((band) => h(`span.band.${band.tone}`, band.label)),
    series.operations.length < result.operations.length
      && h("span", `The charts cover the run's first ${counted(series.operations.length, "operation")}.`),
    h("span.hint", "Drag to zoom, and select a name to hide or show its line. Keys: ← → read, + − zoom, Esc zooms out."),
  ]);

  const charts = hasCharts ? specs.map(({ id }) => timelineCharts.get(id) ?? timelineCharts.set(id, new Chart()).get(id)) : [];
  fill("timeline-charts", charts.map((chart) => chart.element));
  const middles = series.starts.map((start, at) => start + series.widths[at] / 2);
  const x =
    { label: "time", values: middles, write: format.clock, steps: clockSteps, range: [0, series.starts.at(-1) + series.widths.at(-1)] };
  charts.forEach((chart, index) => chart.show({
    height: 115,
    ...specs[index],
    x,
    syncKey: "clock",
    decorate: (plot) => {
      bands.forEach((band) => band.spans.forEach(([from, to]) => drawBand(plot, from, to, band.color)));
      changes.forEach(({ atSeconds }, number) => drawMoment(plot, atSeconds, String(number + 1)));
      specs[index].decorate?.(plot);
    },
  }));
}
