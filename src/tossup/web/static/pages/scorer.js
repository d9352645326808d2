import { follow, get, write } from "../api.js";
import { showMatch } from "../board.js";
import { $, $$, h, put, say } from "../dom.js";
import { dialogs } from "../entries.js";
import { showForecast } from "../panels.js";
import { showStory } from "../story.js";

const id = $("#match").dataset.id;
let match;
let queue = Promise.resolve();
let refusal;

/**
 * Quick presses wait their turn. Each names the revision that it follows, so none is ever counted twice.
 * When one is refused, so are those that wait behind it, or the match would go on with a ball missing.
 */
function send(action, body) {
  const known = refusal;
  const sent = queue.then(async () => {
    if (refusal !== known) throw refusal;
    try {
      show(await write(`cricket/scored/${id}/${action}`, { ...body, revision: match.revision }));
      say(null);
    } catch (error) {
      if (error.status === 409) show(await get(`cricket/scored/${id}`).catch(() => match));
      throw (refusal = error);
    }
  });
  queue = sent.catch(() => {});
  return sent;
}

const enter = (event) => send("events", { events: [event] });
const press = (event) => enter(event).catch((error) => say(error.message));
const openNow = dialogs(() => match, enter);
const open = (...which) => queue.then(() => openNow(...which));

function crease() {
  const now = match.innings.at(-1);
  const row = (role, label, card, figures) => {
    const name = match.crease[role];
    const today = card.find((each) => each.name === name);
    const options = { "data-role": role, title: "Change", onclick: () => open("player", role) };
    return h("button", options, h("small", label), h("b", name ?? "Choose…"), today && figures(today));
  };
  const batted = ({ runs, balls }) => `${runs} (${balls})`;
  return [
    row("striker", "Striker", now.batting, batted),
    row("non_striker", "Non-striker", now.batting, batted),
    row("bowler", "Bowler", now.bowling, ({ wickets, runs, overs }) => `${wickets}-${runs} (${overs})`),
  ];
}

/** What has to be settled before the next ball, if anything. */
function needed() {
  const ask = (text, ...buttons) => [h("p", text), h("div.chips", buttons)];
  const button = (label, onclick) => h("button", { onclick }, label);
  if (match.tied)
    return ask(
      "The scores are level.",
      button("Start a super over", () => press({ type: "super_over" })),
    );
  if (match.finished) return null;
  if (match.awaiting_target) {
    const text = `Rain has changed the target. The Standard Edition's estimate is ${match.par_estimate.target}; only the officials' figure counts.`;
    return ask(
      text,
      button("Enter the official target", () => open("rain")),
    );
  }
  const empty = ["striker", "non_striker"].find((role) => !match.crease[role]);
  if (empty)
    return ask(
      "A batter is needed.",
      button("Choose", () => open("player", empty)),
      button("Nobody can bat", () => press({ type: "close" })),
    );
  if (match.crease.bowler) return null;
  const names = match.next_bowlers.length
    ? match.next_bowlers.map((each) => each.bowler)
    : match.can_bowl.toReversed();
  return ask(
    "Who bowls this over?",
    names.slice(0, 5).map((bowler) => button(bowler, () => press({ type: "players", bowler }))),
    button("Someone else…", () => open("player", "bowler")),
  );
}

function show(latest) {
  if (match && latest.revision <= match.revision) return;
  match = latest;
  document.title = `${match.match.teams.join(" v ")} · tossup`;
  const question = needed();
  showMatch(match);
  showForecast(match.forecast, match.next_bowlers);
  showStory(match);
  put($("#crease"), !match.finished && crease());
  put($("#prompt"), question);
  $("#prompt").hidden = !question;
  for (const each of $$("[data-ball], [data-live]")) each.disabled = match.finished || Boolean(question);
  for (const each of $$("[data-playing]")) each.disabled = match.finished;
  $("#pad").inert = false;
  $("#undo").disabled = !match.entries;
}

for (const each of $$("[data-ball]"))
  each.onclick = () => press({ type: "ball", ...JSON.parse(each.dataset.ball) });
for (const each of $$("[data-open]")) each.onclick = () => open(each.dataset.open);
$("#undo").onclick = () => send("undo").catch((error) => say(error.message));
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || !match || $("dialog[open]")) return;
  const key = $$("[data-key]").find((each) => each.dataset.key === event.key);
  if (key) event.preventDefault();
  key?.click();
});
follow(id, show);
