// Zooming and reading a chart: by mouse, by touch and by keyboard.

const shortestDragPixels = 8;

/** The stretch of an x axis that some charts show together. It outlives them, so a chart that is new or rebuilt takes it up. */
class Zoom {
  static #shared = new Map();
  charts = new Set();
  range = null;

  /** Charts with no key zoom alone. */
  static of(key) {
    return key == null ? new Zoom() : Zoom.#shared.get(key) ?? Zoom.#shared.set(key, new Zoom()).get(key);
  }

  set(range) {
    this.range = range;
    this.charts.forEach((chart) => chart.redraw());
  }
}

/** uPlot's own dragging knows only the mouse. A finger that moves up or down still scrolls the page. */
function zoomByDragging(plot, zoom) {
  const { over } = plot;
  let from = null;
  const place = (event) => Math.max(0, Math.min(over.clientWidth, event.clientX - over.getBoundingClientRect().left));
  const select = (left, width) => plot.setSelect({ left, width, top: 0, height: over.clientHeight }, false);
  const end = () => {
    from = null;
    select(0, 0);
  };
  listen(over, {
    pointerdown: (event) => {
      if (event.button === 0) {
        from = place(event);
        over.setPointerCapture(event.pointerId);
      }
    },
    pointermove: (event) => from != null && select(Math.min(from, place(event)), Math.abs(place(event) - from)),
    pointerup: (event) => {
      if (from != null && Math.abs(place(event) - from) >= shortestDragPixels) {
        zoom.set([from, place(event)].map((left) => plot.posToVal(left, "x")).sort((a, b) => a - b));
      }
      end();
    },
    pointercancel: end,
    dblclick: () => zoom.set(null),
  });
}

/** Left, Right, Home and End move the cursor from point to point, + and - zoom around it, and Escape zooms out. */
function useChartKey(event, plot, zoom, [start, end]) {
  const [values] = plot.data;
  const { min, max } = plot.scales.x;
  const [first, last] = [values.findIndex((value) => value >= min), values.findLastIndex((value) => value <= max)];
  const at = plot.cursor.idx;
  const moveTo = (index) => plot.setCursor({ left: plot.valToPos(values[Math.max(first, Math.min(last, index))], "x"), top: 1 });
  const scale = (factor) => {
    const width = Math.max((max - min) * factor, (end - start) / 500);
    const from = Math.max(start, Math.min(end - width, (at == null ? (min + max) / 2 : values[at]) - width / 2));
    zoom.set(width >= end - start ? null : [from, from + width]);
  };
  const actions = new Map([
    ["ArrowLeft", () => moveTo(at == null ? last : values.indexOf(values[at]) - 1)],
    ["ArrowRight", () => moveTo(at == null ? first : values.lastIndexOf(values[at]) + 1)],
    ["Home", () => moveTo(first)],
    ["End", () => moveTo(last)],
    ["+", () => scale(0.5)],
    ["=", () => scale(0.5)],
    ["-", () => scale(2)],
    ["Escape", () => zoom.set(null)],
  ]);
  if (actions.has(event.key) && !(event.ctrlKey || event.metaKey || event.altKey)) {
    event.preventDefault();
    actions.get(event.key)();
  }
}

/** Makes each name in the legend a button that hides and shows its line. */
function makeLegendButtons(plot) {
  [...plot.root.querySelectorAll(".u-series > th")].forEach((name, index) => {
    if (index > 0) {
      Object.assign(name, { tabIndex: 0, role: "button", ariaPressed: plot.series[index].show });
      listen(name, { keydown: onPress(() => plot.setSeries(index, { show: !plot.series[index].show })) });
    }
  });
}
