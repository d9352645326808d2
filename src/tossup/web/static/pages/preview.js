import { post } from "../api.js";
import { odds } from "../board.js";
import { $, fill, h, put } from "../dom.js";
import { drive } from "../form.js";
import { chances, range, reasons } from "../panels.js";
import { percent, provenance, setting } from "../words.js";

function margins({ classes, small, tie }, a, b) {
  const rows = [
    [`${a.name}, big`, classes.A_big, "a"],
    [`${a.name}, close`, classes.A_small, "a"],
    [`${b.name}, close`, classes.B_small, "b"],
    [`${b.name}, big`, classes.B_big, "b"],
  ];
  return [
    chances(rows, Math.max(...Object.values(classes))),
    h(
      "p.note",
      `Close is by at most ${small.runs} runs or ${small.wickets} wickets. A tie (${percent(tie)}) is left out.`,
    ),
  ];
}

function toss({ toss: { win_after, better, batting_edge, batting_rate } }, a, b) {
  const rows = Object.entries(win_after).map(([outcome, win]) => [
    `${(outcome[0] === "A" ? a : b).name} ${outcome.endsWith("bats") ? "bat" : "field"}`,
    win,
    "a",
  ]);
  const edge = Math.abs(100 * batting_edge).toFixed(1);
  return [
    chances(rows),
    h(
      "p.note",
      `The win chance of ${a.name} after each choice. It is better to ${better}, by ${edge} points; captains bat ${percent(batting_rate)} of the time.`,
    ),
  ];
}

drive({
  example: { team_a: "India", team_b: "Australia", venue: "Wankhede Stadium" },
  ask({ toss, ...asked }) {
    if (!asked.team_a || !asked.team_b) throw new Error("Name both teams.");
    const [winner, toss_decision] = toss?.split("-") ?? [];
    for (const name of ["eleven_a", "eleven_b"]) asked[name] = asked[name]?.replaceAll("\n", ",");
    return post("cricket/match", {
      ...asked,
      toss_winner: asked[`team_${winner}`],
      toss_decision,
      explain: true,
    });
  },
  show(forecast) {
    const { match, totals } = forecast;
    const [a, b] = ["a", "b"].map((side) => ({ name: match[`team_${side}`], side }));
    const [low, high] = [
      Math.min(totals.A.p10, totals.B.p10) - 10,
      Math.max(totals.A.p90, totals.B.p90) + 10,
    ];
    put(
      $("#board"),
      h("p.where", setting(match)),
      h("p.versus", a.name, h("small", " v "), b.name),
      odds(a, b, forecast.win),
    );
    fill("margins", margins(forecast, a, b));
    fill("toss", toss(forecast, a, b));
    fill(
      "totals",
      [a, b].map(({ name, side }) =>
        h("div", h("h3", name), range(totals[side.toUpperCase()], side, low, high)),
      ),
    );
    fill("reasons", reasons(forecast.explanation, a, b));
    $("#provenance").textContent = provenance(forecast);
  },
});
