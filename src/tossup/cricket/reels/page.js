const all = (selector) => [...document.querySelectorAll(selector)];
const moments = JSON.parse(document.getElementById("moments").textContent);
const slider = document.getElementById("slider");
const play = document.getElementById("play");
const fields = all("[data-field]");
const last = moments.length - 1;
let timer = null;

function show(number) {
  slider.value = number;
  const { at, text } = moments[number];
  fields.forEach((field, place) => (field.textContent = text[place]));
  slider.setAttribute("aria-valuetext", text.at(-2));
  for (const cursor of all(".cursor")) {
    cursor.style.left = `${100 * at}%`;
    cursor.hidden = number === last;
  }
}

function pause() {
  clearInterval(timer);
  timer = null;
  play.textContent = "Play";
}

function seek(number) {
  pause();
  show(number);
}

function step() {
  show(slider.valueAsNumber + 1);
  if (slider.valueAsNumber === last) pause();
}

play.addEventListener("click", () => {
  if (timer) return pause();
  if (slider.valueAsNumber === last) show(0);
  play.textContent = "Pause";
  timer = setInterval(step, 120);
});
slider.addEventListener("input", () => seek(slider.valueAsNumber));

for (const plot of all(".plot")) {
  const point = (event) => {
    if (timer && event.type === "pointermove") return;
    const { left, width } = plot.getBoundingClientRect();
    const distances = moments.map(({ at }) => Math.abs(at - (event.clientX - left) / width));
    seek(distances.indexOf(Math.min(...distances)));
  };
  plot.addEventListener("pointerdown", point);
  plot.addEventListener("pointermove", point);
}

for (const button of all("[data-moment]")) {
  button.addEventListener("click", () => seek(moments.findIndex(({ id }) => id === button.dataset.moment)));
}
