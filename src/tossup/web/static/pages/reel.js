import { get, post } from "../api.js";
import { $, h, put, say } from "../dom.js";
import { drive } from "../form.js";
import { FORMATS, day, joined } from "../words.js";

let shown;

/** `source` is {match} or {match_id}. */
async function play(source) {
  shown = source;
  const ask = (kind) => post("cricket/reel", { ...source, kind });
  const save = (kind) => async () => {
    const file = await ask(kind).catch((error) => say(error.message));
    if (file) h("a", { href: URL.createObjectURL(file), download: `reel.${kind}` }).click();
  };
  put($("#reel"));
  $("#wait").hidden = false;
  try {
    const srcdoc = await (await ask("html")).text();
    if (shown !== source) return;
    put(
      $("#reel"),
      h("iframe.reel", { title: "The match reel", sandbox: "allow-scripts", srcdoc }),
      h(
        "div.chips",
        h("button", { onclick: save("html") }, "Save as a page"),
        h("button", { onclick: save("png") }, "Save as a picture"),
      ),
    );
    $("#reel").scrollIntoView({ block: "start" });
  } catch (error) {
    say(error.message);
  }
  $("#wait").hidden = true;
}

function entry(id, teams, ...about) {
  const onclick = (event) => {
    event.preventDefault();
    change((asked) => ({ ...asked, id }));
  };
  return h(
    "a",
    { href: `?${new URLSearchParams({ id })}`, onclick },
    h("b", teams.join(" v ")),
    h("small", joined(...about)),
  );
}

const change = drive({
  ask: ({ q = "" }) => Promise.all([get("cricket/stored", { q }), q ? [] : get("cricket/scored")]),
  show([stored, scored], { q, id }) {
    const found = [
      ...scored.map(({ id, match }) => entry(id, match.teams, day(match.date), "Scored here")),
      ...stored.map((each) =>
        entry(
          each.match_id,
          [each.batting_first, each.batting_second],
          day(each.date),
          each.gender === "women" && "Women",
          FORMATS[each.format],
          each.event,
        ),
      ),
    ];
    const none = q
      ? "No stored match has all those words."
      : "No matches are stored. Open a file, or fetch Cricsheet's with: tossup cricket update";
    put($("#found"), found.length ? found : h("p.note", none));
    if (id && id !== shown?.match_id) play({ match_id: id });
  },
});

$("#file").onchange = async ({ target }) => {
  const [file] = target.files;
  if (!file) return;
  await change(({ q }) => ({ q }));
  try {
    play({ match: JSON.parse(await file.text()) });
  } catch {
    say(`${file.name} is not whole, valid JSON. Give one match file from Cricsheet, not its zip.`);
  }
};
