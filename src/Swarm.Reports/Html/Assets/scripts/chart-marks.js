// What is drawn on a chart besides its lines, in the page's colours.

/** A canvas cannot read CSS variables or light-dark(), so the browser resolves the colour on an element. */
function themeColor(name) {
  const probe = document.body.appendChild(h("span", { style: { color: `var(--${name})` } }));
  const color = getComputedStyle(probe).color;
  probe.remove();
  return color;
}

const withAlpha = (rgb, alpha) => rgb.replace("rgb(", "rgba(").replace(")", `, ${alpha})`);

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

/** Marks a moment with an upright line and a short label. */
function drawMoment(plot, seconds, label) {
  const { ctx, bbox } = plot;
  const x = plot.valToPos(seconds, "x", true);
  if (x < bbox.left || x > bbox.left + bbox.width) {
    return;
  }
  ctx.save();
  ctx.fillStyle = withAlpha(themeColor("text"), 0.7);
  ctx.fillRect(x, bbox.top, devicePixelRatio, bbox.height);
  ctx.font = `${10 * devicePixelRatio}px ${getComputedStyle(document.body).fontFamily}`;
  ctx.textAlign = "left";
  ctx.textBaseline = "top";
  ctx.fillText(label, x + 3 * devicePixelRatio, bbox.top + 3 * devicePixelRatio);
  ctx.restore();
}
