// One uPlot chart, which follows its container's width and is rebuilt only when its shape changes.

/**
 * A spec is `{ title, height, x: { label, values, write, steps, range }, lines, write, writeRight, dots, syncKey, decorate(plot) }`.
 * A line is `{ label, color, values, filled, dashed, right, hidden }`; `right` puts it on the second axis.
 * Charts with the same `syncKey` share their cursor and their zoom.
 */
class Chart {
  element = Object.assign(h("div.chart", { tabindex: 0, role: "group" }), { isDrawn: true });
  #shownByLabel = new Map();
  #plot;
  #shape;
  #spec;
  #zoom;

  constructor() {
    new ResizeObserver(() => this.#fit()).observe(this.element);
    listen(this.element, {
      keydown: (event) => useChartKey(event, this.#plot, this.#zoom, this.#spec.x.range),
      // Only while the keys move the cursor, or every update would be read out.
      focusin: () => (this.element.querySelector(".u-legend").ariaLive = "polite"),
      focusout: () => (this.element.querySelector(".u-legend").ariaLive = null),
    });
  }

  show(spec) {
    if (this.#spec?.x.label !== spec.x.label) {
      this.#zoom?.charts.delete(this);
      this.#zoom = Zoom.of(spec.syncKey);
      this.#zoom.charts.add(this);
    }
    this.#spec = spec;
    const data = [spec.x.values, ...spec.lines.map((line) => line.values)];
    const shape = JSON.stringify([spec.title, spec.x.label, themeColor("text"), isNarrow(), spec.lines.map((line) => line.label)]);
    if (shape === this.#shape) {
      this.#fit();
      this.#plot.setData(data);
      return;
    }
    const hadFocus = this.element.contains(document.activeElement);
    this.#shape = shape;
    this.#plot?.destroy();
    this.element.ariaLabel = `${spec.title}. Arrow keys read the values, plus and minus zoom.`;
    this.element.replaceChildren(h("h3", spec.title));
    this.#plot = new uPlot(this.#options(spec), data, this.element);
    zoomByDragging(this.#plot, this.#zoom);
    makeLegendButtons(this.#plot);
    if (hadFocus) {
      keepFocus(this.element);
    }
  }

  redraw() {
    this.#plot.setData(this.#plot.data);
  }

  #size() {
    return { width: this.element.clientWidth, height: this.#spec.height };
  }

  #fit() {
    if (this.#plot && this.element.clientWidth > 0 && this.element.clientWidth !== this.#plot.width) {
      this.#plot.setSize(this.#size());
    }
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
    const fromZero = { range: (_, min, max) => [min < 0 ? min * 1.1 : 0, max > 0 ? max * 1.1 : 1] };
    const isShown = (line) => this.#shownByLabel.get(line.label) ?? !line.hidden;
    const noteShown = (plot, index, { show }) => {
      if (show != null) {
        this.#shownByLabel.set(plot.series[index].label, show);
        makeLegendButtons(plot);
      }
    };
    const noteRange = ({ scales: { x } }) => Object.assign(this.element.dataset, { from: x.min, to: x.max });

    // Charts on one clock line up only if all leave room for a second axis. A phone has none to spare.
    const hasRightAxis = spec.writeRight != null;
    return {
      ...this.#size(),
      padding: [8, hasRightAxis ? 0 : isNarrow() ? 14 : 64, 0, 0],
      scales: { x: { time: false, range: () => this.#zoom.range ?? this.#spec.x.range }, y: fromZero, right: fromZero },
      axes: present([
        axis(spec.x.write, { size: 24, space: 70, ...(spec.x.steps && { incrs: spec.x.steps }) }),
        axis(spec.write, { size: 64, space: 26 }),
        hasRightAxis && axis(spec.writeRight, { scale: "right", side: 1, size: 64, space: 26, grid: { show: false } }),
      ]),
      series: [{ label: spec.x.label, value: legendValue(spec.x.write) }, ...spec.lines.map((line) => seriesOf(line, spec, isShown(line)))],
      legend: { markers: { width: 0, fill: (_, index) => themeColor(spec.lines[index - 1].color) } },
      cursor: {
        y: false,
        bind: { mousedown: () => null, dblclick: () => null },
        sync: spec.syncKey && { key: spec.syncKey, setSeries: false },
      },
      hooks: { drawClear: [(plot) => this.#spec.decorate?.(plot)], setSeries: [noteShown], draw: [noteRange] },
    };
  }
}

const narrowScreen = matchMedia("screen and (max-width: 560px)");
const isNarrow = () => narrowScreen.matches && !document.documentElement.classList.contains("paper");

const legendValue = (write) => (_, value, __, index) => (index == null ? "" : write(value));

function seriesOf(line, spec, isShown) {
  const color = themeColor(line.color);
  // A value between two gaps has no line to be seen by.
  const alone = (plot, series) => plot.data[series].flatMap((value, at, all) =>
    (value != null && all[at - 1] == null && all[at + 1] == null ? [at] : []));
  return {
    label: line.label,
    show: isShown,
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
