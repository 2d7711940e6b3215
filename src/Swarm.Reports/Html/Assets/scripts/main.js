// Shows the data that the page holds, and wires up its controls.

let view = JSON.parse(byId("data").textContent);

function show() {
  const sections = [
    showVerdict, showSteering, showFigures, showThresholds, showTimeline, showOperations, showRealtime, showBytes, showFailures,
    showMoved, showCoverage, showGauges, showHealth, showPlan,
  ];
  sections.forEach((section) => section(view));
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.addEventListener("change", show);
byId("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : prefersDark.matches;
  dataset.theme = isDark ? "light" : "dark";
  show();
});
narrowScreen.addEventListener("change", show);

// A canvas is printed as it was last drawn, so the charts are drawn again at the width and in the colours of paper.
for (const [event, isPaper] of [["beforeprint", true], ["afterprint", false]]) {
  addEventListener(event, () => {
    document.documentElement.classList.toggle("paper", isPaper);
    show();
  });
}
byId("zoom-out").addEventListener("click", () => Zoom.of("clock").set(null));
byId("operations-filter").addEventListener("input", () => showOperations(view));
document.querySelectorAll("select").forEach((select) => select.addEventListener("change", () => {
  select.dataset.chosen = select.value;
  show();
}));

wireSteering();
show();
follow();
