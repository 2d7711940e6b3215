// The watched backend: a chart for each of its gauges, and what moved when a limit broke.

const unitWriters = { B: format.bytes, "B/s": format.bytesPerSecond, "/s": format.rate, "%": orDash((value) => `${significant(value)}%`) };

const writerOf = (unit) => unitWriters[unit] ?? format.number;

/** One chart for each figure, with a line for each endpoint that has it. A chart has only as many lines as there are colours. */
function watchedSpecs({ result, series }) {
  const charts = [];
  for (const { name, source, unit, values } of series.watchedGauges) {
    const figure = name.slice(source.length + 1);
    const open = charts.find((chart) => chart.figure === figure && chart.unit === unit && chart.lines.length < palette.length);
    const { lines } = open ?? charts[charts.push({ figure, unit, lines: [] }) - 1];
    lines.push({ label: name, color: palette[lines.length], values });
  }
  return charts.map(({ figure, unit, lines }) => ({
    id: `watched ${lines[0].label}`,
    title: `Backend: ${figure}`,
    write: writerOf(unit),
    height: 95,
    lines,
    decorate: (plot) => result.thresholds.filter(({ subject }) => lines.some(({ label }) => label === subject))
      .forEach((threshold) => drawLimit(plot, threshold)),
  }));
}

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
