"use strict";
// Text from a run reaches the page only through textContent.

const byId = (id) => document.getElementById(id);

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function fill(id, children) {
  byId(id).replaceChildren(...children);
  byId(id).parentElement.hidden = children.length === 0;
}

// A step holds only what changed, so the belief is the sum of the steps so far.
function beliefAt(steps, index) {
  const parts = new Map();
  steps.slice(0, index + 1).forEach((step, at) => {
    for (const [part, changes] of Object.entries(step.belief ?? {})) {
      if (part === "map" || part === "position") continue;
      if (!parts.has(part)) parts.set(part, new Map());
      for (const [statement, held] of Object.entries(changes)) {
        if (held) parts.get(part).set(statement, at === index && at > 0 ? "added" : "");
        else if (at === index) parts.get(part).set(statement, "removed");
        else parts.get(part).delete(statement);
      }
    }
  });
  return [...parts].filter(([, statements]) => statements.size).flatMap(([part, statements]) => {
    const list = element("dd", "");
    for (const statement of [...statements.keys()].sort()) {
      list.append(element("code", statement, statements.get(statement)), " ");
    }
    return [element("dt", part), list];
  });
}

// Each statement of the map is "x y tile". A tile's colour comes from the order in which the tiles were met.
function mapAt(steps, index) {
  const cells = new Map(), colours = new Map(), size = 6;
  let position = "";
  for (const { belief = {} } of steps.slice(0, index + 1)) {
    for (const [x, y, tile] of Object.keys(belief.map ?? {}).map((statement) => statement.split(" "))) {
      cells.set(`${x} ${y}`, { x: Number(x), y: Number(y), tile });
      const count = colours.size;
      if (!colours.has(tile)) colours.set(tile, `hsl(${110 + count * 137.5} 55% ${[62, 40, 80][count % 3]}%)`);
    }
    position = Object.keys(belief.position ?? {}).find((cell) => belief.position[cell]) ?? position;
  }
  if (!cells.size) return [];
  const [xs, ys] = ["x", "y"].map((axis) => [...cells.values()].map((cell) => cell[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [Math.max(...xs) - left + 1, Math.max(...ys) - top + 1].map((n) => n * size);
  const pen = canvas.getContext("2d");
  for (const [key, { x, y, tile }] of cells) {
    pen.fillStyle = key === position ? "red" : colours.get(tile);
    pen.fillRect((x - left) * size, (y - top) * size, size, size);
  }
  const legend = element("p", "");
  for (const [name, colour] of [["agent", "red"], ...colours]) {
    legend.append(Object.assign(element("span", "■\u00a0"), { style: `color: ${colour}` }), `${name} `);
  }
  return [canvas, legend];
}

function showStep(episode, index) {
  const step = episode.steps[index] ?? { observation: episode.last_observation };
  const marks = ["refused", "excused", "overruled"].filter((mark) => step[mark]);
  byId("position").textContent = step.command === undefined ? "end" : `step ${index + 1} of ${episode.steps.length}`;
  byId("observation").textContent = step.observation;
  fill("replies", (step.replies ?? []).map((reply) => element("pre", reply)));
  const listed = (costs, say) => Object.entries(costs ?? {}).map(([command, cost]) => element("li", `${command}: ${say(cost)}`));
  fill("candidates", [
    ...listed(step.candidates, (steps) => steps === null ? "no way on" : `${steps} steps to go`),
    ...listed(step.regrets, (regret) => regret === null ? "vetoed" : `expected to earn ${+regret.toPrecision(3)} less than the best`),
  ]);
  fill("vetoes", Object.entries(step.vetoes ?? {}).map(([command, why]) => element("li", `${command}: ${why}`)));
  fill("command", step.command === undefined ? [] :
    [element("code", step.command), ...marks.map((mark) => element("mark", mark, "failed")),
      ...(step.reward ? [` reward ${step.reward}`] : [])]);
  fill("plan", (step.plan ?? []).map((command) => element("li", command)));
  fill("map", mapAt(episode.steps, index));
  fill("belief", step.command === undefined ? [] : beliefAt(episode.steps, index));
}

// Where nothing counts as a win, an episode has only its return.
function outcomeOf(episode) {
  return { true: "won", false: "lost" }[episode.won] ?? `return ${+episode.total_reward.toPrecision(5)}`;
}

function startViewer() {
  const [run, filter, list, slider] = ["run", "filter", "episode", "step"].map(byId);
  const title = (episode) => `${outcomeOf(episode)}${"won" in episode ? ` ${episode.steps.length}` : ""} · ${episode.game}`;
  let episodes = [];

  function goTo(index) {
    slider.value = index;
    if (list.value) showStep(episodes[list.value], slider.valueAsNumber);
  }

  function pick() {
    const episode = episodes[list.value];
    byId("stage").hidden = !episode;
    if (!episode) return;
    const outcome = element("mark", outcomeOf(episode), { true: "passed", false: "failed" }[episode.won]);
    byId("outcome").replaceChildren(outcome, " ", element("b", episode.game), " ", episode.reason);
    fill("achievements", Object.entries(episode.achievements ?? {}).flatMap(([name, unlocked]) =>
      [element("mark", name, unlocked ? "passed" : "failed"), " "]));
    slider.max = episode.steps.length;
    goTo(0);
  }

  // The same game stays chosen where it can, so that two runs are easy to compare.
  function narrow(game = episodes[list.value]?.game) {
    const words = filter.value.toLowerCase().split(/\s+/);
    const options = document.createDocumentFragment();
    episodes.forEach((episode, at) => {
      const text = `${title(episode)} ${episode.task_type}`.toLowerCase();
      if (words.every((word) => text.includes(word))) {
        const option = new Option(title(episode), at, false, episode.game === game);
        options.append(Object.assign(option, { title: episode.game }));
      }
    });
    list.replaceChildren(options);
    list.selectedIndex = Math.max(0, list.selectedIndex);
    pick();
  }

  function load() {
    const game = episodes[list.value]?.game ?? null;
    episodes = JSON.parse(byId(`run-${run.value}`).textContent);
    narrow(game);
  }

  run.addEventListener("change", load);
  filter.addEventListener("input", () => narrow());
  list.addEventListener("change", pick);
  slider.addEventListener("input", () => goTo(slider.value));
  byId("back").addEventListener("click", () => goTo(slider.valueAsNumber - 1));
  byId("forth").addEventListener("click", () => goTo(slider.valueAsNumber + 1));
  byId("episodes").addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (move && event.target !== filter) {
      event.preventDefault();
      goTo(slider.valueAsNumber + move);
    }
  });
  load();
}

function highlightLinks(picture) {
  function show(chosen) {
    const [side, name] = Object.entries(chosen)[0] ?? [];
    for (const link of picture.querySelectorAll("path")) {
      link.classList.toggle("faint", side !== undefined && link.dataset[side] !== name);
    }
  }
  for (const label of picture.querySelectorAll("text")) {
    for (const type of ["mouseenter", "focus"]) label.addEventListener(type, () => show(label.dataset));
    for (const type of ["mouseleave", "blur"]) label.addEventListener(type, () => show({}));
  }
}

if (byId("episodes")) startViewer();
document.querySelectorAll("svg.picture").forEach(highlightLinks);
