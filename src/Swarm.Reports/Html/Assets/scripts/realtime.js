// What players saw of tracked updates, and how the bots' own ticks fared.

function showRealtime({ result }) {
  const share = (part, whole) => (part > 0 ? `${format.count(part)} (${format.percent(part / Math.max(part, whole))})` : "0");
  const timesOf = (row, figure) => {
    const times = result.operations.find((each) => each.kind === "update" && each.name === `${row.name} ${figure}`);
    return times ? `${format.ms(times.p99Ms)} / ${format.ms(times.maxMs)}` : "–";
  };
  const name = { title: "Name", style: "text", show: (row) => row.name };
  const updates = result.operations.filter((row) => row.lost != null);
  const ticks = result.operations.filter((row) => row.skipped != null);
  fill("realtime",
    updates.length > 0 && [h("h2", "What players saw"), table([
      name,
      { title: "Lost", show: (row) => h(row.lost > 0 ? "span.toned.bad" : "span", share(row.lost, row.lost + row.count)) },
      { title: "Duplicated", show: (row) => share(row.duplicated, row.count) },
      { title: "Reordered", show: (row) => share(row.reordered, row.count) },
      { title: "Tick rate", show: (row) => format.rate(row.tickRate) },
      { title: "Gap p99 / max", show: (row) => timesOf(row, "gap") },
      { title: "Input delay p99 / max", show: (row) => timesOf(row, "input delay") },
      { title: "Each bot", show: (row) => format.bytesPerSecond(row.bytesPerBotSecond) },
    ], updates)],
    ticks.length > 0 && [h("h2", "The bots' ticks"), table([
      name,
      { title: "Ran", show: (row) => format.count(row.count) },
      { title: "Lateness p99", show: (row) => format.ms(row.p99Ms) },
      { title: "Late", show: (row) => share(row.late, row.count) },
      { title: "Skipped", show: (row) => share(row.skipped, row.count + row.skipped) },
      { title: "Of those, while awaiting", show: (row) => format.count(row.skippedAwaiting) },
    ], ticks)]);
}
