// Renaming a player, and erasing names and history.

import { post } from "../../../web/static/api.js";
import { actions, button, card, either, note } from "../../../web/static/controls.js";
import { ask, closeDialog, openDialog } from "../../../web/static/dialog.js";
import { h } from "../../../web/static/dom.js";
import { order } from "../../../web/static/orders.js";
import { t } from "../../../web/static/words.js";
import { confirmOrder } from "./parts.js";

/** @param {string} value */
export const nameField = (value) =>
  h("input", { value, maxlength: 16, required: true, autocomplete: "off", "aria-label": t("Name") });

/**
 * A player's name, which a tap offers to change. With no `unit`, it can only be erased.
 * @type {(player: { name: string, unit?: string }, label?: Child) => Child}
 */
export function nameButton({ name, unit }, label = name) {
  /** @param {Act} next */
  const then = (next) => () => {
    closeDialog();
    next();
  };
  const menu = () =>
    h(
      ".card",
      h("h3", { id: "question" }, name),
      actions(unit && button(t("Rename"), then(() => rename(name, unit))),
        button(t("Erase everywhere"), then(() => erase(name)), { style: "danger" })),
      actions(button(t("Cancel"), closeDialog)),
    );
  return button(label, () => openDialog(menu()), {
    style: "name",
    name: t("Change the name {name}", { name }),
  });
}

/** @param {Hub.Status} status */
export function namesCard({ names_expire }) {
  return card(
    t("Names that are kept"),
    note(t("How long a name that a player has typed is kept, before one of those on offer takes its place.")),
    either(t("Names that are kept"), t("For a day"), t("Until erased"), names_expire, setExpiry),
    note(t("Tap a name to change or erase it. Files that you have downloaded keep their names.")),
    actions(button(t("Erase a name"), () => erase("")),
      button(t("Erase all history"), eraseHistory, { style: "danger" })),
  );
}

/** @param {boolean} expire */
function setExpiry(expire) {
  if (!expire) order("/api/switches", { names_expire: expire });
  else
    confirmOrder(t("Keep typed names for a day?"), t("Older ones are replaced for good. Scores stay."),
      t("Replace"), "/api/switches", { names_expire: expire });
}

/** @type {(name: string, unit: string) => void} */
function rename(name, unit) {
  const field = nameField(name);
  const detail = t("The game in play shows the new name at once. So do a phone’s past results.");
  ask(t("Rename {name}", { name }), detail, t("Rename"),
    () => post("/api/names/rename", { unit, name: field.value }), { field, harmless: true });
}

/** @param {string} name */
function erase(name) {
  const field = nameField(name);
  async function act() {
    const { found } = await post("/api/names/erase", { name: field.value });
    return found ? t("The name is erased.") : t("No player has had that name.");
  }
  ask(t("Erase this name everywhere?"),
    t("Whoever has had it gets one of the names on offer. Scores stay. This cannot be undone."), t("Erase"),
    act, { field });
}

function eraseHistory() {
  const detail = t(
    "Every result goes for good, from the files put by too. The targets’ figures and the games in play stay.",
  );
  confirmOrder(t("Erase all history?"), detail, t("Erase"), "/api/games/erase", {}, {
    done: t("The history is erased."),
  });
}
