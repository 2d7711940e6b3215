// The top of the page: the verdict with its reasons, the main figures and the thresholds.

const verdictLooks = {
  passed: ["good", "Passed"],
  failed: ["bad", "Failed"],
  invalid: ["warn", "Invalid"],
  interrupted: ["warn", "Interrupted"],
  live: ["info", "Running"],
  silent: ["warn", "No answer"],
  cutShort: ["warn", "Cut short"],
};

function liveStatus(reportCommand) {
  return isRunSilent
    ? h("div", { role: "alert" },
      h("p", "The run no longer answers: it has ended, was killed or is frozen. These are its last figures.",
        reportCommand != null && " Once its process is gone, this writes its report:"),
      reportCommand != null && commandBlock(reportCommand))
    : h("p", "These are the figures so far. The verdict comes when the run ends.");
}

function showVerdict({ result, state, title, seed, facts: { targets, faults, reportCommand } }) {
  const [tone, word] = verdictLooks[state === "complete" ? result.verdict : isRunSilent ? "silent" : state];
  const steered = result.plan.changes.filter(({ kind }) => kind !== "note").length;
  const list = (selector, lines) => lines.length > 0 && h(selector, lines.map((line) => h("li", line)));
  const causes = result.failures.length;
  document.title = `${word}: ${title} · Swarm`;
  fill("verdict", h(`div.verdict.${tone}`,
    h("h1", h("span.badge", word), title),
    state === "live" && liveStatus(reportCommand),
    state !== "live" && list("ul.reasons", result.reasons),
    list("ul.warnings.warn", result.warnings.map((warning) => [h("span.toned", "Warning: "), warning])),
    facts([
      ["Started", result.startedAt && `${new Date(result.startedAt).toISOString().slice(0, 19).replace("T", " ")} UTC`],
      ["Took", format.duration(result.elapsedSeconds)],
      ["Target", targets.join(", ")],
      ["Faults", faults.length > 0 ? h("span.toned.warn", faults.join(" ")) : null],
      ["Steered", steered > 0 ? h("a", { href: "#timeline" }, counted(steered, "time")) : null],
      ["Agents", format.count(result.health.length)],
      ["Seed", seed],
      ["Failures", causes > 0 ? h("a", { href: "#failures" }, counted(causes, "cause")) : null],
    ])));
}

function showFigures({ result, totals, warmupTotals }) {
  const tile = (name, label, value, detail, tone = "") =>
    h(`div.card.tile.${tone}`, h("span", label), h("strong", { "data-figure": name }, value), h("span", detail));
  const { started, passed, failed, cancelled, dropped } = result.iterations;
  const { calls, callErrors, callsPerSecond, slowestCall, bytesSent, bytesReceived } = totals;
  const peak = (name) => result.gauges.find((gauge) => gauge.name === name)?.max ?? 0;

  // The warm-up is in no other figure, but a failure in it fails the run, and the verdict counts it.
  const [failedEarly, errorsEarly] = [result.warmup?.iterations.failed ?? 0, warmupTotals.callErrors];
  const startedEarly = result.warmup?.iterations.started ?? 0;
  const orEarly = (early, detail) => (early > 0 ? `${format.count(early)} of them in the warm-up` : detail);
  fill("figures",
    tile("passed", "Iterations passed", format.count(passed),
      started === 0 && startedEarly > 0 ? `${format.count(startedEarly)} in the warm-up` : `of ${format.count(started)}`),
    tile("failed", "Iterations failed", format.count(failed + failedEarly),
      dropped > 0 ? `and ${format.count(dropped)} dropped` : orEarly(failedEarly, `and ${format.count(cancelled)} cancelled`),
      failed + failedEarly + dropped > 0 ? "bad" : ""),
    tile("calls", "Calls", format.count(calls), `${format.rate(callsPerSecond)} succeeded`),
    tile("errors", "Call errors", format.count(callErrors + errorsEarly),
      orEarly(errorsEarly, `${format.percent(callErrors / Math.max(1, calls))} of calls`), callErrors + errorsEarly > 0 ? "bad" : ""),
    tile("p99", "Slowest call, p99", format.ms(slowestCall?.p99Ms), slowestCall ? shortName(slowestCall.name) : "no call was timed"),
    tile("bots", "Bots at peak", format.count(peak("bots")), `in ${counted(peak("instances"), "instance")}`),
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
