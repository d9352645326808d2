// Name completion for fields marked data-complete. In a list of names, the last is completed.
import { get } from "./api.js";
import { $$, h, put } from "./dom.js";

let made = 0;

export const completeNames = (form) => $$("[data-complete]", form).forEach(attach);

function attach(input) {
  const list = h("ul.options", { role: "listbox", id: `options-${++made}`, hidden: "" });
  let [names, at, turn] = [[], -1, 0];
  input.after(list);
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
  input.setAttribute("aria-controls", list.id);

  const start = () => ("many" in input.dataset ? input.value.lastIndexOf(",") + 1 : 0);

  function show(found, selected = -1) {
    [names, at] = [found, selected];
    const option = ({ name, note }, place) =>
      h(
        "li",
        {
          role: "option",
          id: `${list.id}-${place}`,
          "aria-selected": place === at,
          onclick: (event) => choose(event, name),
        },
        name,
        h("small", note),
      );
    put(list, names.map(option));
    list.hidden = !names.length;
    list.classList.toggle("leftward", input.getBoundingClientRect().left > innerWidth - 320);
    input.ariaExpanded = String(!list.hidden);
    input.setAttribute("aria-activedescendant", at < 0 ? "" : `${list.id}-${at}`);
  }

  function close() {
    turn++;
    show([]);
  }

  function choose(event, name) {
    event.preventDefault();
    input.value = `${input.value.slice(0, start())} ${name}`.trim();
    close();
    input.dispatchEvent(new Event("change", { bubbles: true }));
  }

  input.addEventListener("input", async () => {
    const [mine, q, fields] = [++turn, input.value.slice(start()).trim(), input.form.elements];
    if (!q || /^\+|=/.test(q)) return close();
    const among = { gender: fields.gender?.value || "men", team: fields[input.dataset.team]?.value ?? "" };
    const found = await get("cricket/names", { kind: input.dataset.complete, q, ...among }).catch(() => []);
    if (mine === turn) show(found);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter") return at < 0 ? close() : choose(event, names[at].name);
    if (list.hidden || !(step || event.key === "Escape")) return;
    event.preventDefault();
    if (step) show(names, at < 0 && step < 0 ? names.length - 1 : (at + step + names.length) % names.length);
    else close();
  });
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault());
}
