// Beside the pictures: what kind of board to build, and what will come of it.

import { choice, either, note } from "../../../web/static/controls.js";
import { h } from "../../../web/static/dom.js";
import { order } from "../../../web/static/orders.js";
import { t, tn } from "../../../web/static/words.js";
import { nameField } from "./typing.js";

const SIZES = {
  quick: t(
    "13 pictures a board: 4 easy, 5 medium and 4 hard. 10 sheets of card, and about an hour with scissors.",
  ),
  classic: t("13 to 18 pictures a board. About 20 sheets of card, and five hours with a craft knife."),
};
const USUAL_EXHIBIT = { width_cm: 120, table_cm: 70 };

/** @type {Promise<unknown>} */
let lastOrder = Promise.resolve();
/** No choice overtakes another, and no build overtakes a choice. @type {(path: string, body?: object) => unknown} */
const inTurn = (path, body) => (lastOrder = lastOrder.then(() => order(path, body)));

/** @type {(label: string, ...controls: Child[]) => Child} */
const field = (label, ...controls) => h(".field", { key: label }, h("span", label), controls);

/** @param {Studio.State} state */
export function options(state) {
  const { name, size, paper, grey, look, decoys, exhibit } = state.options;
  /** @type {(key: string) => (value: unknown) => unknown} */
  const set = (key) => (value) => inTurn("/options", { [key]: value });
  /** @type {(label: string, key: string, pairs: [unknown, string][], chosen: unknown, ...more: Child[]) => Child} */
  const oneOf = (label, key, pairs, chosen, ...more) =>
    field(label, choice(label, pairs, chosen, set(key)), more);
  return [
    field(t("Name"), nameField(t("The board’s name"), name, "/options", (name) => ({ name }))),
    oneOf(t("Size"), "size", [["quick", t("Quick")], ["classic", t("Classic")]], size, note(SIZES[size])),
    oneOf(t("Paper"), "paper", [["a4", "A4"], ["letter", t("Letter")]], paper),
    oneOf(t("Printer"), "grey", [[false, t("Colour")], [true, t("Black and white")]], grey),
    oneOf(t("Look"), "look", [["party", t("Confetti")], ["plain", t("Plain")]], look),
    oneOf(t("Mirrored decoys"), "decoys", [[true, t("With")], [false, t("Without")]], decoys,
      note(t("Scraps of your pictures that mislead the eye. Turn them off for logos and lettering."))),
    field(t("Made"),
      either(t("Made"), t("From card"), t("By a workshop"), !exhibit,
        (isCard) => set("exhibit")(isCard ? null : exhibit ?? USUAL_EXHIBIT)),
      exhibit && measures(exhibit, set("exhibit"))),
  ];
}

/** @type {(exhibit: Studio.Exhibit, set: (change: Partial<Studio.Exhibit>) => unknown) => Child} */
function measures(exhibit, set) {
  /** @type {(label: string, key: keyof Studio.Exhibit, min: number, max: number) => Child} */
  function measure(label, key, min, max) {
    /** @param {{ target: HTMLInputElement }} event */
    const onchange = ({ target }) => target.reportValidity() && set({ [key]: target.valueAsNumber });
    return field(label,
      h("input", {
        type: "number",
        "aria-label": label,
        required: true,
        min,
        max,
        value: exhibit[key],
        onchange,
      }));
  }
  return [
    h(".pair", measure(t("Board’s width, cm"), "width_cm", 20, 1000),
      measure(t("Table’s height, cm"), "table_cm", 0, 150)),
    note(t("Every spot will be low enough to reach from a wheelchair.")),
  ];
}

/** @param {Studio.State} state */
export function buildButton({ pictures, forecast, boards }) {
  const refused = pictures.filter((one) => one.refusal).length;
  const warned = pictures.filter((one) => one.warnings.length).length;
  const isShared = forecast.boards > 1;
  const label = isShared
    ? tn("Build {count} board", "Build {count} boards", forecast.boards)
    : boards.length
    ? t("Build another board")
    : t("Build the board");
  const added = pictures.length
    ? tn("Gaze adds {count} picture of its own.", "Gaze adds {count} of its own pictures.", forecast.added)
    : t("With no pictures of yours, Gaze uses its own.");
  const shared = t("Your {pictures} pictures go on {boards} boards, and none is left out.", {
    pictures: pictures.length,
    boards: forecast.boards,
  });
  return h(".list", !forecast.refusal && h("p", isShared && `${shared} `, forecast.added > 0 && added),
    forecast.warnings.map((line) => h("p.warning", line)),
    warned > 0
      && h("p.warning",
        tn("{count} picture has a warning. You can still build.",
          "{count} pictures have warnings. You can still build.", warned)),
    refused > 0 && h("p.warning.bad", t("Remove the pictures that cannot be used.")),
    forecast.refusal && h("p.warning.bad", forecast.refusal),
    h("button.primary", {
      key: "build",
      onclick: () => inTurn("/build"),
      disabled: refused > 0 || Boolean(forecast.refusal),
    }, label),
    note(t("It takes up to a minute a board."), " ", boards.length > 0 && t("Your earlier boards are kept."),
      " ", t("The PDF is in the language of this page.")));
}
