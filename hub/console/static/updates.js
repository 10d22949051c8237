import { post, Refusal, session } from "../../../web/static/api.js";
import { actions, button, card, note, upload } from "../../../web/static/controls.js";
import { ask } from "../../../web/static/dialog.js";
import { h } from "../../../web/static/dom.js";
import { explain, toast } from "../../../web/static/orders.js";
import { t } from "../../../web/static/words.js";
import { UNKNOWN } from "./terms.js";

const OLDER = 409;
const WHAT_HAPPENS = t(
  "The hub restarts as soon as no game is running, and you sign in again. Each unit follows when it is idle.",
);

/** @param {Hub.Shown} status */
export function updates({ updates, units }) {
  if (!updates) return null;
  const { hub, previous } = updates;
  return card(
    t("Updates"),
    actions(
      upload(t("Upload an update"), (file) => offer(t("Update to {name}?", file), t("Update"), file)),
      previous && button(t("Go back to {version}", { version: previous }), () => goBack(previous)),
    ),
    cardLine("", t("Hub"), hub),
    units.map(({ id, name }) => cardLine(id, name, updates.units[id])),
  );
}

/** @type {(key: string, name: string, card: Hub.Card | undefined) => Child} */
function cardLine(key, name, card) {
  const said = card ? card.note : t("Not heard from. It catches up when it is switched on.");
  return h("", { key }, h(".row", h("span.grow", name), h("span.tag.quiet", card?.version ?? UNKNOWN)),
    said && (card?.trouble ? h("p.bad.small", said) : note(said)));
}

/** @type {(question: string, verb: string, file: File, query?: string) => void} */
function offer(question, verb, file, query = "") {
  ask(question, WHAT_HAPPENS, verb, () => void send(file, query), { harmless: true });
}

/** @type {(file: File, query: string) => Promise<void>} */
async function send(file, query) {
  const { name } = file;
  /** @param {number} share */
  function progress(share) {
    const values = { name, percent: Math.floor(share * 100) };
    toast(share < 1 ? t("Sending {name}: {percent}%", values) : t("Working on {name}…", values), false, true);
  }
  try {
    const path = `/api/updates/upload?name=${encodeURIComponent(name)}${query}`;
    toast(accepted(await post(path, file, { progress })), false, true);
  } catch (error) {
    if (error instanceof Refusal && error.status === OLDER)
      offer(t("{name} is older than what the hub runs. Go back to it?", file), t("Go back"), file, "&back");
    else toast(explain(error), true, true);
  }
  session.changed();
}

/** @param {string} version */
function goBack(version) {
  const act = () => post("/api/updates/back").then(accepted);
  ask(t("Go back to {version}?", { version }), WHAT_HAPPENS, t("Go back"), act);
}

/** @param {{ version: string }} answer */
const accepted = ({ version }) => t("The hub has accepted version {version}.", { version });
