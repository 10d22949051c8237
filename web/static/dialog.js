// The page's one <dialog>. It has an entry in the history, so that Back closes it.

import { explain, session, toast } from "./api.js";
import { actions, button } from "./controls.js";
import { h } from "./dom.js";
import { t } from "./words.js";

const dialog = document.querySelector("dialog");
let afterBack = null; // Set while the entry of a dialog that has closed is being taken off the history.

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

/** `content` needs a heading with the id "question". */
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
 */
export function ask(question, detail, verb, act, { field = null, harmless = false } = {}) {
  const outcome = h("p.outcome", { role: "alert" });
  const agree = h("button.primary", { class: !harmless && "danger" }, verb);
  const text = [h("h3", { id: "question" }, question), h("p.quiet", null, detail)];
  const form = h("form.card", { onsubmit }, text, field, outcome, actions(button(t("Cancel"), closeDialog), agree));
  const isOpen = () => dialog.open && form.isConnected;

  function say(sentence, refused) {
    outcome.textContent = sentence;
    outcome.classList.toggle("bad", refused);
  }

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
  field?.select();
}
