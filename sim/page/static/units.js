// The Pi units, each laid out like its HAT: stick, panel and three keys. controls.js listens to the keys.

import { h, show } from "./dom.js";
import { t } from "./words.js";

const STICK = { up: t("Stick up"), left: t("Stick left"), press: t("Press the stick"), right: t("Stick right"), down: t("Stick down") };
const cards = [];

function card(place) {
  const key = (name, label, face) => h("button", { type: "button", "data-key": name, "aria-label": label }, face);
  return (cards[place] ??= h(
    "article.unit",
    null,
    h("button.name", { type: "button" }),
    key("shutter", null, t("Shutter")),
    h(".stick", null, Object.entries(STICK).map(([name, label]) => key(name, label))),
    h("canvas", { width: 240, height: 240, "aria-hidden": "true" }),
    h(".keys", null, [1, 2, 3].map((number) => key(`key${number}`, t("Key {number}", { number }), number))),
    h("p.reading.unseen"),
  ));
}

export const panel = (place) => card(place).querySelector("canvas");

export function showUnits(root, { units, followed }, on) {
  if (root.children.length !== units.length) root.replaceChildren(...units.map((_, place) => card(place)));
  units.forEach((unit, place) => {
    const element = card(place);
    const [name, reading] = element.querySelectorAll(".name, .reading");
    const held = place === followed && !unit.bot;
    element.style.setProperty("--colour", unit.colour);
    element.classList.toggle("followed", place === followed);
    panel(place).style.opacity = 0.4 + 0.6 * unit.brightness; // Dimmed, it must still invite a key.
    name.onclick = () => on.follow(place);
    show(name, unit.bot ? t("{name} (bot)", unit) : unit.name);
    reading.ariaLive = held ? "polite" : "off";
    show(reading, unit.reading);
    for (const button of element.querySelectorAll("[data-key]")) {
      button.disabled = !held;
      button.classList.toggle("down", unit.keys.includes(button.dataset.key));
    }
  });
}
