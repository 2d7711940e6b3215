// Failures by cause, each with an example, its stories and the command that runs it again.

const stepNames = {
  beforeRun: "BeforeRun",
  setUp: "SetUp",
  run: "Run",
  call: "a call whose error was caught",
  idle: "a bot between iterations",
  tearDown: "TearDown",
  afterRun: "AfterRun",
};

function commandBlock(command) {
  const copy = async ({ target }) => {
    getSelection().selectAllChildren(target.previousSibling);
    // Only secure pages have a clipboard; elsewhere the command is left selected.
    await navigator.clipboard?.writeText(command);
    target.textContent = navigator.clipboard ? "Copied" : "Selected";
  };
  return h("div.block.command", h("code", command), h("button", { type: "button", onclick: copy }, "Copy"));
}

function failureDetail(failure) {
  const storyFold = ({ iteration, story }, index) => fold("details", `${failure.id}/${index}`, index === 0,
    `Story of ${story.instance}${iteration == null ? "" : `, iteration ${iteration}`}`, () => storyDiagram(story));
  return h("div",
    facts([
      ["First", format.clock(failure.firstSeconds)],
      ["Last", format.clock(failure.lastSeconds)],
      ["In", `${failure.scenario}, ${stepNames[failure.step]}`],
      ["At", failure.location],
      ["Through", failure.operations.join(" ← ")],
      ["Iteration", failure.iteration],
      ["Bot", failure.bot && h("code", failure.bot)],
      ["Trace", failure.traceId && h("code", failure.traceId)],
    ]),
    h("pre.block.example", failure.message),
    failure.repro != null && commandBlock(failure.repro),
    // A story that is nothing but its failure would only repeat the message.
    failure.cases.filter(({ story }) => story.steps.length > 1).map(storyFold),
    failure.stackTrace != null && fold("details", `${failure.id}/stack`, false, "Stack trace", () => h("pre.block", failure.stackTrace)));
}

/** Where nothing passed, as in an end-to-end test or against a closed port, the story is all there is to read, and comes first. */
function placeFailures({ failures, iterations, warmup }) {
  const comesFirst = failures.length > 0 && iterations.passed + (warmup?.iterations.passed ?? 0) === 0;
  const before = byId(comesFirst ? "figures" : "bytes");
  if (before.nextElementSibling !== byId("failures")) {
    const focused = document.activeElement;
    before.after(byId("failures"));
    keepFocus(focused);
  }
}

function showFailures({ result, omitted }) {
  const group = (failure, index) => fold("details.failure", failure.id, index === 0,
    [pill(failure.allowed ? "plain" : "bad", `${format.count(failure.count)} ×${failure.allowed ? " allowed" : ""}`),
      result.plan.scenarios.length > 1 && `${failure.scenario}: `, failure.cause],
    () => failureDetail(failure));
  fill("failures",
    h("h2", "Failures by cause"),
    result.failures.length === 0 ? h("p.note", "Nothing failed.") : result.failures.map(group),
    omitted.failures + omitted.stories > 0 &&
      h("p.note", `Only in result.json: ${counted(omitted.failures, "more cause")} and ${counted(omitted.stories, "more case")}.`));
  placeFailures(result);
}
