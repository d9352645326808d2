// The scorer's dialogs: how each is filled in when it opens, and the entry that it makes.
import { completeNames } from "./complete.js";
import { $, $$, h, put, say } from "./dom.js";
import { values } from "./form.js";

const offer = (select, names) =>
  put(
    select,
    names.map((name) => new Option(name)),
  );
const batters = ({ crease }) => [crease.striker, crease.non_striker].filter(Boolean);

function whole(text) {
  if (text !== undefined && !/^\d+$/.test(text)) throw new Error(`"${text}" is not a number of runs.`);
  return text && Number(text);
}

const FORMS = {
  ball: {
    open(fields, match, wicket) {
      offer(fields.player_out, batters(match));
      fields.wicket.value = wicket ?? "";
    },
    entry({ wicket, player_out, delivery, ends_over, runs = "0", kind }) {
      const scored =
        delivery === "wides"
          ? { wides: 1 + whole(runs) }
          : { [kind]: whole(runs), no_balls: delivery ? 1 : 0 };
      return {
        type: "ball",
        ...scored,
        ...(wicket && { wicket, player_out }),
        ends_over: ends_over && ends_over === "true",
      };
    },
  },
  player: {
    open(fields, match, role) {
      const batting = match.innings.at(-1).team;
      const partner = match.crease[role === "striker" ? "non_striker" : "striker"];
      const named = match.can_bat.filter((name) => !name.startsWith(`${batting} no. `));
      const names = role === "bowler" ? match.can_bowl : [partner, ...named].filter(Boolean);
      fields.role.value = role;
      fields.team.value = match.match.teams.find((team) => (team === batting) !== (role === "bowler"));
      const choose = (name) =>
        h(
          "button",
          { type: "button", onclick: () => submit(name) },
          name,
          name === partner && " (swap ends)",
        );
      const submit = (name) => {
        fields.namedItem("name").value = name;
        fields.role.form.requestSubmit();
      };
      put($(".chips", fields.role.form), names.map(choose));
    },
    entry({ role, name }) {
      if (!name) throw new Error("Choose a player, or type a name.");
      return { type: "players", [role]: name };
    },
  },
  rain: {
    open(fields, match) {
      const now = match.innings.at(-1);
      fields.overs.placeholder = now.max_overs;
      fields.target.closest("label").hidden = !now.target;
    },
    entry: ({ overs, target }) => ({ type: "rain", overs, target: whole(target) }),
  },
  substitute: {
    open: (fields, match) => offer(fields.team, match.match.teams),
    entry({ team, reason, incoming, outgoing }) {
      if (!incoming || !outgoing) throw new Error("Name who goes off and who comes on.");
      return { type: "substitute", team, reason, incoming, outgoing };
    },
  },
  retire: {
    open: (fields, match) => offer(fields.player, batters(match)),
    entry: ({ player, out }) => ({ type: "retire", player, out: Boolean(out) }),
  },
  penalty: {
    open: (fields, match) => offer(fields.team, match.match.teams),
    entry: ({ team, runs }) => ({ type: "penalty", team, runs: whole(runs) }),
  },
  end: { open() {}, entry: ({ type }) => ({ type }) },
  embed: {
    open(fields, match) {
      const address = `${location.origin}/embed/${match.id}`;
      $("iframe", fields.frame.form).src = address;
      fields.frame.value = `<iframe src="${address}" title="Live score" width="480" height="190" style="border:0"></iframe>`;
      fields.overlay.value = `${address}?overlay`;
    },
  },
};

/** Wire up the dialogs, and give the function that opens one. */
export function dialogs(current, enter) {
  for (const [name, { entry }] of Object.entries(FORMS)) {
    const dialog = $(`#${name}-dialog`);
    const form = $("form", dialog);
    let saving = false;
    completeNames(form);
    $$("[data-close]", form).forEach((each) => (each.onclick = () => dialog.close()));
    form.onsubmit = async (event) => {
      event.preventDefault();
      if (saving || !entry) return;
      saving = true;
      try {
        await enter(entry(values(form)));
        dialog.close();
      } catch (error) {
        say(error.message, $(".error", form));
      }
      saving = false;
    };
  }
  return function open(name, detail) {
    if (name === "wicket") return open("ball", "caught");
    const form = $(`#${name}-dialog form`);
    form.reset();
    say(null, $(".error", form));
    if (form.elements.gender) form.elements.gender.value = current().match.gender;
    FORMS[name].open(form.elements, current(), detail);
    form.parentElement.showModal();
  };
}
