// Shows one step of an episode.

function showStep(episode, index) {
  const step = episode.steps[index] ?? { observation: episode.last_observation };
  const marks = [...step.marks ?? [], ...step.excused ? ["excused"] : []];
  byId("position").textContent = step.command === undefined ? "end" : `step ${index + 1} of ${episode.length}`;
  byId("observation").textContent = step.observation;
  fill("disagreement", disagreement(step));
  fill("replies", (step.replies ?? []).map((reply) => element("pre", reply)));
  const listed = (costs, say) => Object.entries(costs ?? {}).map(([command, cost]) => element("li", `${command}: ${say(cost)}`));
  fill("candidates", [
    ...listed(step.candidates, (steps) => steps === null ? "no way on" : `${steps} steps to go`),
    ...listed(step.regrets, (regret) => regret === null ? "vetoed" : `expected to earn ${+regret.toPrecision(3)} less than the best`),
  ]);
  fill("vetoes", listed(step.vetoes, (why) => why));
  fill("command", step.command === undefined ? [] :
    [element("code", step.command), ...marks.map((mark) => element("mark", mark, "failed")),
      ...(step.reward ? [` (reward ${+step.reward.toPrecision(5)})`] : [])]);
  fill("plan", (step.plan ?? []).map((command) => element("li", command)));
  fill("map", mapAt(episode.steps, index));
  fill("amounts", amountsAt(episode.amounts ??= amountsOf(episode.steps), index));
  fill("belief", step.command === undefined ? [] : beliefAt(episode.steps, index));
}

// Both choices, and why the one was sent. Release 0.1 logged neither an overruled command nor the reason.
function disagreement(step) {
  const [vetoed, whyVetoed] = Object.entries(step.vetoes ?? {})[0] ?? [];
  const told = (chosen, why) => [["The model chose", chosen], ["The planner chose", step.plan?.[0] ?? "nothing"], ["Why", why]]
    .flatMap(([label, text]) => [element("dt", label), element("dd", text)]);
  if (step.marks?.includes("overruled")) {
    const chosen = step.why_overruled ? step.model_command ?? "no command" : step.replies?.at(-1) ?? "no command";
    return told(chosen, `overruled: ${step.why_overruled ?? whyVetoed ?? "see the candidates"}`);
  }
  if (vetoed !== undefined) return told(vetoed, `vetoed: ${whyVetoed}`);
  if (!step.marks?.includes("off plan")) return [];
  return step.author === "nobody" ? told("no command", "an idle step was sent") : told(step.command, "the model's choice was let stand");
}
