// Elements are only ever built from text nodes, so a name from a file or an address stays text.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

const present = (children) => children.flat(Infinity).filter((each) => each || each === 0);

function build(element, classes, parts) {
  const options = parts[0]?.constructor === Object ? parts.shift() : {};
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(options)) {
    if (name === "style") Object.entries(value).forEach((pair) => element.style.setProperty(...pair));
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...present(parts));
  return element;
}

/** h("p.note.wide", {attributes}, ...children), where the attributes are optional. */
export function h(name, ...parts) {
  const [tag, ...classes] = name.split(".");
  return build(document.createElement(tag), classes, parts);
}

export function svg(name, ...parts) {
  const [tag, ...classes] = name.split(".");
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, parts);
}

export const put = (element, ...children) => element.replaceChildren(...present(children));

/** Fill a card, which is hidden while it has nothing to show. */
export function fill(id, ...children) {
  $(`#${id}`).hidden = !present(children).length;
  put($(`#${id} .content`), children);
}

export function say(message, element = $("#error")) {
  element.textContent = message ?? "";
  element.hidden = !message;
}

/** `columns` are [heading, cell(row), classes]. */
export function table(columns, rows) {
  const cells = (tag, content) =>
    h(
      "tr",
      columns.map((each) => h(`${tag}.${each[2] ?? ""}`, content(each))),
    );
  const body = rows.map((row) => cells("td", ([, cell]) => cell(row)));
  return h(
    "div.scroll",
    h(
      "table",
      h(
        "thead",
        cells("th", ([heading]) => heading),
      ),
      h("tbody", body),
    ),
  );
}
