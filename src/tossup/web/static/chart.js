// A line chart that is drawn at the width it is given, so that its text stays legible on a phone.
import { h, put, svg } from "./dom.js";

export const COLOURS = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#6a51a3",
  "#56b4e9",
  "#8c6d31",
];
export const GREY = "#7d8ca1";
const MARGIN = { left: 38, right: 10, top: 8, bottom: 22 };
let made = 0;

/** An axis with round ticks that covers `values`. */
export function axis(values, label = String, most = 6) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const rough = (high - low || 1) / most;
  const step = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(rough))).find((n) => n >= rough);
  const first = Math.ceil(low / step);
  const ticks = Array.from(
    { length: Math.floor(high / step) - first + 1 },
    (_, n) => +((first + n) * step).toFixed(6),
  );
  return { range: [low, high > low ? high : low + 1], ticks: ticks.map((at) => [at, label(at)]) };
}

export const CHANCES = { range: [0, 1], ticks: [0, 0.25, 0.5, 0.75, 1].map((at) => [at, `${100 * at}%`]) };

/**
 * A series is {name, colour, points}, and a point {x, y, tip, dot}. One with `below` is shaded from the
 * middle of the axis, and takes that colour under it. `guides` are dashed lines [x1, y1, x2, y2].
 */
export function lineChart({ label, height = 220, ...plot }) {
  const frame = h("div.chart", { role: "img", "aria-label": label, style: { height: `${height}px` } });
  const watch = new ResizeObserver(() =>
    frame.isConnected ? put(frame, draw(plot, frame.clientWidth, height)) : watch.disconnect(),
  );
  watch.observe(frame);
  const named = plot.series.filter((each) => each.name);
  return [frame, named.length > 0 && legend(named)];
}

export const legend = (series) =>
  h(
    "div.legend",
    series.map(({ name, colour }) => h("span", { style: { "--side": colour } }, name)),
  );

function draw({ x, y, series, guides = [] }, width, height) {
  const scale =
    ({ range: [low, high] }, from, to) =>
    (value) =>
      from + ((value - low) / (high - low)) * (to - from);
  const [left, right, bottom] = [MARGIN.left, width - MARGIN.right, height - MARGIN.bottom];
  const [across, up] = [scale(x, left, right), scale(y, bottom, MARGIN.top)];
  const ring = svg("circle", {
    r: 5,
    fill: "none",
    stroke: "#16202e",
    "stroke-width": 2,
    visibility: "hidden",
  });
  const tip = h("div.tip", { hidden: "" });
  const points = series.flatMap((each) => each.points).filter((each) => each.tip);

  function point(event) {
    const box = picture.getBoundingClientRect();
    const gap = (p) =>
      4 * Math.abs(across(p.x) - event.clientX + box.left) + Math.abs(up(p.y) - event.clientY + box.top);
    const near =
      event.type !== "pointerleave" && points.length && points.reduce((a, b) => (gap(b) <= gap(a) ? b : a));
    tip.hidden = !near;
    ring.setAttribute("visibility", near ? "visible" : "hidden");
    if (!near) return;
    ring.setAttribute("transform", `translate(${across(near.x)} ${up(near.y)})`);
    tip.textContent = near.tip;
    tip.style.left = `${Math.max(0, Math.min(across(near.x) - tip.offsetWidth / 2, width - tip.offsetWidth))}px`;
    tip.style.top = `${up(near.y) - tip.offsetHeight - 10}px`;
  }

  const picture = svg(
    "svg",
    { width, height, onpointermove: point, onpointerdown: point, onpointerleave: point },
    y.ticks.map(([at, text]) => [
      svg("line.grid", { x1: left, x2: right, y1: up(at), y2: up(at) }),
      svg("text", { x: left - 6, y: up(at) + 4, "text-anchor": "end" }, text),
    ]),
    x.ticks.map(([at, text]) => svg("text", { x: across(at), y: height - 4, "text-anchor": "middle" }, text)),
    guides.map(([x1, y1, x2, y2]) =>
      svg("line.guide", { x1: across(x1), y1: up(y1), x2: across(x2), y2: up(y2) }),
    ),
    series.map((each) => line(each, across, up, up((y.range[0] + y.range[1]) / 2))),
    ring,
  );
  return [picture, tip];
}

function line({ points, colour, below }, across, up, middle) {
  if (!points.length) return [];
  const [id, d] = [`shade-${++made}`, `M${points.map((p) => `${across(p.x)},${up(p.y)}`).join("L")}`];
  const paint = below ? `url(#${id})` : colour;
  const span = { id, gradientUnits: "userSpaceOnUse", x1: 0, x2: 0, y1: middle - 1, y2: middle + 1 };
  return [
    below &&
      svg(
        "linearGradient",
        span,
        [colour, below].map((each) => svg("stop", { offset: 0.5, "stop-color": each })),
      ),
    below && svg("path", { d: `${d}V${middle}H${across(points[0].x)}Z`, fill: paint, opacity: 0.14 }),
    svg("path", { d, fill: "none", stroke: paint, "stroke-width": 2.25, "stroke-linejoin": "round" }),
    points
      .filter((p) => p.dot)
      .map((p) =>
        svg("circle", {
          cx: across(p.x),
          cy: up(p.y),
          r: 4.5,
          fill: p.dot,
          stroke: "#fff",
          "stroke-width": 1.5,
        }),
      ),
  ];
}
