// Names are saved as they are typed, so that a reload or a closed tab loses none.

import { post } from "../../../web/static/api.js";
import { h } from "../../../web/static/dom.js";
import { order } from "../../../web/static/orders.js";

const PAUSE_MS = 600;
let timer = 0;
let saveOnLeaving = () => {};

/** @type {(label: string, value: string, path: string, bodyOf: (typed: string) => object) => Child} */
export function nameField(label, value, path, bodyOf) {
  /** @param {{ target: HTMLInputElement }} event */
  function onchange({ target }) {
    clearTimeout(timer);
    saveOnLeaving = () => {};
    if (target.value.trim()) order(path, bodyOf(target.value));
  }
  /** @param {{ target: HTMLInputElement }} event */
  function oninput({ target }) {
    clearTimeout(timer);
    timer = setTimeout(() => target.dispatchEvent(new Event("change")), PAUSE_MS);
    saveOnLeaving = () => target.value.trim() && post(path, bodyOf(target.value), { keepalive: true });
  }
  return h("input", { value, maxlength: 80, "aria-label": label, onchange, oninput });
}

addEventListener("pagehide", () => saveOnLeaving());
