// What a run's properties and moves covered.

function showCoverage({ result }) {
  const propertyTone = ({ kind, checks, held }) => (kind !== "sometimes" && held < checks ? ".toned.bad" : held === 0 ? ".toned.warn" : "");
  const outcomesOf = (move) => Object.entries(move.outcomes).sort(([, one], [, other]) => other - one)
    .map(([outcome, count]) => `${format.count(count)} ${outcome}`).join(", ");
  fill("coverage",
    result.properties.length > 0 && [h("h2", "Properties"), table([
      { title: "Name", style: "text", show: (row) => row.name },
      { title: "Kind", style: "text", show: (row) => row.kind },
      { title: "Checked", show: (row) => format.count(row.checks) },
      { title: "Held", show: (row) => h(`span${propertyTone(row)}`, format.count(row.held)) },
    ], result.properties)],
    result.moves.length > 0 && [h("h2", "Moves"), table([
      { title: "Name", style: "text", show: (row) => row.name },
      { title: "Outcomes", style: "text", show: (row) => outcomesOf(row) || h("span.toned.warn", "never ran") },
    ], result.moves)]);
}
