// Chooses a run, an episode and a step, and keeps the page's address on them.

const DISAGREEMENTS = ["overruled", "vetoed", "off plan"];
const MOST_MARKS = 300;

// The steps of a long episode come as gzip in base64.
async function unpack(episode) {
  const bytes = Uint8Array.from(atob(episode.steps), (character) => character.charCodeAt(0));
  episode.steps = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function startViewer() {
  const [run, filter, only, list, slider] = ["run", "filter", "only", "episode", "step"].map(byId);
  const title = (episode) => `${episode.outcome}${"won" in episode ? ` ${episode.length}` : ""} · ${episode.game}`;
  const chosen = () => episodes[list.value];
  const isMarked = (item) => (item.marks ?? []).some((mark) => only.value ? mark === only.value : DISAGREEMENTS.includes(mark));
  let episodes = [], isAddressed = false; // a page that has only been opened keeps its plain address

  function goTo(index) {
    slider.value = index;
    if (!chosen() || typeof chosen().steps === "string") return;
    showStep(chosen(), slider.valueAsNumber);
    const place = new URLSearchParams({ run: run.value, episode: chosen().number, step: slider.valueAsNumber + 1 });
    if (isAddressed) history.replaceState(null, "", `#${place}`);
  }

  // `where` finds the step to show among the episode's steps.
  async function pick(where = () => 0) {
    const episode = chosen();
    byId("stage").hidden = !episode;
    byId("nothing").hidden = Boolean(episode);
    if (!episode) return;
    if (typeof episode.steps === "string") await (episode.unpacking ??= unpack(episode));
    if (episode !== chosen()) return;
    const outcome = element("mark", episode.outcome, { true: "passed", false: "failed" }[episode.won]);
    byId("outcome").replaceChildren(outcome, " ", element("b", episode.game), " ", episode.reason);
    fill("achievements", Object.entries(episode.achievements).flatMap(([name, unlocked]) =>
      [element("mark", name, unlocked ? "passed" : "failed"), " "]));
    const marked = [...episode.steps.entries()].filter(([, step]) => isMarked(step));
    fill("marked", marked.slice(0, MOST_MARKS).map(([at, step]) =>
      Object.assign(element("button", at + 1), { title: step.marks.join(", "), tabIndex: -1, onclick: () => goTo(at) })));
    slider.max = episode.length;
    goTo(where(episode.steps));
  }

  // It goes on into the next listed episode that has one, and from the last round to the first.
  function nextMarked() {
    const ahead = chosen().steps.findIndex((step, at) => at > slider.valueAsNumber && isMarked(step));
    if (ahead >= 0) return goTo(ahead);
    const options = [...list.options], after = list.selectedIndex + 1;
    list.value = [...options.slice(after), ...options.slice(0, after)].find((option) => isMarked(episodes[option.value])).value;
    pick((steps) => steps.findIndex(isMarked));
  }

  // The same game stays chosen where it can, so that two runs are easy to compare.
  function narrow(game = chosen()?.game) {
    const words = filter.value.toLowerCase().split(/\s+/);
    const options = document.createDocumentFragment();
    episodes.forEach((episode, at) => {
      const text = `${title(episode)} ${episode.task_type} ${episode.marks.join(" ")}`.toLowerCase();
      if (words.every((word) => text.includes(word)) && (!only.value || isMarked(episode))) {
        const option = new Option(title(episode) + (isMarked(episode) ? " ⚑" : ""), at, false, episode.game === game);
        options.append(Object.assign(option, { title: episode.game }));
      }
    });
    list.replaceChildren(options);
    list.selectedIndex = Math.max(0, list.selectedIndex);
    byId("next").textContent = only.value ? `Next step that is ${only.value}` : "Next disagreement";
    byId("next").hidden = ![...list.options].some((option) => isMarked(episodes[option.value]));
    pick((steps) => only.value ? steps.findIndex(isMarked) : 0);
  }

  function load() {
    const game = chosen()?.game ?? null;
    episodes = JSON.parse(byId(`run-${run.value}`).textContent);
    byId("about").textContent = run.selectedOptions[0].dataset.about;
    narrow(game);
  }

  function follow() {
    const place = new URLSearchParams(location.hash.slice(1));
    if (!byId(`run-${place.get("run")}`)) return false;
    [run.value, filter.value, only.value, isAddressed] = [place.get("run"), "", "", false];
    load();
    list.value = episodes.findIndex((episode) => episode.number === Number(place.get("episode")));
    pick(() => Number(place.get("step")) - 1 || 0);
    byId("episodes").scrollIntoView();
    return true;
  }

  for (const type of ["input", "change", "click", "keydown"]) {
    byId("episodes").addEventListener(type, () => { isAddressed = true; }, { capture: true });
  }
  run.addEventListener("change", load);
  filter.addEventListener("input", () => narrow());
  only.addEventListener("change", () => narrow());
  list.addEventListener("change", () => pick());
  slider.addEventListener("input", () => goTo(slider.value));
  byId("back").addEventListener("click", () => goTo(slider.valueAsNumber - 1));
  byId("forth").addEventListener("click", () => goTo(slider.valueAsNumber + 1));
  byId("next").addEventListener("click", nextMarked);
  byId("episodes").addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (move && event.target !== filter && !event.altKey) {
      event.preventDefault();
      goTo(slider.valueAsNumber + move);
    }
  });
  addEventListener("hashchange", follow);
  if (!follow()) load();
}

if (byId("episodes")) startViewer();
