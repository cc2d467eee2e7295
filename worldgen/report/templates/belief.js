// Draws what the agent held to be so at one step.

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

// Each number of an episode by step: those of the belief, or else of a state in JSON, and the return so far.
function amountsOf(steps) {
  const series = new Map(), latest = new Map();
  const isRewardedOnTheWay = steps.slice(0, -1).some((step) => step.reward);
  let earned = 0;
  steps.forEach((step, at) => {
    for (const [entry, held] of Object.entries(step.belief?.values ?? {})) {
      const [, term, value] = entry.match(/^\(= (.*) (\S+)\)$/) ?? [];
      if (held && term) latest.set(term, Number(value));
    }
    for (const [field, value] of numbersIn(stateIn(step.observation), "state")) latest.set(field, value);
    if (isRewardedOnTheWay) latest.set("return so far", earned);
    earned += step.reward ?? 0;
    for (const [name, value] of latest) {
      if (!series.has(name)) series.set(name, Array(at).fill(value));
      series.get(name).push(value);
    }
  });
  return [...series].filter(([, values]) => values.every(Number.isFinite) && new Set(values).size > 1);
}

function stateIn(observation) {
  try {
    return JSON.parse(observation.split("\n").at(-1));
  } catch {
    return null;
  }
}

function numbersIn(value, name) {
  if (typeof value === "number") return [[name, value]];
  if (!value || typeof value !== "object") return [];
  return Object.entries(value).flatMap(([key, item]) => numbersIn(item, `${name}[${key}]`));
}

const MOST_AMOUNTS = 24;

function amountsAt(series, index) {
  const rows = series.slice(0, MOST_AMOUNTS).map(([name, values]) => {
    const [low, high] = [Math.min, Math.max].map((pick) => values.reduce((one, other) => pick(one, other)));
    const at = Math.min(index, values.length - 1), short = (value) => +value.toPrecision(4);
    const x = (step) => (200 * step / (values.length - 1)).toFixed(1);
    const y = (value) => (22 - 20 * (value - low) / (high - low)).toFixed(1);
    const points = values.flatMap((value, step) => value === values[step - 1] && value === values[step + 1] ? [] : `${x(step)},${y(value)}`);
    const chart = drawn("svg", { viewBox: "0 0 200 24", preserveAspectRatio: "none", "aria-hidden": true });
    chart.append(drawn("polyline", { points: points.join(" ") }), drawn("path", { d: `M${x(at)} 0V24` }));
    const row = element("div", "", "amount");
    row.append(element("code", name), chart, element("b", short(values[at])), element("small", `${short(low)} to ${short(high)}`));
    return row;
  });
  return series.length > MOST_AMOUNTS ? [...rows, element("p", `and ${series.length - MOST_AMOUNTS} more`, "quiet")] : rows;
}

function drawn(tag, attributes) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return shape;
}
