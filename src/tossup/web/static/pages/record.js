import { get } from "../api.js";
import { CHANCES, COLOURS, GREY, axis, lineChart } from "../chart.js";
import { $, fill, h, put, table } from "../dom.js";
import { drive } from "../form.js";
import { count, day, percent, signed } from "../words.js";

const record = await get("cricket/record");
const NAMES = {
  engine: "tossup",
  "engine:score-only": "tossup, from the score alone",
  [record.baseline]: "Boosted trees, with no ratings",
  "duckworth-lewis": "Duckworth-Lewis: score plus par to come",
  "duckworth-lewis:pro-rata": "Duckworth-Lewis: pro rata",
};
const name = (model) => NAMES[model] ?? model;
const DRAWN = [
  [record.baseline, GREY],
  ["engine", COLOURS[0]],
];

function tiles({ scores }) {
  const [win, total] = [scores.win, scores.first_total].map((rows) =>
    rows.find((row) => row.model === "engine"),
  );
  const tile = (figure, text) => h("div.card", h("p.figure", figure), h("p.note", text));
  return [
    tile(
      percent(win.accuracy),
      `of ${count(win.rows, "ball")} had the winner as favourite, in ${win.matches} matches`,
    ),
    tile(
      `${(100 * win.calibration_error).toFixed(1)} pts`,
      "the mean gap between the chance given and how often it came true",
    ),
    tile(`${total.absolute_error.toFixed(1)} runs`, "the mean error of the projected first-innings total"),
    tile(percent(total.coverage), "of first-innings totals fell in the range meant to hold 80%"),
  ];
}

function calibration({ reliability }) {
  const series = DRAWN.map(([model, colour]) => ({
    name: name(model),
    colour,
    points: reliability
      .filter((row) => row.model === model)
      .map(({ forecast: x, observed: y }) => ({
        x,
        y,
        dot: model === "engine" && colour,
        tip: `Forecast ${percent(x)}, won ${percent(y)}`,
      })),
  }));
  return lineChart({
    label: "How often sides won, by the chance given",
    height: 320,
    series,
    x: CHANCES,
    y: CHANCES,
    guides: [[0, 0, 1, 1]],
  });
}

function byStage({ stages: { first_innings_over: first, chase_over: chase } }) {
  const overs = Math.max(...first.map((row) => Number(row.level)));
  const along = (rows, model, from, innings) =>
    rows
      .filter((row) => row.model === model)
      .map(({ level, log_loss: y }) => ({
        x: from + Number(level),
        y,
        tip: `${innings}, over ${level}: ${y.toFixed(3)}`,
      }));
  const series = DRAWN.map(([model, colour]) => ({
    name: name(model),
    colour,
    points: [...along(first, model, 0, "First innings"), ...along(chase, model, overs, "Chase")].sort(
      (a, b) => a.x - b.x,
    ),
  }));
  const y = axis([0, 0.7, ...series.flatMap((each) => each.points.map((p) => p.y))]);
  const x = {
    range: [1, 2 * overs],
    ticks: [
      [overs / 2, "First innings"],
      [1.5 * overs, "Chase"],
    ],
  };
  return lineChart({
    label: "Log loss by over",
    height: 320,
    series,
    x,
    y,
    guides: [[overs + 0.5, 0, overs + 0.5, y.range[1]]],
  });
}

function comparison([task, rows]) {
  const [score, heading, digits] =
    "log_loss" in rows[0] ? ["log_loss", "Log loss", 3] : ["absolute_error", "Mean error, runs", 1];
  const span = (row, field, write) =>
    field in row && [
      h("b", write(row[field])),
      `${field}_low` in row &&
        h("small.interval", `${write(row[`${field}_low`])} to ${write(row[`${field}_high`])}`),
    ];
  const columns = [
    [
      h("h3", record.tasks[task]),
      (row) => h("span", { title: record.models[row.model] }, name(row.model)),
      "text",
    ],
    [heading, (row) => span(row, score, (value) => value.toFixed(digits))],
    ["Gain on the trees", (row) => span(row, "gain", (value) => `${signed(100 * value)}%`)],
  ];
  return table(
    columns,
    rows.toSorted((a, b) => a[score] - b[score]),
  );
}

const bySides = ({ sides }) =>
  table(
    [
      ["Sides", (row) => (row.level === "club" ? "Clubs and franchises" : "Countries"), "text"],
      ["Matches", (row) => row.matches],
      ["Favourite won", (row) => percent(row.accuracy)],
      ["Log loss", (row) => h("b", row.log_loss.toFixed(3))],
    ],
    sides,
  );

$("#about").textContent =
  `These are not the built-in model's own results, since it has learnt from all these matches. They are those of the same engine trained to ${day(record.trained_until)}, ` +
  `forecasting before every ball from ${day(record.period.first)} to ${day(record.period.last)}. Its ratings saw only earlier days.`;
put(
  $("[name=group]"),
  Object.entries(record.groups).map(([group, { title }]) => new Option(title, group)),
);
drive({
  ask: ({ group }) =>
    record.groups[group] ??
    Promise.reject(new Error(`There is no record of "${group}". Choose from the list.`)),
  show(group) {
    put($("#tiles"), tiles(group));
    fill("calibration", calibration(group));
    fill("sides", group.sides.length > 1 && bySides(group));
    fill("stages", byStage(group));
    fill(
      "scores",
      h(
        "div.pair",
        Object.entries(group.scores)
          .filter(([, rows]) => rows.length)
          .map(comparison),
      ),
    );
  },
});
