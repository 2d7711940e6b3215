// The foot of the page: backlogs and gauges, each agent's health, and the plan.

function showGauges({ result }) {
  fill("gauges",
    result.backlogs.length > 0 && [h("h2", "Backlog"), table([
      { title: "Name", style: "text", show: (backlog) => backlog.scenario },
      numberColumn("Asked for", "total", format.count),
      numberColumn("Finished", "finished", format.count),
      numberColumn("Running", "running", format.count),
      numberColumn("Waiting", "waiting", format.count),
      numberColumn("Stuck", "stuck", format.count),
      numberColumn("Per minute", "perMinute", format.number),
      numberColumn("Time to drain", "secondsToDrain", format.duration),
    ], result.backlogs)],
    result.gauges.length > 0 && [h("h2", "Gauges"), table([
      { title: "Name", style: "text", show: (gauge) => (gauge.name === "backlog" ? "queued starts" : gauge.name) },
      ...["Min", "Mean", "Max", "Last"].map((title) => ({ title, show: (gauge) => writerOf(gauge.unit)(gauge[title.toLowerCase()]) })),
    ], result.gauges)]);
}

function showHealth({ result, facts: { faults } }) {
  const status = ({ lost, wasOverloaded, overloadedSeconds }) => {
    if (lost || wasOverloaded) {
      return pill("bad", lost ? "Lost" : "Overloaded");
    }
    return overloadedSeconds > 0 ? pill("warn", `Busy for ${format.duration(Math.ceil(overloadedSeconds))}`) : pill("good", "Kept up");
  };
  fill("health",
    h("h2", "Swarm's own health"),
    table([
      { title: "Status", style: "left", show: status },
      { title: "Agent", style: "text", show: (agent) => agent.agent },
      numberColumn("Cores", "cores", format.count),
      numberColumn("Mean CPU", "meanCpu", format.percent),
      numberColumn("Peak CPU", "peakCpu", format.percent),
      numberColumn("Peak memory", "peakMemoryBytes", format.bytes),
      numberColumn("GC pauses", "gcPauseMs", format.ms),
      numberColumn("Descriptors", "peakDescriptors", format.count),
      numberColumn("Scheduler p99", "schedulerDelayP99Ms", format.ms),
      numberColumn("Threads p99", "threadDelayP99Ms", format.ms),
      numberColumn("Late starts p99", "latenessP99Ms", format.ms),
    ], result.health),
    h("p.note", "How long work waited inside Swarm. ", faults.length > 0 || result.operations.some((row) => row.injectedDelays != null)
      ? "Swarm also added network faults. A call's time leaves out the delay that they added; the times of iterations and waits include it."
      : "When these are small beside the latencies above, the time was the backend's."));
}

function showPlan({ plan, limits, facts: { faults, settings } }) {
  const group = (title, named) => named.length > 0 && [h("h3", title), facts(named.map(({ name, value }) => [name, value]))];
  fill("plan", h("h2", "Plan"), h("div.plan",
    group("Load", plan),
    faults.length > 0 && [h("h3", "Faults"), h("code", faults.join(" "))],
    group("Limits", limits),
    group("Settings", settings)));
}
