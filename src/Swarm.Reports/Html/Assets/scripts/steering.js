// The live page's controls. Only a page that was opened with the secret in its address has them; the run checks that too.

function steeredLoad({ loads, title }) {
  return loads[offer("steering-load", loads.map(({ scenario }, index) => [String(index), scenario ?? title]), "0")];
}

function showSteering(view) {
  const { state, facts, loads } = view;
  byId("steering").hidden = state !== "live" || isRunSilent || !facts.isSteerable || location.pathname === "/";
  byId("steering-load").hidden = loads.length === 1;
  const isRate = steeredLoad(view)?.isRate;
  Object.assign(byId("steering-level").elements.level,
    isRate ? { placeholder: "100/s", ariaLabel: "Rate" } : { placeholder: "Instances", ariaLabel: "Instances" });
}

/** Resolves to whether the run took the request. */
async function steer(request) {
  const say = (text, isDone) => {
    fill("steering-answer", isDone ? text : h("span.toned.bad", text));
    return isDone;
  };
  try {
    const response = await fetch("steer", { method: "POST", body: JSON.stringify(request) });
    return say(await response.text(), response.ok);
  } catch {
    return say("The run did not answer.", false);
  }
}

function wireSteering() {
  const steerLoad = (request) => steer({ ...request, scenario: steeredLoad(view).scenario });
  const onSubmit = (id, send) => byId(id).addEventListener("submit", async (event) => {
    event.preventDefault();
    if (await send(byId(id).elements[0].value)) {
      byId(id).reset();
    }
  });
  onSubmit("steering-level", (level) => steerLoad(steeredLoad(view).isRate ? { rate: level } : { instances: level }));
  onSubmit("steering-note", (note) => steer({ note }));
  byId("steering-more").addEventListener("click", () => steerLoad({ step: 1 }));
  byId("steering-less").addEventListener("click", () => steerLoad({ step: -1 }));
  byId("steering-hold").addEventListener("click", () => steerLoad({ hold: true }));
  byId("steering-stop").addEventListener("click", () => confirm("Stop the run? It cannot be taken up again.") && steer({ stop: true }));
}
