// What several of the console's sections are made of.

import { post } from "./api.js";
import { ask } from "./dialog.js";
import { h } from "./dom.js";
import { t } from "./words.js";

/** Ask, give the order, then say `done`. */
export function confirmOrder(question, detail, verb, path, body, { done = "", harmless = false } = {}) {
  ask(question, detail, verb, () => post(path, body).then(() => done), { harmless });
}

/** A download whose name and content have dates and times as they are here. */
export function dated(path) {
  const here = { zone: Intl.DateTimeFormat().resolvedOptions().timeZone, utc_offset_min: -new Date().getTimezoneOffset() };
  return `${path}?dated&${new URLSearchParams(here)}`;
}

export function boxesWarning({ undrawable }) {
  return undrawable && h("p.bad.small", null, t("A unit cannot draw these characters, and shows a box for each: {undrawable}", { undrawable }));
}
