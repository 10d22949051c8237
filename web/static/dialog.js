// The page's one <dialog>. It has an entry in the history, so that Back closes it.

import { session } from "./api.js";
import { actions, button } from "./controls.js";
import { $, h } from "./dom.js";
import { explain, toast } from "./orders.js";
import { t } from "./words.js";

const dialog = $("dialog");
/** Set while the entry of a dialog that has closed is being taken off the history. @type {Act | null} */
let afterBack = null;

addEventListener("popstate", () => {
  const next = afterBack;
  afterBack = null;
  if (next) next();
  else dialog.close();
});

dialog.addEventListener("close", () => {
  if (dialog.open || !history.state?.dialog) return;
  afterBack = () => {};
  history.back();
});

export const closeDialog = () => dialog.close();

/** `content` needs a heading with the id "question". @param {Node} content */
export function openDialog(content) {
  const enter = () => dialog.open && !history.state?.dialog && history.pushState({ dialog: true }, "");
  dialog.replaceChildren(content);
  dialog.showModal();
  if (afterBack) afterBack = enter;
  else enter();
}

/**
 * Calls `act` if the user presses `verb`, having filled in `field`. If it throws, the dialog stays and says why.
 * A sentence that it returns is shown once the dialog has closed.
 * @type {(question: string, detail: string, verb: string, act: Act,
 *   options?: { field?: HTMLElement, harmless?: boolean }) => void}
 */
export function ask(question, detail, verb, act, { field, harmless } = {}) {
  const outcome = h("p.outcome", { role: "alert" });
  const agree = h("button.primary", { class: !harmless && "danger" }, verb);
  const text = [h("h3", { id: "question" }, question), h("p.quiet", detail)];
  const form = h("form.card", { onsubmit }, text, field, outcome,
    actions(button(t("Cancel"), closeDialog), agree));
  const isOpen = () => dialog.open && form.isConnected;

  /** @type {(sentence: string, refused: boolean) => void} */
  function say(sentence, refused) {
    outcome.textContent = sentence;
    outcome.classList.toggle("bad", refused);
  }

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    agree.disabled = true;
    const slow = setTimeout(say, 1000, t("Working on it…"), false);
    try {
      const done = await act();
      if (isOpen()) closeDialog();
      if (typeof done === "string") toast(done);
    } catch (error) {
      if (isOpen()) say(explain(error), true);
      else toast(explain(error), true);
      field?.focus();
    } finally {
      clearTimeout(slow);
      agree.disabled = false;
      session.changed();
    }
  }

  toast("");
  openDialog(form);
  if (field instanceof HTMLInputElement) field.select();
  field?.querySelector("textarea")?.focus();
}
