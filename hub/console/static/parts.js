// What several of the console's sections are made of.

import { post } from "../../../web/static/api.js";
import { ask } from "../../../web/static/dialog.js";
import { h } from "../../../web/static/dom.js";
import { t } from "../../../web/static/words.js";

/**
 * Ask, give the order, then say `done`.
 * @type {(question: string, detail: string, verb: string, path: string, body: object,
 *   options?: { done?: string, harmless?: boolean }) => void}
 */
export function confirmOrder(question, detail, verb, path, body, { done, harmless } = {}) {
  ask(question, detail, verb, () => post(path, body).then(() => done), { harmless });
}

/** A download whose name and content have dates and times as they are here. @param {string} path */
export function dated(path) {
  const here = {
    zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    utc_offset_min: `${-new Date().getTimezoneOffset()}`,
  };
  return `${path}?dated&${new URLSearchParams(here)}`;
}

/** @param {{ undrawable: string }} named */
export function boxesWarning({ undrawable }) {
  return undrawable
    && h("p.bad.small",
      t("A unit cannot draw these characters, and shows a box for each: {undrawable}", { undrawable }));
}
