import { get, write } from "../api.js";
import { completeNames } from "../complete.js";
import { $, fill, h, say } from "../dom.js";
import { values } from "../form.js";
import { day, joined, setting } from "../words.js";

const form = $("#form");
const reporting = (work) => (event) => work(event).catch((error) => say(error.message));
completeNames(form);

form.onsubmit = reporting(async (event) => {
  event.preventDefault();
  const { toss, ...setup } = values(form);
  for (const name of ["batting_eleven", "bowling_eleven"]) setup[name] = setup[name]?.replaceAll("\n", ",");
  const toss_winner = toss && (setup[toss] ?? (toss === "batting" ? "Team A" : "Team B"));
  location.href = `/score/${(await write("cricket/scored", { ...setup, toss_winner })).id}`;
});

$("#fill").onclick = reporting(async () => {
  const { gender = "men", ...setup } = values(form);
  const rated = ["batting", "bowling"].filter((side) => setup[side] && !setup[side].startsWith("+"));
  say(rated.length ? null : "Name the teams first.");
  for (const side of rated) {
    form.elements[`${side}_eleven`].value = (await get("cricket/eleven", { team: setup[side], gender })).join(
      ", ",
    );
  }
});

const entry = ({ id, match, innings, result }) =>
  h(
    "a",
    { href: `/score/${id}` },
    h("b", match.teams.join(" v ")),
    joined(
      ...innings.slice(0, 2).map((each) => `${each.runs}/${each.wickets} (${each.overs})`),
      result ?? "In play",
    ),
    h("small", joined(day(match.date), setting(match))),
  );

const matches = await get("cricket/scored");
fill(
  "matches",
  matches.length
    ? h("div.list", matches.map(entry))
    : h(
        "p.note",
        "None yet. A match is saved after every ball, and can be followed from any browser or embedded in a site.",
      ),
);
