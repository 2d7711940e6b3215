// A failure's story as a sequence diagram: a lane for each bot, and one for the backend.

/** For each kind of step: its tone, and the way its arrow points if it has one, and the words before or instead of its name. */
const stepLooks = {
  connect: { tone: "plain", arrow: "out" },
  request: { tone: "info", arrow: "out" },
  reply: { tone: "good", arrow: "back" },
  push: { tone: "pushed", arrow: "back", prefix: "push " },
  disconnect: { tone: "plain", prefix: "closed: " },
  waitBegan: { tone: "warn", words: "waits" },
  waitEnded: { tone: "good", words: "wait ended" },
  blackboard: { tone: "plain" },
  fault: { tone: "warn", prefix: "fault: " },
  move: { tone: "info", prefix: "move: " },
  failure: { tone: "bad" },
};

function storyDiagram(story) {
  const hasScenarioLane = story.steps.some((step) => step.bot == null && step.kind !== "failure");
  const actors = present([hasScenarioLane && "scenario", story.bots, "backend"]);
  const laneOf = (step) => (step.bot == null ? 0 : story.bots.indexOf(step.bot) + (hasScenarioLane ? 1 : 0));
  const across = (from, to) => ({ style: { "grid-column": `${from} / ${to}` } });
  const overLane = (lane) => across(2 * lane + 1, 2 * lane + 3);

  const row = (step) => {
    const { tone, arrow, words, prefix = "" } = stepLooks[step.kind];
    const shownTone = step.error == null ? tone : "bad";
    const mark = arrow
      ? h(`div.arrow.${arrow}.${shownTone}`, across(2 * laneOf(step) + 2, 2 * actors.length),
        h("span", { title: step.name }, prefix, shortName(step.name)))
      : h(`div.box.${shownTone}`, step.kind === "failure" ? across(1, -1) : overLane(laneOf(step)), words ?? [prefix, step.name]);
    return h(`div.step.${shownTone === "bad" ? "bad" : ""}`,
      h("time", format.ms(step.atMs)),
      h("div.lanes", mark),
      h("div.said",
        words != null && h("span", step.name),
        step.tookMs != null
          && h("span", `took ${format.ms(step.tookMs)}`, step.injectedMs > 0 && `, ${format.ms(step.injectedMs)} of it injected`),
        step.error != null && h("span.toned.bad", step.error),
        step.remark != null && pill("warn", step.remark),
        step.message != null && h("code", step.message)));
  };

  return h("div.scroll", h("div.story", { style: { "--lanes": actors.length } },
    story.omitted > 0 && h("p.note", `Not kept: ${counted(story.omitted, "earlier step")}.`),
    h("div.step", h("span"), h("div.lanes", actors.map((name, lane) => h("div.actor", overLane(lane), name)))),
    story.steps.map(row)));
}
