// The scoreboard. The side that bats first is always "a", in blue.
import { $, h, put } from "./dom.js";
import { count, joined, percent, setting } from "./words.js";

/** `first` and `second` are {name, side}, and `win` is the first's chance. */
export function odds(first, second, win) {
  const label = (team, chance) => h(`p.${team.side}`, h("b", percent(chance)), h("span", team.name));
  const bar = h(`i.${first.side}`, { style: { width: $(".odds i")?.style.width ?? "50%" } });
  requestAnimationFrame(() => requestAnimationFrame(() => (bar.style.width = `${100 * win}%`)));
  return h("div.odds", label(first, win), label(second, 1 - win), h("div.track", bar, h(`i.${second.side}`)));
}

/** The batting and the bowling side of a forecast. */
export function sides({ situation }) {
  const [ours, theirs] = situation.innings === 1 ? "ab" : "ba";
  return [
    { name: situation.batting ?? "Batting side", side: ours },
    { name: situation.bowling ?? "Bowling side", side: theirs },
  ];
}

const line = (team, score, overs, headline, detail) =>
  h(
    "div.line",
    h("div", h(`p.team.${team.side}`, team.name), h("p.score", score, " ", h("small", `${overs} ov`))),
    h("p.state", h("b", headline), h("span", detail)),
  );

const chase = (needed, balls) => `Need ${needed} off ${count(balls, "ball")}`;
const projected = ({ total }) => `Projected ${total.p50}`;

export function showSituation(forecast) {
  const [now, [batting, bowling]] = [forecast.situation, sides(forecast)];
  const result = forecast.win === 0.5 ? "Match tied" : `${(forecast.win ? batting : bowling).name} won`;
  const state = now.target
    ? [
        forecast.decided ? result : chase(now.needed, now.balls_left),
        `Target ${now.target} in ${now.max_overs} overs`,
      ]
    : [projected(forecast), `${forecast.even_score} would make it even`];
  put(
    $("#board"),
    h("p.where", setting(now)),
    line(batting, now.score, now.overs, ...state),
    odds(batting, bowling, forecast.win),
  );
}

export function showMatch(match) {
  const { forecast, innings } = match;
  const teams = match.match.teams.map((name, at) => ({ name, side: "ab"[at] }));
  const [now, before] = [innings.at(-1), innings.at(-1).target && innings.at(-2)];
  const target = match.awaiting_target
    ? "Estimated target"
    : match.revised_target && !now.super_over
      ? "Revised target"
      : "Target";
  const headline =
    match.result ??
    (match.awaiting_target ? "Awaiting the target" : null) ??
    (now.target
      ? chase(now.target - now.runs, now.balls_left)
      : forecast
        ? projected(forecast)
        : "Super over");
  const detail = before
    ? joined(`${before.team} ${before.runs}/${before.wickets}`, !match.finished && `${target} ${now.target}`)
    : forecast && `${forecast.even_score} would make it even`;
  const kind = (ball) => (ball.includes("W") ? "out" : /(^|\+)[46]$/.test(ball) ? "boundary" : "");
  const over = (balls) =>
    h(
      "div.over",
      balls.map((ball) => h(`span.${kind(ball)}`, ball === "0" ? "•" : ball)),
    );
  put(
    $("#board"),
    h("p.where", joined(now.super_over && "Super over", setting(match.match))),
    line(
      teams.find((each) => each.name === now.team),
      `${now.runs}/${now.wickets}`,
      `${now.overs}/${now.max_overs}`,
      headline,
      detail,
    ),
    forecast && odds(...teams, innings.length === 1 ? forecast.win : 1 - forecast.win),
    h(
      "div.balls",
      match.crease.free_hit && !match.finished && h("span.flag", "Free hit"),
      now.recent.map(over),
    ),
  );
}
