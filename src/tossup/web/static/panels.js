// The cards that a typed situation and a scored match share.
import { sides } from "./board.js";
import { $, fill, h, table } from "./dom.js";
import { percent, provenance, signed } from "./words.js";

const BALLS = {
  dot: "Dot",
  1: "One",
  2: "Two",
  3: "Three",
  4: "Four",
  6: "Six",
  wide: "Wide",
  wicket: "Wicket",
};
const share = (value) => `${100 * value}%`;

export const meter = (value, side = "") => h(`div.meter.${side}`, h("i", { style: { width: share(value) } }));

/** A bar from the middle, for a value from -1 to 1. */
export const swing = (value, side) =>
  h(
    `div.meter.centred.${side}`,
    h("i", { style: { left: share(0.5 + Math.min(value, 0) / 2), width: share(Math.abs(value) / 2) } }),
  );

/** Each row is [label, chance, side]. */
export const chances = (rows, full = 1) =>
  h(
    "div.rows",
    rows.map(([label, chance, side]) => [
      h("span", label),
      meter(chance / full, side),
      h("b", percent(chance)),
    ]),
  );

export function range(
  { p10, p50, p90 },
  side,
  low = p10 - 0.25 * (p90 - p10) - 1,
  high = p90 + 0.25 * (p90 - p10) + 1,
) {
  const place = (runs) => ({ left: share((runs - low) / (high - low)) });
  return h(
    `div.range.${side}`,
    h("i", { style: { ...place(p10), width: share((p90 - p10) / (high - low)) } }),
    h("b", { style: place(p50) }, p50),
    p90 > p10 && [p10, p90].map((runs) => h("span", { style: place(runs) }, runs)),
  );
}

export function reasons({ factors, labels, sentence }, ours, theirs) {
  const longest = Math.max(0.05, ...Object.values(factors).map(Math.abs));
  const row = ([name, label]) => [
    h("span", label),
    swing(factors[name] / longest, (factors[name] < 0 ? theirs : ours).side),
    h("b", signed(100 * factors[name])),
  ];
  const ends = h(
    "div.ends",
    [theirs, ours].map((team) => h(`span.${team.side}`, team.name)),
  );
  return [h("p.lead", sentence), h("div.rows", h("span"), ends, h("span"), Object.entries(labels).map(row))];
}

function whatIfs({ win, win_after, next_ball }, batting, bowling) {
  const tile = (ball) => {
    const move = win_after[ball] - win;
    return h(
      "div",
      h("strong", BALLS[ball]),
      h("b", percent(win_after[ball])),
      h(`span.tint.${(move < 0 ? bowling : batting).side}`, signed(100 * move)),
      h("small", `${percent(next_ball[ball])} likely`),
    );
  };
  return [
    h("p.note", `The win chance of ${batting.name} after each kind of ball.`),
    h("div.what-ifs", ["dot", "1", "2", "3", "4", "6", "wide", "wicket"].map(tile)),
  ];
}

const projection = ({ total, wickets, passing }, { side }) => [
  range(total, side),
  h(
    "p.note",
    `Four times in five the total is from ${total.p10} to ${total.p90}, with about ${Math.round(wickets.mean)} down.`,
  ),
  chances(Object.entries(passing).map(([runs, chance]) => [`${Math.floor(runs) + 1} or more`, chance, side])),
];

const bowlers = (choices, bowling) =>
  table(
    [
      ["Bowler", (each) => each.bowler, "text"],
      ["Left", (each) => each.overs_left],
      ["Runs", (each) => each.runs.toFixed(1)],
      ["Wicket", (each) => percent(each.wicket)],
      ["Win", (each) => h(`b.tint.${bowling.side}`, `${(100 * each.win).toFixed(1)}%`)],
    ],
    choices,
  );

export function showForecast(forecast, choices = []) {
  const open = forecast && !forecast.decided;
  const [batting, bowling] = open ? sides(forecast) : [];
  fill("reasons", open && reasons(forecast.explanation, batting, bowling));
  fill("what-ifs", open && whatIfs(forecast, batting, bowling));
  fill("projection", open && projection(forecast, batting));
  fill("bowlers", open && choices.length > 0 && bowlers(choices, bowling));
  $("#provenance").textContent = forecast ? provenance(forecast) : "";
}
