// Line plots of the last few minutes, in SVG.

const SECONDS = 300;
const BOX = { left: 52, right: 435, top: 10, bottom: 130 };
const COLOURS = ["#3b82f6", "#ea7317", "#16a085", "#b455d6", "#d64570", "#8a9a1b"];

export const colour = (index) => COLOURS[index % COLOURS.length];
export const number = (value) =>
  value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 1 : 0 });

function shape(name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return element;
}

/** Fills a figure from a Map of names to values, one a second and newest last. A line passes over nulls. */
export function plot(figure, series) {
  const peak = Math.max(1, ...[...series.values()].flat());
  const decade = 10 ** Math.floor(Math.log10(peak));
  const top = [1, 2, 5, 10].map((step) => step * decade).find((value) => value >= peak);
  const x = (age) => BOX.right - (age * (BOX.right - BOX.left)) / SECONDS;
  const y = (value) => BOX.bottom - (value * (BOX.bottom - BOX.top)) / top;
  const grid = [0, top / 2, top].flatMap((value) => [
    shape("line", { x1: BOX.left, x2: BOX.right, y1: y(value), y2: y(value) }),
    shape("text", { x: BOX.left - 6, y: y(value) }, number(value)),
  ]);
  const times = [4, 2, 0].map((minutes) =>
    shape(
      "text",
      { x: x(60 * minutes), y: BOX.bottom + 13 },
      minutes ? `${minutes} min ago` : "now",
    ),
  );
  const lines = [...series.values()].flatMap((values, index) => {
    const known = values
      .map((value, i) => ({ age: values.length - 1 - i, value }))
      .filter(({ value }) => value !== null);
    if (!known.length) return [];
    const points = known.map(({ age, value }) => `${x(age)},${y(value)}`).join(" ");
    const { age, value } = known.at(-1);
    return [
      shape("polyline", { points, stroke: colour(index) }),
      shape("circle", { cx: x(age), cy: y(value), r: 3, fill: colour(index) }),
    ];
  });
  figure.querySelector("svg").replaceChildren(...grid, ...times, ...lines);
  const legend = [...series].map(([name, values], index) => {
    const entry = document.createElement("span");
    const now = values.findLast((value) => value !== null) ?? null;
    entry.textContent = now === null ? name : `${name}: ${number(now)}`;
    entry.style.color = colour(index);
    return entry;
  });
  figure.querySelector(".legend").replaceChildren(...legend);
}
