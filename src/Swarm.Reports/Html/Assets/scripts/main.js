// Shows the data that the page holds and, while the run goes on, asks the agent for newer data every second.

let view = JSON.parse(byId("data").textContent);

function show() {
  const sections = [
    showVerdict, showFigures, showThresholds, showTimeline, showOperations, showRealtime, showBytes, showFailures, showGauges, showHealth,
    showPlan,
  ];
  sections.forEach((section) => section(view));
}

async function follow() {
  while (view.state === "live") {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    const newer = await fetch("data.json").then((response) => response.json()).catch(() => null);
    if (newer) {
      view = newer;
      show();
    } else {
      fill("live-status", "The agent no longer answers. If the run has ended, its folder holds report.html.");
    }
  }
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.addEventListener("change", show);
byId("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : prefersDark.matches;
  dataset.theme = isDark ? "light" : "dark";
  show();
});
byId("operations-filter").addEventListener("input", () => showOperations(view));
document.querySelectorAll("select").forEach((select) => select.addEventListener("change", () => {
  select.dataset.chosen = select.value;
  show();
}));

show();
follow();
