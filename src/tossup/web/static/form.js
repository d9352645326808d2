// A form whose values live in the address, so that a link or a reload brings the same page back.
import { completeNames } from "./complete.js";
import { $, $$, say } from "./dom.js";

export const values = (form) =>
  Object.fromEntries(
    [...new FormData(form)].map(([name, value]) => [name, value.trim()]).filter(([, value]) => value),
  );

export function setValues(form, given) {
  for (const field of $$("[name]", form)) {
    field.value = given[field.name] ?? (field.options ? field.options[0].value : "");
    // An address may spell a choice as the command line would, and the server is then the judge of it.
    if (field.options && field.selectedIndex < 0)
      field.add(new Option(given[field.name], given[field.name], false, true));
  }
}

/** `ask(values)` fetches and `show(answer, values)` draws. Gives a function that sets values and asks again. */
export function drive({ example = {}, ask, show }) {
  const form = $("#form");
  let turn = 0;
  let timer;

  async function refresh() {
    clearTimeout(timer);
    const [mine, asked] = [++turn, values(form)];
    history.replaceState(null, "", `?${new URLSearchParams(asked)}`);
    document.body.classList.add("stale");
    try {
      const answer = await ask(asked);
      if (mine !== turn) return;
      say(null);
      show(answer, asked);
      document.body.classList.remove("stale");
    } catch (error) {
      if (mine === turn) say(error.message);
    }
  }

  const address = Object.fromEntries(new URLSearchParams(location.search));
  setValues(form, Object.keys(address).some((name) => form.elements[name]) ? address : example);
  completeNames(form);
  if (matchMedia("(min-width: 761px)").matches) $$("[data-roomy]").forEach((each) => (each.open = true));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("change", (event) => event.target.name && refresh());
  form.addEventListener("input", (event) => {
    // Half a name is not yet a question.
    if (event.target.dataset.complete || !event.target.name) return;
    clearTimeout(timer);
    timer = setTimeout(refresh, 300);
  });
  $("#share")?.addEventListener("click", share);
  refresh();
  return (changes) => {
    setValues(form, changes(values(form)));
    return refresh();
  };
}

async function share({ target }) {
  // Browsers keep the clipboard from pages that are neither local nor encrypted.
  if (!navigator.clipboard) return prompt("The link to this page", location.href);
  await navigator.clipboard.writeText(location.href);
  target.textContent = "Copied";
  setTimeout(() => (target.textContent = "Copy link"), 1500);
}
