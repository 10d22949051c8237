// What is round the game: whose unit this is, the bots, the keys and the console.

import { disc, h } from "./dom.js";
import { say, words } from "./words.js";

const SKILLS = ["gentle", "even", "sharp"];

const button = (attributes, ...children) => h("button", { type: "button", ...attributes }, ...children);
const placed = (units) => units.map((unit, place) => ({ ...unit, place }));

export function topBar({ units, followed, base_mm }, inUnitView, on) {
  const seat = (unit) => {
    const held = unit.place === followed;
    const label = say(held ? (unit.bot ? "watching" : "you_are") : "play_as", unit);
    return button({ "aria-pressed": String(held), "aria-label": label, onclick: () => on.follow(unit.place) }, disc(unit), h("span.clip", null, label));
  };
  const seats = base_mm ? placed(units).filter(({ bot, place }) => !bot || place === followed) : [];
  return [
    h(".seats", { role: "group", "aria-label": words.players, class: `of-${seats.length}` }, seats.map(seat)),
    button({ "aria-pressed": String(inUnitView), onclick: on.switchView }, words.unit_view),
    button({ "aria-label": words.menu, "aria-haspopup": "dialog", onclick: on.openMenu }, "☰"),
  ];
}

/** For whoever waits for someone at the same page: the next person's unit. */
export function otherPeople({ units, followed }, on) {
  const people = placed(units).filter(({ bot }) => !bot);
  const next = people[(followed + 1) % people.length];
  return people.length > 1 && button({ onclick: () => on.follow(next.place) }, say("play_as", next));
}

export function skillChoice({ skill }, on) {
  const option = (one) => button({ "aria-pressed": String(one === skill), onclick: () => on.skill(one) }, words[one]);
  return skill && h(".skills", { role: "group", "aria-label": words.skill }, SKILLS.map(option));
}

export function menu(state, on) {
  const { units, base_mm, console_url, operator_password } = state;
  const bots = placed(units).filter(({ bot }) => bot);
  const help = base_mm ? ["walk", "aim", "near", "fine", "keys"] : ["keys"];
  return h(
    ".menu",
    null,
    h("header", null, h("h2.brand", null, h("img", { src: "/static/icon.svg", alt: "" }), "Gaze"), button({ onclick: on.closeMenu }, words.close)),
    skillChoice(state, on),
    bots.length > 0 && h(".watch", null, bots.map((bot) => button({ onclick: () => on.follow(bot.place) }, say("watch", bot)))),
    h("ul.quiet", null, help.map((topic) => h("li", null, words[`help_${topic}`]))),
    console_url && [
      h("a.button", { href: console_url, target: "_blank", rel: "noopener" }, words.console),
      h("p", null, h("small.quiet", null, words.password), h("code", null, operator_password)),
    ],
  );
}
