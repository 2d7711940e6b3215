// One uPlot chart in the page's colours, which follows its container's width and is rebuilt only when its shape changes.

/** A canvas cannot read CSS variables or light-dark(), so the browser resolves the colour on an element. */
function themeColor(name) {
  const probe = document.body.appendChild(h("span", { style: { color: `var(--${name})` } }));
  const color = getComputedStyle(probe).color;
  probe.remove();
  return color;
}

const withAlpha = (rgb, alpha) => rgb.replace("rgb(", "rgba(").replace(")", `, ${alpha})`);

/**
 * A spec is `{ title, height, x: { label, values, write, steps, range }, lines, write, writeRight, dots, syncKey, decorate(plot) }`.
 * A line is `{ label, color, values, filled, dashed, right, hidden }`; `right` puts it on the second axis.
 */
class Chart {
  element = h("div.chart");
  #plot;
  #shape;
  #spec;
  #zoomed = false;

  constructor() {
    new ResizeObserver(() => this.#plot?.setSize(this.#size())).observe(this.element);
  }

  show(spec) {
    this.#spec = spec;
    const data = [spec.x.values, ...spec.lines.map((line) => line.values)];
    const shape = JSON.stringify([spec.title, spec.x.label, themeColor("text"), spec.lines.map((line) => line.label)]);
    if (shape === this.#shape) {
      this.#plot.setData(data, !this.#zoomed);
      return;
    }
    this.#shape = shape;
    this.#zoomed = false;
    this.#plot?.destroy();
    this.element.replaceChildren(h("h3", spec.title));
    this.#plot = new uPlot(this.#options(spec), data, this.element);
  }

  #size() {
    return { width: this.element.clientWidth, height: this.#spec.height };
  }

  #options(spec) {
    const axis = (write, more) => ({
      stroke: themeColor("muted"),
      font: `11px ${getComputedStyle(document.body).fontFamily}`,
      grid: { stroke: themeColor("line"), width: 1 },
      ticks: { show: false },
      values: (_, splits) => splits.map(write),
      ...more,
    });
    const fromZero = { range: (_, __, max) => [0, max > 0 ? max * 1.1 : 1] };
    const wholeUnlessZoomed = ({ data: [values] }, min, max) => (min > values[0] || max < values.at(-1) ? [min, max] : this.#spec.x.range);
    const setZoomed = (plot) => {
      const [from, to] = this.#spec.x.range;
      this.#zoomed = plot.scales.x.min > from || plot.scales.x.max < to;
    };
    return {
      ...this.#size(),
      padding: [8, spec.writeRight ? 0 : 64, 0, 0],
      scales: { x: { time: false, range: wholeUnlessZoomed }, y: fromZero, right: fromZero },
      axes: present([
        axis(spec.x.write, { size: 24, space: 70, ...(spec.x.steps && { incrs: spec.x.steps }) }),
        axis(spec.write, { size: 64, space: 26 }),
        spec.writeRight != null && axis(spec.writeRight, { scale: "right", side: 1, size: 64, space: 26, grid: { show: false } }),
      ]),
      series: [{ label: spec.x.label, value: legendValue(spec.x.write) }, ...spec.lines.map((line) => seriesOf(line, spec))],
      legend: { markers: { width: 0, fill: (_, index) => themeColor(spec.lines[index - 1].color) } },
      cursor: { y: false, sync: spec.syncKey && { key: spec.syncKey, setSeries: false } },
      hooks: { drawClear: [(plot) => this.#spec.decorate?.(plot)], setScale: [setZoomed] },
    };
  }
}

const legendValue = (write) => (_, value, __, index) => (index == null ? "" : write(value));

function seriesOf(line, spec) {
  const color = themeColor(line.color);
  // A value between two gaps has no line to be seen by.
  const alone = (plot, series) => plot.data[series].flatMap((value, at, all) =>
    (value != null && all[at - 1] == null && all[at + 1] == null ? [at] : []));
  return {
    label: line.label,
    show: !line.hidden,
    scale: line.right ? "right" : "y",
    value: legendValue(line.right ? spec.writeRight : spec.write),
    stroke: color,
    width: 1.75,
    fill: line.filled ? withAlpha(color, 0.12) : undefined,
    dash: line.dashed ? [5, 4] : undefined,
    paths: spec.dots ? () => null : undefined,
    points: { show: spec.dots === true, filter: spec.dots ? undefined : alone, size: 6, width: 0, fill: withAlpha(color, 0.8) },
  };
}

/** Shades a stretch of the x axis, with a solid edge along its top. */
function drawBand(plot, from, to, colorName) {
  const { ctx, bbox } = plot;
  const place = (value) => Math.min(bbox.left + bbox.width, Math.max(bbox.left, plot.valToPos(value, "x", true)));
  const color = themeColor(colorName);
  ctx.save();
  ctx.fillStyle = withAlpha(color, 0.08);
  ctx.fillRect(place(from), bbox.top, place(to) - place(from), bbox.height);
  ctx.fillStyle = withAlpha(color, 0.7);
  ctx.fillRect(place(from), bbox.top, place(to) - place(from), 2 * devicePixelRatio);
  ctx.restore();
}

/** Draws a threshold's limit as a dashed line with its text, if the y axis reaches it. */
function drawLimit(plot, threshold) {
  const { ctx, bbox } = plot;
  const y = plot.valToPos(threshold.limit, "y", true);
  if (!(y >= bbox.top)) {
    return;
  }
  ctx.save();
  ctx.strokeStyle = ctx.fillStyle = themeColor(threshold.status === "broken" ? "bad" : "muted");
  ctx.lineWidth = devicePixelRatio;
  ctx.setLineDash([4 * devicePixelRatio, 4 * devicePixelRatio]);
  ctx.beginPath();
  ctx.moveTo(bbox.left, y);
  ctx.lineTo(bbox.left + bbox.width, y);
  ctx.stroke();
  ctx.font = `${11 * devicePixelRatio}px ${getComputedStyle(document.body).fontFamily}`;
  ctx.textAlign = "left";
  ctx.textBaseline = "bottom";
  ctx.fillText(threshold.expression, bbox.left + 6 * devicePixelRatio, y - 2 * devicePixelRatio);
  ctx.restore();
}
