// Draws a run's report from its data. All text goes in as text nodes, never as markup.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const colours = ["#3478ba", "#d9662b", "#2f9a5d", "#a04fb0", "#c0282d", "#7a6a3a", "#1fa3ad", "#66727f"];

function make(tag, attributes = {}, ...children) {
  const isDrawn = ["svg", "path", "text", "circle"].includes(tag);
  const node = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children);
  return node;
}

function addSection(title, note, ...children) {
  document.body.append(make("section", {}, make("h2", {}, title, make("small", {}, ` ${note}`)), ...children));
}

function pairs(rows) {
  const row = ([label, ...cells]) => make("tr", {}, make("th", {}, label), ...cells.map((cell) => make("td", {}, cell)));
  return make("table", {}, ...rows.map(row));
}

function short(value, digits = 4) {
  const rounded = Number(value.toPrecision(digits));
  return rounded !== 0 && (Math.abs(rounded) < 1e-3 || Math.abs(rounded) >= 1e6) ? rounded.toExponential() : `${rounded}`;
}

const stemOf = (column) => column.replace(/_[xyz]$/, "");

function withUnit(name) {
  const key = name.startsWith("density_") ? "density" : name.endsWith("_energy") ? "energy" : stemOf(name);
  return Object.hasOwn(data.units, key) ? `${name} (${data.units[key]})` : name;
}

// From values to pixels, with round ticks.
function scaleOf(values, from, to) {
  const finite = values.filter(Number.isFinite);
  let low = finite.reduce((a, b) => Math.min(a, b), finite[0] ?? 0);
  let high = finite.reduce((a, b) => Math.max(a, b), low);
  if (high - low <= 1e-9 * Math.abs(high)) {
    const room = 0.1 * Math.abs(high) || 1;
    [low, high] = [low - room, high + room];
  }
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = power * [1, 2, 5, 10].find((factor) => (high - low) / (factor * power) <= 5.001);
  const ticks = [0, 1, 2, 3, 4, 5].map((i) => (Math.ceil(low / step) + i) * step).filter((tick) => tick <= high + 1e-9 * step);
  return { ticks, place: (value) => from + ((value - low) / (high - low)) * (to - from) };
}

// Each series has a name, and lists x and y.
function plot(across, up, series) {
  const [left, right, top, bottom] = [84, 520, 26, 236];
  const x = scaleOf(series.flatMap((one) => one.x), left, right);
  const y = scaleOf(series.flatMap((one) => one.y), bottom, top);
  const svg = make("svg", { viewBox: "0 0 550 280", role: "img", "aria-label": `${up} against ${across}` });
  const text = (words, attributes) => svg.append(make("text", { "text-anchor": "middle", ...attributes }, words));
  const path = (d, stroke) => svg.append(make("path", { d, stroke, fill: "none", "stroke-width": 1.4, "stroke-linecap": "round" }));
  for (const tick of x.ticks) {
    path(`M${x.place(tick)} ${top}V${bottom}`, "#e4e8ed");
    text(short(tick, 10), { x: x.place(tick), y: bottom + 16 });
  }
  for (const tick of y.ticks) {
    path(`M${left} ${y.place(tick)}H${right}`, "#e4e8ed");
    text(short(tick, 10), { x: left - 6, y: y.place(tick) + 4, "text-anchor": "end" });
  }
  text(across, { x: (left + right) / 2, y: bottom + 36 });
  text(up, { x: left, y: 14, "text-anchor": "start", "font-weight": "bold" });
  const legend = make("div", { class: "note", style: "text-align: center" });
  series.forEach((one, n) => {
    const isThere = (i) => Number.isFinite(one.x[i] + one.y[i]);
    const places = one.x.map((value, i) => [x.place(value).toFixed(1), y.place(one.y[i]).toFixed(1)]);
    path(places.map((place, i) => (isThere(i) ? `${isThere(i - 1) ? "L" : "M"}${place}` : "")).join(""), colours[n]);
    if (places.length <= 20) {
      places.forEach(([cx, cy], i) => isThere(i) && svg.append(make("circle", { cx, cy, r: 2.5, fill: colours[n] })));
    }
    const last = `${one.name}${one.showsLast ? `: ${short(one.y.at(-1), 6)}` : ""}`;
    legend.append(make("span", { style: `color: ${colours[n]}; margin: 0 .7em` }, last));
  });
  return make("div", {}, svg, legend);
}

// It starts at the last position. `show(i)` returns a caption.
function slider(count, show) {
  const input = make("input", { type: "range", min: 0, max: count - 1, value: count - 1, "aria-label": "time" });
  const caption = make("span");
  input.oninput = () => (caption.textContent = show(Number(input.value)));
  input.oninput();
  return make("div", { class: "slider" }, count > 1 ? input : "", caption);
}

function framesOf(frames) {
  const image = make("img");
  return [image, slider(frames.length, (i) => ([image.alt, image.src] = frames[i])[0])];
}

// A flow that starts at full speed hits a body so hard that all later forces would look like 0.
function withoutJolt(rows) {
  const size = (row) => Math.hypot(row.force_x, row.force_y, row.force_z ?? 0);
  const later = rows.filter((row) => row.time > 0.05 * rows.at(-1).time);
  return later.length > 2 && later.every((row) => size(rows[0]) > 10 * size(row)) ? later : rows;
}

function plotsOf(kind, table) {
  const columns = table.header.match(/"[^"]*"|[^,]+/g).map((name) => name.replaceAll('"', ""));
  const rowOf = (line) => Object.fromEntries(line.split(",").map((cell, i) => [columns[i], Number(cell)]));
  const steps = table.steps.map((lines) => lines.map(rowOf));
  const axes = ["x", "y", "z"].filter((axis) => columns.includes(axis));
  const values = columns.filter((name) => !["step", "time", "id", "species", "r", ...axes].includes(name));
  const byStem = (across, rows, xOf, showsLast) =>
    [...new Set(values.map(stemOf))].map((stem) => {
      const series = (name) => ({ name, x: rows.map(xOf), y: rows.map((row) => row[name]), showsLast });
      return plot(withUnit(across), withUnit(stem), values.filter((name) => stemOf(name) === stem).map(series));
    });
  const plots = make("div", { class: "plots" });
  if (steps.length === 0) return [plots];

  if (kind === "line" || kind === "rdf") {
    const show = (i) => {
      const rows = steps[i];
      const way = (axis) => Math.abs(rows.at(-1)[axis] - rows[0][axis]);
      const across = kind === "rdf" ? "r" : axes.reduce((a, b) => (way(b) > way(a) ? b : a));
      plots.replaceChildren(...byStem(across, rows, (row) => row[across], false));
      return `${withUnit("time")}: ${short(rows[0].time, 6)}`;
    };
    return [plots, slider(steps.length, show)];
  }
  if (kind === "points" || kind === "track") {
    const isTrack = kind === "track";
    const followed = steps[0].slice(0, colours.length).map((first, n) => ({
      name: isTrack ? `id ${first.id}` : `(${axes.map((axis) => short(first[axis])).join(", ")})`,
      rows: steps.map((rows) => (isTrack ? rows.find((row) => row.id === first.id && row.species === first.species) : rows[n]) ?? {}),
    }));
    for (const name of isTrack ? [...axes, ...values] : values) {
      const series = ({ name: label, rows }) => ({ name: label, x: rows.map((row) => row.time), y: rows.map((row) => row[name]) });
      plots.append(plot(withUnit("time"), withUnit(name), followed.map(series)));
    }
    return [plots];
  }
  const rows = kind === "force" ? withoutJolt(steps.flat()) : steps.flat();
  plots.append(...byStem("time", rows, (row) => row.time, true));
  return [plots];
}

function addOutput({ name, kind, frames, table }) {
  if (frames.length > 0) return addSection(name, kind, ...framesOf(frames));
  if (!table) return addSection(name, kind, make("p", { class: "note" }, `Its files are in ${name}/.`));
  const note = table.stride > 1 ? `${kind}, one in ${table.stride} of its steps` : kind;
  addSection(name, note, ...plotsOf(kind, table));
}

function addTimes() {
  const total = data.seconds.reduce((sum, [, seconds]) => sum + seconds, 0);
  const bar = (seconds) => make("div", { class: "bar", style: `width: ${(300 * seconds) / total}px` });
  addSection("Where the time went", "", pairs(data.seconds.map(([label, seconds]) => [label, `${short(seconds, 3)} s`, bar(seconds)])));
}

const { summary } = data;
const state = summary.steady === undefined ? "" : summary.steady ? ", steady" : ", not steady yet";
document.title = data.title;
document.body.append(
  make("h1", {}, data.title),
  make("p", { class: summary.status }, `${summary.status} at step ${summary.steps} (${data.moment})${state}`),
  summary.error ? make("p", { class: "failed" }, summary.error) : "",
);
if (data.scene) addSection("Bodies", "as the grid sees them", make("img", { src: data.scene, alt: "the bodies" }));
data.outputs.forEach(addOutput);
addSection("What was run", "", pairs([
  ...data.facts,
  ["rate", `${short(summary.rate)} million updates/s on ${summary.ranks} rank(s) of ${summary.threads} thread(s)`],
  ["state hash", summary.state_hash],
  ["meanfree", summary.version],
]));
addTimes();
addSection("The case", "", make("pre", {}, data.case));
