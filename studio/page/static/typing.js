// Names are saved as they are typed, so that a reload or a closed tab loses none.

import { order } from "./api.js";
import { h } from "./dom.js";

const PAUSE_MS = 600;
let timer;

/** `request` makes of the text the path and the body that save it. */
export function nameField(label, value, request) {
  function onchange({ target, isLeaving }) {
    clearTimeout(timer);
    if (!target.value.trim() || (isLeaving && target.value === target.defaultValue)) return;
    const [path, body] = request(target.value);
    if (isLeaving) fetch(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), keepalive: true });
    else order(path, body);
  }
  function oninput({ target }) {
    clearTimeout(timer);
    timer = setTimeout(() => target.onchange({ target }), PAUSE_MS);
  }
  return h("input.typed", { value, maxlength: 80, "aria-label": label, onchange, oninput });
}

addEventListener("pagehide", () => {
  const target = document.activeElement;
  if (target?.matches(".typed")) target.onchange({ target, isLeaving: true });
});
