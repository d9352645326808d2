import { post } from "../api.js";
import { showSituation, sides } from "../board.js";
import { CHANCES, GREY, axis, lineChart } from "../chart.js";
import { $, fill, h } from "../dom.js";
import { drive } from "../form.js";
import { showForecast } from "../panels.js";
import { percent } from "../words.js";

const EXAMPLE = {
  score: "128/3",
  overs: "15",
  target: "178",
  batting: "India",
  bowling: "Australia",
  venue: "Eden Gardens",
};

/** The same situation with up to 30 runs fewer or more, and with one more wicket down. */
async function nearby(asked, { situation, decided }) {
  if (decided) return [];
  const [runs, wickets] = situation.score.split("/").map(Number);
  const most = Math.min(runs + 30, (situation.target ?? 1000) - 1);
  const scores = Array.from({ length: 61 }, (_, n) => runs - 30 + n).filter(
    (each) => each >= 0 && each <= most,
  );
  const rows = (down, more) =>
    post("cricket/live", {
      ...asked,
      ...more,
      brief: true,
      situations: scores.map((each) => ({ score: `${each}/${down}` })),
    });
  // Whoever is next in takes the striker's place.
  const [next, ...rest] = situation.to_bat.map((name) => situation.typed_as[name]);
  const fallen = { striker: next ?? null, to_bat: rest.join(",") || null };
  return Promise.all([rows(wickets), ...(wickets < 9 ? [rows(wickets + 1, fallen)] : [])]);
}

function ladder(forecast, curves) {
  const [batting] = sides(forecast);
  const series = curves.map((rows, extra) => {
    const colour = extra ? GREY : `var(--${batting.side})`;
    const point = ({ score, win }) => ({
      x: parseInt(score),
      y: win,
      tip: `${score}: ${percent(win)}`,
      dot: score === forecast.situation.score && colour,
    });
    return { name: `${rows[0].score.split("/")[1]} down`, colour, points: rows.map(point) };
  });
  const label = `The win chance of ${batting.name}, by runs after ${forecast.situation.overs} overs.`;
  return [
    h("p.note", label),
    lineChart({ label, height: 190, series, x: axis(series[0].points.map((p) => p.x)), y: CHANCES }),
  ];
}

const change = drive({
  example: EXAMPLE,
  async ask(asked) {
    const forecast = await post("cricket/live", { ...asked, explain: true, next_bowlers: true });
    return [forecast, await nearby(asked, forecast)];
  },
  show([forecast, curves]) {
    showSituation(forecast);
    showForecast(forecast, forecast.next_bowlers);
    fill("ladder", curves.length > 0 && ladder(forecast, curves));
    $("#ladder").classList.toggle("wide", forecast.next_bowlers.length > 0);
  },
});

$("#clear").onclick = () =>
  change(({ score, overs, target, format, gender, max_overs }) => ({
    score,
    overs,
    target,
    format,
    gender,
    max_overs,
  }));
