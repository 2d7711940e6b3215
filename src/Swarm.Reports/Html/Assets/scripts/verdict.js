// The top of the page: the verdict with its reasons, the main figures and the thresholds.

const verdictLooks = {
  passed: ["good", "Passed"],
  failed: ["bad", "Failed"],
  invalid: ["warn", "Invalid"],
  interrupted: ["warn", "Interrupted"],
  live: ["info", "Running"],
  cutShort: ["warn", "Cut short"],
};

function showVerdict({ result, state, title, seed, targets }) {
  const [tone, word] = verdictLooks[state === "complete" ? result.verdict : state];
  const list = (selector, lines) => lines.length > 0 && h(selector, lines.map((line) => h("li", line)));
  const causes = result.failures.length;
  document.title = `${word}: ${title} · Swarm`;
  fill("verdict", h(`div.verdict.${tone}`,
    h("h1", h("span.badge", word), title),
    state === "live" && h("p", { id: "live-status" }, "These are the figures so far. The verdict comes when the run ends."),
    state !== "live" && list("ul.reasons", result.reasons),
    list("ul.warnings.warn", result.warnings.map((warning) => [h("span.toned", "Warning: "), warning])),
    facts([
      ["Started", result.startedAt && `${new Date(result.startedAt).toISOString().slice(0, 19).replace("T", " ")} UTC`],
      ["Took", format.duration(result.elapsedSeconds)],
      ["Target", targets.join(", ")],
      ["Agents", format.count(result.health.length)],
      ["Seed", seed],
      ["Failures", causes > 0 ? h("a", { href: "#failures" }, `${causes} ${causes === 1 ? "cause" : "causes"}`) : null],
    ])));
}

function showFigures({ result, totals }) {
  const tile = (name, label, value, detail, tone = "") =>
    h(`div.card.tile.${tone}`, h("span", label), h("strong", { "data-figure": name }, value), h("span", { title: detail }, detail));
  const { started, passed, failed, cancelled, dropped } = result.iterations;
  const { calls, callErrors, callsPerSecond, slowestCall, bytesSent, bytesReceived } = totals;
  const peak = (name) => result.gauges.find((gauge) => gauge.name === name)?.max ?? 0;
  fill("figures",
    tile("passed", "Iterations passed", format.count(passed), `of ${format.count(started)}`),
    tile("failed", "Iterations failed", format.count(failed),
      dropped > 0 ? `and ${format.count(dropped)} dropped` : `and ${format.count(cancelled)} cancelled`, failed + dropped > 0 ? "bad" : ""),
    tile("calls", "Calls", format.count(calls), `${format.rate(callsPerSecond)} succeeded`),
    tile("errors", "Call errors", format.count(callErrors),
      `${format.percent(callErrors / Math.max(1, calls))} of calls`, callErrors > 0 ? "bad" : ""),
    tile("p99", "Slowest call, p99", format.ms(slowestCall?.p99Ms), slowestCall ? shortName(slowestCall.name) : "no call was timed"),
    tile("bots", "Bots at peak", format.count(peak("bots")), `in ${format.count(peak("instances"))} instances`),
    tile("received", "Received", format.bytes(bytesReceived), `${format.bytes(bytesSent)} sent`));
}

const thresholdLooks = { held: ["good", "Held"], broken: ["bad", "Broken"], noData: ["warn", "No data"] };

function showThresholds({ result }) {
  fill("thresholds", result.thresholds.length > 0 && [
    h("h2", "Thresholds"),
    table([
      { title: "Status", style: "left", show: (threshold) => pill(...thresholdLooks[threshold.status]) },
      { title: "Threshold", style: "text", show: (threshold) => h("code", threshold.expression) },
      { title: "Seen", style: "text", show: (threshold) => threshold.detail },
    ], result.thresholds),
  ]);
}
