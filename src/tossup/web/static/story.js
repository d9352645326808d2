// A scored match's win curve, par and scorecard.
import { CHANCES, legend, lineChart } from "./chart.js";
import { $, fill, h, table } from "./dom.js";
import { percent } from "./words.js";

function curve({ curve, innings, match }) {
  const [first, second] = innings.map((each) => each.balls + each.balls_left);
  const [end, over] = [first + (second ?? first), match.format === "hundred" ? 5 : 6];
  const step = over * (first > 25 * over ? 10 : first > 8 * over ? 5 : 1);
  const ticks = (from, balls) =>
    Array.from({ length: Math.floor(balls / step) }, (_, n) => [
      from + (n + 1) * step,
      String(((n + 1) * step) / over),
    ]);
  const points = curve.map(({ innings, balls, overs, score, ball, win_batting_first: win }) => ({
    x: balls + (innings - 1) * first,
    y: win,
    dot: ball?.includes("W") && "var(--ink)",
    tip: `${match.teams[innings - 1]} ${score} after ${overs}\n${match.teams[+(win < 0.5)]} ${percent(Math.max(win, 1 - win))}`,
  }));
  const sides = match.teams.map((name, at) => ({ name: `${name} ahead`, colour: `var(--${"ab"[at]})` }));
  return [
    lineChart({
      label: `The win chance of ${match.teams[0]} after each ball`,
      series: [{ points, colour: sides[0].colour, below: sides[1].colour }],
      x: { range: [0, end], ticks: [...ticks(0, first), ...ticks(first, end - first)] },
      y: { ...CHANCES, ticks: CHANCES.ticks.map(([at]) => [at, `${100 * Math.max(at, 1 - at)}%`]) },
      guides: [[first, 0, first, 1]],
      height: 200,
    }),
    legend([...sides, { name: "Wicket", colour: "var(--ink)" }]),
  ];
}

function par({ par_estimate: { score }, innings }) {
  const { team, runs } = innings[1];
  const gap =
    runs === score ? "level with it" : `${Math.abs(runs - score)} ${runs > score ? "ahead" : "behind"}`;
  return [
    h("p.lead", h("b", `Estimated par ${score}. `), `${team} are ${gap}.`),
    h(
      "p.note",
      "From the Duckworth-Lewis Standard Edition. This is not the official par: officials use the later DLS method.",
    ),
  ];
}

const card = ({ team, runs, wickets, overs, extras, batting, bowling, super_over }) => [
  h("h3", `${super_over ? "Super over: " : ""}${team} ${runs}/${wickets} (${overs} ov, extras ${extras})`),
  h(
    "div.pair",
    table(
      [
        ["Batter", (each) => [each.name, " ", h("small", each.how_out ?? "not out")], "text"],
        ["R", (each) => h("b", each.runs)],
        ...[
          ["B", "balls"],
          ["4s", "fours"],
          ["6s", "sixes"],
        ].map(([heading, name]) => [heading, (each) => each[name]]),
      ],
      batting,
    ),
    table(
      [
        ["Bowler", (each) => each.name, "text"],
        ["O", (each) => each.overs],
        ["R", (each) => each.runs],
        ["W", (each) => h("b", each.wickets)],
      ],
      bowling,
    ),
  ),
];

export function showStory(match) {
  const begun = match.innings.filter((each) => each.batting.length);
  fill("curve", begun.length > 0 && curve(match));
  fill("par", match.par_estimate && par(match));
  fill("scorecard", begun.map(card));
  if (match.newcomers.length) {
    $("#provenance").append(` New to the ratings, and so taken as ordinary: ${match.newcomers.join(", ")}.`);
  }
}
