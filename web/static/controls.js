// The controls that the pages are made of.

import { h } from "./dom.js";
import { locale, t } from "./words.js";

/** @type {(title: string, ...content: Child[]) => Child} */
export const card = (title, ...content) => h("section.card", h("h3", title), content);
/** @param {Child[]} text */
export const note = (...text) => h("p.quiet.small", text);
/** @param {Child[]} buttons */
export const actions = (...buttons) => h(".actions", buttons);
/** @type {(label: string, href: string) => Child} */
export const download = (label, href) => h("a.button", { href, download: true }, label);

/**
 * `name` is what a screen reader says, where the label alone does not tell one button from the next.
 * @type {(label: Child, onclick: Act, options?: { style?: string, name?: string }) => Child}
 */
export function button(label, onclick, { style, name } = {}) {
  return h("button", { type: "button", onclick, class: style, "aria-label": name }, label);
}

/**
 * One of several: `options` are pairs of a value and its label.
 * @type {<T>(name: string, options: (readonly [T, string])[], chosen: T, choose: (value: T) => unknown,
 *   style?: string) => Child}
 */
export function choice(name, options, chosen, choose, style = "choice") {
  const buttons = options.map(([value, label]) =>
    h("button", { "aria-pressed": String(value === chosen), onclick: () => choose(value) }, label)
  );
  return h("", { class: style, role: "group", "aria-label": name }, buttons);
}

/**
 * @type {(name: string, yes: string, no: string, chosen: boolean, choose: (yes: boolean) => unknown) =>
 *   Child}
 */
export function either(name, yes, no, chosen, choose) {
  return choice(name, [[true, yes], [false, no]], chosen, choose);
}

/**
 * No `accept`: a phone greys out every file whose extension it does not know.
 * @type {(label: string, take: (...files: File[]) => unknown, options?: { multiple?: boolean }) => Child}
 */
export function upload(label, take, { multiple = false } = {}) {
  /** @param {{ target: HTMLInputElement }} event */
  function onchange({ target }) {
    const files = [...(target.files ?? [])];
    target.value = ""; // So that the same file can be chosen again.
    if (files.length) take(...files);
  }
  return h("label.button", label, h("input", { type: "file", multiple, onchange }));
}

/** Pairs of a name and a value. A value in an array is one to worry about. @param {Child[][]} pairs */
export function facts(...pairs) {
  return h("dl.facts",
    pairs.map(([name, value]) =>
      h("", h("dt", name), h("dd", { class: Array.isArray(value) && "bad" }, value))
    ));
}

/** @param {number | null} unixS */
export function date(unixS) {
  if (unixS == null) return t("Date unknown");
  return new Date(unixS * 1000).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}
