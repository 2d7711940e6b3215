// The watched backend: a chart for each of its gauges, and what moved when a limit broke.

const unitWriters = { B: format.bytes, "B/s": format.bytesPerSecond, "/s": format.rate, "%": orDash((value) => `${significant(value)}%`) };

const writerOf = (unit) => unitWriters[unit] ?? format.number;

/** Each gauge has a chart of its own: beside a machine's memory, a leak in one process would look flat. */
const watchedSpecs = ({ result, series }) => series.watchedGauges.filter(({ values }) => values.some(Boolean))
  .map(({ name, source, unit, values }) => ({
    id: `watched ${name}`,
    title: name,
    write: writerOf(unit),
    height: 95,
    lines: [{ label: source, color: "teal", values, filled: true }],
    decorate: (plot) => result.thresholds.filter(({ subject }) => subject === name).forEach((threshold) => drawLimit(plot, threshold)),
  }));

function showMoved({ result }) {
  const broken = result.thresholds.filter(({ moved }) => moved).sort((one, other) => one.moved.atSeconds - other.moved.atSeconds);
  const moments = [...new Set(broken.map(({ moved }) => moved.atSeconds))]
    .map((moment) => broken.filter(({ moved }) => moved.atSeconds === moment));
  fill("moved", moments.length > 0 && [
    h("h2", "What moved"),
    moments.map((thresholds) => [
      h("p", `At ${format.clock(thresholds[0].moved.atSeconds)}, when this broke: `,
        h("code", [...new Set(thresholds.map(({ expression }) => expression))].join("; "))),
      table([
        { title: "Endpoint", style: "left", show: ({ source }) => source },
        { title: "Series", style: "text", show: ({ series }) => h("code", series) },
        { title: "Before", show: ({ unit, before }) => writerOf(unit)(before) },
        { title: "Then", show: ({ unit, after }) => writerOf(unit)(after) },
      ], thresholds[0].moved.series),
    ]),
    h("p.note", "These series of the backend had changed most in the 30 seconds before. They are leads, and not causes."),
  ]);
}
