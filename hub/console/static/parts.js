// What several of the console's sections are made of.

import { post } from "./api.js";
import { ask } from "./dialog.js";
import { h } from "./dom.js";
import { t } from "./words.js";

/** Ask, give the order, then say `done`. */
export function confirmOrder(question, detail, verb, path, body, { done = "", harmless = false } = {}) {
  ask(question, detail, verb, () => post(path, body).then(() => done), { harmless });
}

/** A download whose name has the date and time, as they are here. */
export const dated = (path) => `${path}?dated&utc_offset_min=${-new Date().getTimezoneOffset()}`;

export function boxesWarning({ undrawable }) {
  return undrawable && h("p.bad.small", null, t("A unit cannot draw these characters, and shows a box for each: {undrawable}", { undrawable }));
}
