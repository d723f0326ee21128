// The curves of the runs, a chart for each bloc, and the list of runs. All text is set as text.

const [WIDTH, HEIGHT] = [860, 300];
const [LEFT, RIGHT, TOP, BOTTOM] = [58, 130, 28, 42];
const percent = (share) => `${(100 * share).toFixed(2)}%`;

function make(namespace, tag, attributes, children) {
  const element = document.createElementNS(`http://www.w3.org/${namespace}`, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}
const html = (tag, attributes, ...children) => make("1999/xhtml", tag, attributes, children);
const svg = (tag, attributes, ...children) => make("2000/svg", tag, attributes, children);

/** About five round numbers from low to high. */
function ticks(low, high) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = power * [1, 2, 5, 10].find((factor) => (high - low) / (power * factor) <= 6);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return Array.from({ length }, (_, index) => +((first + index) * step).toPrecision(6));
}

function chart(group, runs) {
  const { tan, majority } = runs[0];
  const values = [tan, ...runs.flatMap((run) => run.corners.flatMap((corner) => corner.slice(1)))];
  const [least, most] = [Math.min(...values), Math.max(...values)];
  // A majority rate far below would flatten the curves, so it is only pointed to.
  const farBelow = majority < least - 2 * (most - least + 0.005);
  const low = Math.min(least, farBelow ? 1 : majority) - 0.002;
  const high = Math.max(most, majority) + 0.002;
  const last = Math.max(10, ...runs.map((run) => (run.live ? run.settings.n_iter : run.generations)));
  const x = (generation) => LEFT + ((WIDTH - LEFT - RIGHT) * generation) / last;
  const y = (share) => TOP + ((HEIGHT - TOP - BOTTOM) * (high - share)) / (high - low);
  const level = (share, kind) => svg("path", { class: kind, d: `M${x(0)},${y(share)}H${x(last)}` });
  const text = (x, y, anchor, words, kind = "") => svg("text", { x, y, "text-anchor": anchor, class: kind }, words);
  const curve = (run, column, kind) => {
    const steps = run.corners.map((corner) => `H${x(corner[0])}V${y(corner[column])}`).join("");
    const d = `M${x(0)},${y(run.corners[0][column])}${steps}H${x(run.generations)}`;
    const opacity = run === runs.at(-1) ? 1 : 0.55;
    return svg("path", { class: kind, d, stroke: run.colour, opacity }, svg("title", {}, `Run ${run.number}`));
  };
  // Two baselines that nearly meet have their names moved apart.
  const apart = Math.max(0, 7 - Math.abs(y(tan) - y(majority)) / 2) * (tan >= majority ? 1 : -1);
  return svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `Accuracy by generation: ${group}` },
    text(0, 14, "start", `Accuracy of the best tree so far: ${group}`, "bn-title"),
    ticks(100 * low, 100 * high).map((tick) =>
      [level(tick / 100, "bn-grid"), text(LEFT - 8, y(tick / 100) + 4, "end", `${tick}%`)]),
    ticks(0, last).map((tick) => text(x(tick), HEIGHT - BOTTOM + 17, "middle", tick.toLocaleString("en"))),
    text(x(last / 2), HEIGHT - 6, "middle", "generation"),
    level(tan, "bn-tan"), text(x(last) + 8, y(tan) + 4 - apart, "start", `TAN ${percent(tan)}`),
    !farBelow && level(majority, "bn-majority"),
    text(x(last) + 8, y(Math.max(low, majority)) + 4 + apart, "start", `${farBelow ? "↓ " : ""}majority ${percent(majority)}`),
    runs.map((run) => [curve(run, 1, "bn-training"), curve(run, 2, "bn-held-out")]));
}

function entry(run) {
  const [, training, heldOut] = run.corners.at(-1);
  const gain = 100 * (heldOut - run.tan);
  const done = run.generations.toLocaleString("en");
  const state = run.live ? `running, generation ${done}`
    : `${run.generations < run.settings.n_iter ? "stopped after " : ""}${done} generations`;
  return html("div", { class: `bn-run ${run.live ? "bn-live" : "bn-ended"}`, style: `border-color: ${run.colour}` },
    html("strong", {}, `Run ${run.number}`), ` · ${run.group} · ${state} · `,
    html("span", { class: "bn-result" }, `training ${percent(training)}, held out ${percent(heldOut)}`),
    ` (${Math.abs(gain).toFixed(2)} points ${gain < 0 ? "below" : "above"} TAN)`,
    !run.live && html("code", { title: "This line repeats the run. Click to select it." }, run.code));
}

function render({ model, el }) {
  const message = html("p", { class: "bn-message", role: "alert" });
  const [charts, live, ended] = [html("div", {}), html("div", {}), html("div", {})];
  const key = html("p", { class: "bn-curves-key" },
    "Dashed: on the training posts. Solid: on the held-out posts, as are TAN and the majority rate. ",
    html("strong", {}, model.get("notice")));
  el.classList.add("bn-curves", "tex2jax_ignore", "mathjax_ignore");
  el.replaceChildren(message, charts, key, live, ended);

  const numbered = () => {
    const [running, palette] = [model.get("running"), model.get("palette")];
    const runs = [...model.get("runs"), ...(running.corners ? [{ ...running, live: true }] : [])];
    return runs.map((run, index) => ({ ...run, number: index + 1, colour: palette[index % palette.length] }));
  };
  const drawCurves = () => {
    const runs = numbered();
    const groups = [...new Set(runs.map((run) => run.group).reverse())];
    charts.replaceChildren(...groups.map((group) => chart(group, runs.filter((run) => run.group === group))));
    live.replaceChildren(...runs.filter((run) => run.live).map(entry));
  };
  // The list is left alone during a run, so that its code can be selected.
  const drawAll = () => {
    drawCurves();
    ended.replaceChildren(...numbered().filter((run) => !run.live).reverse().map(entry));
  };
  const drawMessage = () => message.replaceChildren(model.get("message"));
  model.on("change:running", drawCurves);
  model.on("change:runs", drawAll);
  model.on("change:message", drawMessage);
  drawAll();
  drawMessage();
}

export default { render };
