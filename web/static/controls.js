// The controls that the console and the studio are made of.

import { h } from "./dom.js";
import { locale, t } from "./words.js";

export const card = (title, ...content) => h("section.card", null, h("h3", null, title), content);
export const note = (...text) => h("p.quiet.small", null, text);
export const actions = (...buttons) => h(".actions", null, buttons);
export const download = (label, href) => h("a.button", { href, download: true }, label);

/** `name` is what a screen reader says, where the label alone does not tell one button from the next. */
export function button(label, onclick, { style = false, name = null } = {}) {
  return h("button", { type: "button", onclick, class: style, "aria-label": name }, label);
}

/** One of several: `options` are pairs of a value and its label. */
export function choice(name, options, chosen, choose) {
  const option = ([value, label]) =>
    h("button", { type: "button", "aria-pressed": String(value === chosen), onclick: () => choose(value) }, label);
  return h(".choice", { role: "group", "aria-label": name }, options.map(option));
}

/** No `accept`: a phone greys out every file whose extension it does not know. With `multiple`, `take` gets a list. */
export function upload(label, take, { multiple = false } = {}) {
  function onchange({ target }) {
    const files = [...target.files];
    target.value = ""; // So that the same file can be chosen again.
    if (files.length) take(multiple ? files : files[0]);
  }
  return h("label.button", null, label, h("input", { type: "file", multiple, onchange }));
}

/** Pairs of a name and a value. A value in an array is one to worry about. */
export function facts(...pairs) {
  const fact = ([name, value]) => h("", null, h("dt", null, name), h("dd", { class: Array.isArray(value) && "bad" }, value));
  return h("dl.facts", null, pairs.map(fact));
}

export function date(unixS) {
  if (unixS == null) return t("Date unknown");
  return new Date(unixS * 1000).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}
