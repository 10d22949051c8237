// What is round the game: whose unit this is, the bots, the keys and the console.

import { disc, h } from "./dom.js";
import { soundSwitch } from "./screens.js";
import { languageChoice, t } from "./words.js";

const SKILLS = { gentle: t("Gentle bots"), even: t("Even bots"), sharp: t("Sharp bots") };
const WALKING_HELP = [
  t("To walk round, drag or press W, A, S or D."),
  t("To aim, click or tap a spot, or press I, J, K or L."),
  t("To go nearer or step back, scroll, pinch, or press E or Q."),
  t("Hold Shift for small steps. Home takes you back to the start."),
];
const KEYS_HELP = t("Enter is OK and Space is the shutter. The arrows are the unit’s stick, and 1, 2 and 3 its side keys.");

const button = (attributes, ...children) => h("button", { type: "button", ...attributes }, ...children);
const placed = (units) => units.map((unit, place) => ({ ...unit, place }));

export function topBar({ units, followed, base_mm }, inUnitView, on) {
  const seat = (unit) => {
    const held = unit.place === followed;
    const label = held ? (unit.bot ? t("Watching {name}", unit) : t("You are {name}", unit)) : t("Play as {name}", unit);
    return button({ "aria-pressed": String(held), "aria-label": label, onclick: () => on.follow(unit.place) }, disc(unit), h("span.clip", null, label));
  };
  const seats = base_mm ? placed(units).filter(({ bot, place }) => !bot || place === followed) : [];
  return [
    h(".seats", { role: "group", "aria-label": t("Whom you play as"), class: `of-${seats.length}` }, seats.map(seat)),
    button({ "aria-pressed": String(inUnitView), onclick: on.switchView }, t("Pi unit")),
    button({ "aria-label": t("Menu"), "aria-haspopup": "dialog", onclick: on.openMenu }, "☰"),
  ];
}

/** For whoever waits for someone at the same page: the next person's unit. */
export function otherPeople({ units, followed }, on) {
  const people = placed(units).filter(({ bot }) => !bot);
  const next = people[(followed + 1) % people.length];
  return people.length > 1 && button({ onclick: () => on.follow(next.place) }, t("Play as {name}", next));
}

export function skillChoice({ skill }, on) {
  const option = (one) => button({ "aria-pressed": String(one === skill), onclick: () => on.skill(one) }, SKILLS[one]);
  return skill && h(".skills", { role: "group", "aria-label": t("The bots") }, Object.keys(SKILLS).map(option));
}

export const settings = () => h(".settings", null, languageChoice(), soundSwitch());

export function menu(state, on) {
  const { units, base_mm, console_url, operator_password } = state;
  const bots = placed(units).filter(({ bot }) => bot);
  const help = base_mm ? [...WALKING_HELP, KEYS_HELP] : [KEYS_HELP];
  return h(
    ".menu",
    null,
    h("header", null, h("h2.brand", null, h("img", { src: "/static/icon.svg", alt: "" }), "Gaze"), button({ onclick: on.closeMenu }, t("Close"))),
    settings(),
    skillChoice(state, on),
    bots.length > 0 && h(".watch", null, bots.map((bot) => button({ onclick: () => on.follow(bot.place) }, t("Watch {name}", bot)))),
    h("ul.quiet", null, help.map((line) => h("li", null, line))),
    console_url && [
      h("a.button", { href: console_url, target: "_blank", rel: "noopener" }, t("Hub console")),
      h("p", null, h("small.quiet", null, t("The console’s password")), h("code", null, operator_password)),
    ],
  );
}
