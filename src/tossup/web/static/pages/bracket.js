import { post } from "../api.js";
import { $, fill, h, table } from "../dom.js";
import { drive } from "../form.js";
import { percent, signed } from "../words.js";

const CONTENDERS = 16;
const unplayed = new Map();
let tab = 0;

/** The address holds choices as "slot:team,slot:team". */
const choices = (text) =>
  new Map(
    text
      ?.split(",")
      .map((each) => each.split(":"))
      .map(([slot, team]) => [slot, Number(team)]),
  );

function draw({ games, teams, rounds }, won) {
  const bySlot = new Map(games.map((game) => [game.slot, game]));
  const under = (slot) =>
    bySlot.has(slot)
      ? [bySlot.get(slot).upper, bySlot.get(slot).lower].flatMap(under)
      : teams.filter((team) => team.slot === slot);
  const prize = (game) => rounds[rounds.indexOf(game.round) + 1];
  const path = (team) => games.filter((game) => under(game.slot).includes(team)).map((game) => game.slot);

  function choose(team, slot) {
    const [ours, next] = [path(team), new Map(won)];
    const taken = next.get(slot) === team.team_id;
    for (const each of ours.slice(0, ours.indexOf(slot) + 1)) next.set(each, team.team_id);
    if (taken) next.delete(slot);
    // Nobody keeps a win that follows a game which they have no longer won.
    for (const other of teams) {
      let alive = true;
      for (const each of path(other)) {
        alive &&= next.get(each) === other.team_id;
        if (!alive && next.get(each) === other.team_id) next.delete(each);
      }
    }
    change((asked) => ({ ...asked, won: [...next].map((pair) => pair.join(":")).join(",") }));
  }

  function entrant(game, feeder) {
    const there = (team) => (bySlot.has(feeder) ? team[game.round] : 1);
    const team = under(feeder).reduce((a, b) => (there(b) > there(a) ? b : a));
    const [chance, chosen] = [team[prize(game)], won.get(game.slot) === team.team_id];
    const kind = won.has(game.slot) && !chosen ? "beaten" : there(team) < 1 - 1e-9 ? "likely" : "";
    const options = {
      "aria-pressed": chosen,
      title: team.team,
      style: { "--chance": `${100 * chance}%` },
      onclick: () => choose(team, game.slot),
    };
    return h(`button.${kind}`, options, h("small", team.seed), h("span", team.team), percent(chance));
  }

  function branch(slot, depth = Infinity) {
    const game = bySlot.get(slot);
    const feeders = depth ? [game.upper, game.lower].filter((each) => bySlot.has(each)) : [];
    return h(
      "div.branch",
      feeders.length > 0 &&
        h(
          "div.feeders",
          feeders.map((each) => branch(each, depth - 1)),
        ),
      h("div.game", { "data-slot": slot }, entrant(game, game.upper), entrant(game, game.lower)),
    );
  }

  const regions = teams.length > 32 ? games.filter((game) => game.round === "round_of_8") : [];
  const top = (game) => under(game.slot).reduce((a, b) => (b.seed < a.seed ? b : a));
  const tabs = [
    ...regions.map((game) => [`${top(game).team}'s quarter`, () => branch(game.slot)]),
    ["Last eight", () => branch(games.at(-1).slot, regions.length ? 2 : Infinity)],
  ];
  const button = ([label], at) =>
    h(
      "button",
      { "aria-pressed": at === tab, onclick: () => ((tab = at), draw({ games, teams, rounds }, won)) },
      label,
    );
  const scrolled = $("#tree .scroll")?.scrollLeft ?? 0;
  fill(
    "tree",
    regions.length > 0 && h("div.chips", tabs.map(button)),
    h("div.scroll", (tabs[tab] ?? tabs[0])[1]()),
  );
  $("#tree .scroll").scrollLeft = scrolled;
}

function contenders({ teams }, before) {
  const move = (team) =>
    100 * (team.champion - before.teams.find((each) => each.team_id === team.team_id).champion);
  return table(
    [
      ["Team", (team) => [h("small", `${team.seed} `), team.team], "text"],
      ["Final", (team) => percent(team.round_of_2)],
      ["Title", (team) => h("b", `${(100 * team.champion).toFixed(1)}%`)],
      [
        "Change",
        (team) =>
          Math.abs(move(team)) >= 0.05 && h(`span.tint.${move(team) > 0 ? "a" : "b"}`, signed(move(team))),
      ],
    ],
    teams.filter((team) => team.champion > 0).slice(0, CONTENDERS),
  );
}

$("[name=tournament]").addEventListener("input", () => ($("[name=won]").value = ""));
const change = drive({
  async ask({ tournament, won }) {
    const [gender, season] = tournament.split("-");
    const ask = (results) => post("basketball/bracket", { gender, season: Number(season), results });
    if (!unplayed.has(tournament)) unplayed.set(tournament, await ask([]));
    return ask([...choices(won)].map(([slot, winner]) => ({ slot, winner })));
  },
  show(bracket, { tournament, won }) {
    draw(bracket, choices(won));
    fill("odds", contenders(bracket, unplayed.get(tournament)));
  },
});
$("#clear").onclick = () => change(({ tournament }) => ({ tournament }));
