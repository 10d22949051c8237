// The Pi units, each laid out like its HAT: stick, panel and three keys. controls.js listens to the keys.

import { button } from "../../../web/static/controls.js";
import { h } from "../../../web/static/dom.js";
import { t } from "../../../web/static/words.js";

const STICK = {
  up: t("Stick up"),
  left: t("Stick left"),
  press: t("Press the stick"),
  right: t("Stick right"),
  down: t("Stick down"),
};
/** A picture may come before its unit is shown. @type {HTMLCanvasElement[]} */
const panels = [];

/** @param {number} place */
export const panel = (
  place,
) => (panels[place] ??= h("canvas", { width: 240, height: 240, "aria-hidden": "true" }));

/** @type {(unit: Table.Unit, place: number, followed: boolean, on: Table.Wishes) => Child} */
export function unitCard(unit, place, followed, on) {
  const held = followed && !unit.bot;
  /** @type {(name: string, label: string | null, face?: Child) => Child} */
  function key(name, label, face) {
    const style = unit.keys.includes(name) && "down";
    return h("button", { "data-key": name, "aria-label": label, disabled: !held, class: style }, face);
  }
  panel(place).style.opacity = `${0.4 + 0.6 * unit.brightness}`; // Dimmed, it must still invite a key.
  return h(
    "article.unit",
    { key: place, class: followed && "followed", vars: { colour: unit.colour } },
    button(unit.bot ? t("{name} (bot)", unit) : unit.name, () => on.follow(place), { style: "name" }),
    key("shutter", null, t("Shutter")),
    h(".stick", Object.entries(STICK).map(([name, label]) => key(name, label))),
    panel(place),
    h(".keys", [1, 2, 3].map((number) => key(`key${number}`, t("Key {number}", { number }), number))),
    h("p.reading.unseen", { "aria-live": held ? "polite" : "off" }, unit.reading),
  );
}
