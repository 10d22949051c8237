// The page's language. `scripts/translate` collects the texts given to `t` and `tn`, so write them out in the call.

import { getPatiently } from "./api.js";
import { h } from "./dom.js";
import { inBrowser } from "./storage.js";

const CHOSEN = "gaze-language";

const chosen = new URLSearchParams(location.search).get("language") ?? inBrowser.get(CHOSEN) ?? "";
const wishes = new URLSearchParams({ chosen, browser: navigator.languages.join() });
/** @type {{ language: string, forms: number[] } & Record<"texts" | "pictures" | "offered", object>} */
const words = await getPatiently(`/words.json?${wishes}`);
const [texts, pictures] = [words.texts, words.pictures].map((table) => new Map(Object.entries(table)));

export const { language } = words;
document.documentElement.lang = language;

/** For dates and numbers: the language, as the browser's own region writes it. */
export const locale = navigator.languages.find((tag) => tag.split("-")[0] === language) ?? language;

/** @type {(text: string, values: object) => string} */
const fill = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => Reflect.get(values, name));

/** `values` are for the braces in the text. @type {(text: string, values?: object) => string} */
export const t = (text, values = {}) => fill(texts.get(text)?.[0] ?? text, values);

/**
 * As `t`, with `{count}` for the number.
 * @type {(one: string, many: string, count: number, values?: object) => string}
 */
export function tn(one, many, count, values = {}) {
  const form = words.forms[count < 100 ? count : 100 + (count % 100)];
  return fill(texts.get(one)?.[form] ?? (count === 1 ? one : many), { ...values, count });
}

/** Only the built-in pictures' names are in the catalogues. @param {string} name */
export const pictureName = (name) => pictures.get(name) ?? name;

/** Phrases that each stand alone, on one line. @param {Child[]} phrases */
export const dotted = (...phrases) => phrases.filter(Boolean).join(" · ");

/** Every page comes back from a reload as it was, so that is how the language changes. */
export function languageChoice() {
  /** @param {{ target: HTMLSelectElement }} event */
  function onchange({ target }) {
    const url = new URL(location.href);
    if (inBrowser.set(CHOSEN, target.value)) url.searchParams.delete("language");
    else url.searchParams.set("language", target.value); // A television or a kiosk may keep nothing.
    history.replaceState(history.state, "", url);
    location.reload();
  }
  const options = Object.entries(words.offered).map(([code, name]) =>
    h("option", { value: code, lang: code, selected: code === language }, name)
  );
  return h("select.language", { onchange, "aria-label": t("Language") }, options);
}
