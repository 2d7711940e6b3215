// Draws a distribution: bins of equal width on a logarithmic scale, from the fastest sample to the slowest.

const edgeOf = ({ fromMs, toMs, bins }, index) => fromMs * (toMs / fromMs) ** (index / bins.length);

/** Heights follow the square root of the count, so that a thin tail can be seen beside the peak. */
function binsOf(distribution, tone) {
  const most = Math.max(...distribution.bins);
  return h(`div.bins.${tone}`, distribution.bins.map((count, index) => h("span", {
    style: { height: count === 0 ? "0" : `max(1px, ${100 * Math.sqrt(count / most)}%)` },
    title: `${format.ms(edgeOf(distribution, index))} to ${format.ms(edgeOf(distribution, index + 1))}: ${format.count(count)}`,
  })));
}

function largeDistribution(title, distribution, tone) {
  return distribution && h("div.distribution",
    h("h3", `${title}: ${format.count(sum(distribution.bins))}`),
    facts(distribution.percentiles.map(([percentile, ms]) => [`p${percentile}`, format.ms(ms)])),
    binsOf(distribution, tone),
    h("div.ticks", [0, 0.25, 0.5, 0.75, 1].map((share) => h("span", format.ms(edgeOf(distribution, share * distribution.bins.length))))));
}
