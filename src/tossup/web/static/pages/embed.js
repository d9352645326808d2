import { follow } from "../api.js";
import { showMatch } from "../board.js";
import { $ } from "../dom.js";

document.body.classList.toggle("overlay", new URLSearchParams(location.search).has("overlay"));
follow($("#board").dataset.id, showMatch);
