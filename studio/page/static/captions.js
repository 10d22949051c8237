// What is told of a picture once it is found, in as many languages as the maker likes.

import { post } from "../../../web/static/api.js";
import { ask } from "../../../web/static/dialog.js";
import { $, h, show } from "../../../web/static/dom.js";
import { inTab } from "../../../web/static/storage.js";
import { language, t } from "../../../web/static/words.js";

const TEXTS = { name: t("Name"), caption: t("Caption"), credit: t("Credit") };

const DRAFT = "captions"; // In the tab's storage while the dialog is open, so that a reload opens it again.

$("dialog").addEventListener("close", () => inTab.set(DRAFT, null));

/** @param {string} code */
function languageName(code) {
  if (!code) return t("Any language");
  const name = new Intl.DisplayNames([language], { type: "language" }).of(code) ?? code;
  return name[0].toUpperCase() + name.slice(1);
}

/** @param {Studio.State} state */
export function resumeCaptions(state) {
  const draft = JSON.parse(inTab.get(DRAFT) ?? "null");
  const picture = state.pictures.find(({ file }) => file === draft?.file);
  if (picture) editCaptions(picture, state, draft.labels);
}

/**
 * `typed` has pairs of a language and its label, which are not saved yet.
 * @type {(picture: Studio.Picture, state: Studio.State, typed?: [string, Studio.Label][]) => void}
 */
export function editCaptions(picture, { languages, limits }, typed = []) {
  /** @type {Map<string, Studio.Label>} */
  const labels = new Map(["", ...languages].map((code) => [code, {}]));
  for (const label of picture.labels) labels.set(label.language ?? "", { ...label });
  for (const [code, label] of typed) labels.set(code, label);
  const changed = new Set(typed.map(([code]) => code));
  const [fields, chooser] = [h(".list"), h("select", { onchange: ({ target }) => open(target.value) })];

  function markFilled() {
    /** @param {Studio.Label} label */
    const isFilled = (label) => Object.keys(TEXTS).some((text) => label[text]);
    show(chooser,
      [...labels].map(([code, label]) =>
        h("option", { value: code }, languageName(code) + (isFilled(label) ? " ✓" : ""))
      ));
  }

  /** @param {string} code */
  function open(code) {
    const label = labels.get(code) ?? {};
    /** @param {string[]} entry */
    function field([text, title]) {
      /** @param {{ target: { value: string } }} event */
      function oninput({ target }) {
        label[text] = target.value;
        changed.add(code);
        inTab.set(DRAFT,
          JSON.stringify({
            file: picture.file,
            labels: [...changed].map((each) => [each, labels.get(each)]),
          }));
        markFilled();
      }
      const control = h(text === "caption" ? "textarea" : "input", {
        oninput,
        maxlength: limits[text],
        lang: code || null,
        dir: "auto",
      });
      control.value = label[text] ?? "";
      return h("label.field",
        h("span", t("{text} (up to {most} characters)", { text: title, most: limits[text] })), control);
    }
    // The name for any language is the picture's own, on its card.
    fields.replaceChildren(...Object.entries(TEXTS).filter(([text]) => code || text !== "name").map(field));
  }

  async function save() {
    for (const code of changed)
      await post(`/pictures/${picture.id}`, { label: { ...labels.get(code), language: code } });
  }

  markFilled();
  open(chooser.value = [...changed].at(-1) ?? "");
  const field = h(".list", h("label.field", h("span", t("Language")), chooser), fields);
  const detail = t(
    "Players read it when they find the picture, in their own language if it has one. The credit also goes on the PDF.",
  );
  ask(t("Caption of {name}", picture), detail, t("Save"), save, { field, harmless: true });
}
