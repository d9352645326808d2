import { h } from "./dom.js";

const TOKEN = "tossup-token";

async function call(path, options) {
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("The server is not answering. Check that tossup serve is running, and try again.");
  });
  if (response.ok)
    return response.headers.get("Content-Type").includes("json") ? response.json() : response.blob();
  const { detail } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(detail ?? `The server failed (${response.status}).`), {
    status: response.status,
  });
}

export const get = (path, query = {}) => call(`${path}?${new URLSearchParams(query)}`);

/** `body` is data, or JSON that is already text. */
export const post = (path, body, headers = {}) =>
  call(path, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...headers },
    body: typeof body === "string" ? body : JSON.stringify(body),
  });

/** A post that changes a match. If the server wants its token, ask for it and keep it for this tab. */
export async function write(path, body) {
  for (let asked = false; ; asked = true) {
    const token = sessionStorage.getItem(TOKEN);
    try {
      return await post(path, body, token ? { Authorization: `Bearer ${token}` } : {});
    } catch (error) {
      const typed = error.status === 401 && (await askForToken(asked));
      if (!typed) throw error;
      sessionStorage.setItem(TOKEN, typed);
    }
  }
}

function askForToken(again) {
  const input = h("input", { type: "password", name: "token", required: "", pattern: "[ -~]+" });
  const form = h(
    "form",
    { method: "dialog" },
    h("h2", "Scoring here needs a token"),
    again && h("p.error", "That was not the token."),
    h("label.field", h("span", "The token that the server was given, or printed when it started"), input),
    h("button.primary", { value: "given" }, "Continue"),
  );
  const dialog = document.body.appendChild(h("dialog", form));
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      resolve(dialog.returnValue && input.value.trim());
      dialog.remove();
    }),
  );
}

/** Call `show` with a scored match whenever it changes. An unchanged one costs the server a 304. */
export async function follow(id, show) {
  for (let revision; ; await new Promise((resolve) => setTimeout(resolve, 1000))) {
    const match = await get(`cricket/scored/${id}`).catch(() => null);
    document.body.classList.toggle("offline", !match);
    if (match && match.revision !== revision) show(match);
    revision = match?.revision ?? revision;
  }
}
