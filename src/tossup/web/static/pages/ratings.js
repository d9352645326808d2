import { get } from "../api.js";
import { COLOURS, axis, lineChart } from "../chart.js";
import { fill, h, table } from "../dom.js";
import { drive } from "../form.js";
import { swing } from "../panels.js";
import { day, setting, signed } from "../words.js";

const PAGE = 30;
const UNITS = {
  teams: "runs a match over the average team",
  batters: "runs per 100 balls over the average, less the cost of extra wickets",
  bowlers: "runs saved per 100 balls, plus the worth of extra wickets",
  grounds: "runs per 100 balls that the ground is worth to batters",
};
const key = (row) => row.id ?? row.name;
const year = (date) => 1970 + Date.parse(date) / (365.25 * 864e5);
let [question, answer, shown] = [null, null, PAGE];

function history(past, chosen) {
  const series = chosen.map((each, at) => {
    const rows = past.filter((row) => key(row) === each);
    const point = ({ name, ratings_date, rating, sd, rank }, n) => ({
      x: year(ratings_date),
      y: rating,
      dot: n === rows.length - 1 && COLOURS[at],
      tip: `${name}, ${day(ratings_date)}\n${signed(rating)} ± ${sd.toFixed(1)}, ranked ${rank}`,
    });
    return { name: rows[0]?.name, colour: COLOURS[at], points: rows.map(point) };
  });
  const points = series.flatMap((each) => each.points);
  if (!points.length) return h("p.note", "Nothing is chosen.");
  const [x, y] = [
    axis(
      points.map((p) => p.x),
      (at) => (at % 1 ? "" : String(at)),
    ),
    axis(points.flatMap((p) => [p.y - 1, p.y + 1])),
  ];
  return lineChart({ label: "Ratings over the years", height: 260, series, x, y });
}

function ranking(rows, kind, chosen) {
  const rating = kind === "teams" ? "margin" : "worth";
  const longest = Math.max(...rows.map((row) => Math.abs(row[rating])));
  const toggle = (each) =>
    chosen.includes(each) ? chosen.filter((one) => one !== each) : [...chosen, each].slice(-COLOURS.length);
  const pick = (row) => {
    const colour = COLOURS[chosen.indexOf(key(row))];
    const onclick = () => change((asked) => ({ ...asked, show: toggle(key(row)).join("|") || "|" }));
    return h(
      "button.pick",
      { onclick, "aria-pressed": Boolean(colour), style: colour ? { "--side": colour } : {} },
      row.name,
    );
  };
  const more = { runs_scored: "Scoring", runs_conceded: "Conceding", runs: "Runs", wickets: "Wickets" };
  const columns = [
    ["#", (row) => row.rank, "text"],
    ["Name", pick, "text"],
    rows[0].team && ["Team", (row) => row.team, "text.roomy"],
    ["Rating", (row) => [h("b", signed(row[rating])), h("small", ` ± ${row[`${rating}_sd`].toFixed(1)}`)]],
    ["", (row) => swing(row[rating] / longest, row[rating] < 0 ? "b" : "a"), "roomy"],
    ...Object.entries(more).map(
      ([name, label]) => name in rows[0] && [`${label} per 100 balls`, (row) => signed(row[name]), "roomy"],
    ),
    ["Matches", (row) => row.matches],
  ];
  const onclick = () => change((asked) => ((shown = Infinity), asked));
  return [
    h(
      "p.note",
      `${setting(rows[0])}, to ${day(rows[0].ratings_date)}. A rating is ${UNITS[kind]}; ± is one standard deviation.`,
    ),
    table(columns.filter(Boolean), rows.slice(0, shown)),
    rows.length > shown && h("button", { onclick }, `Show all ${rows.length}`),
  ];
}

const change = drive({
  async ask({ show, ...asked }) {
    if (JSON.stringify(asked) !== question) {
      const { date, ...always } = asked;
      const fetched = await Promise.all([
        get("cricket/ratings", asked),
        get("cricket/ratings/history", always),
      ]);
      [question, answer, shown] = [JSON.stringify(asked), fetched, PAGE];
    }
    return answer;
  },
  show([rows, past], { table = "teams", show }) {
    const listed = (show?.split("|") ?? []).filter((each) => rows.some((row) => key(row) === each));
    const chosen = listed.length || show === "|" ? listed : rows.slice(0, 4).map(key);
    fill("history", history(past, chosen));
    fill("table", ranking(rows, table, chosen));
  },
});
