// What is round the game: whose unit this is, the bots, the keys and the console.

import { soundSwitch } from "../../../phones/static/screens.js";
import { button, choice } from "../../../web/static/controls.js";
import { disc, h } from "../../../web/static/dom.js";
import { languageChoice, t } from "../../../web/static/words.js";

const SKILLS = Object.entries({ gentle: t("Gentle bots"), even: t("Even bots"), sharp: t("Sharp bots") });
const WALKING_HELP = [
  t("To walk round, drag or press W, A, S or D."),
  t("To aim, click or tap a spot, or press I, J, K or L."),
  t("To go nearer or step back, scroll, pinch, or press E or Q."),
  t("Hold Shift for small steps. Home takes you back to the start."),
];
const KEYS_HELP = t(
  "Enter is OK and Space is the shutter. The arrows are the unit’s stick, and 1, 2 and 3 its side keys.",
);

/** @param {Table.Unit[]} units */
const placed = (units) => units.map((unit, place) => ({ ...unit, place }));

/** @type {(state: Table.State, inUnitView: boolean, on: Table.Wishes) => Child} */
export function topBar({ units, followed, base_mm }, inUnitView, on) {
  /** @param {Table.Unit & { place: number }} unit */
  const seat = (unit) => {
    const held = unit.place === followed;
    const label = held
      ? (unit.bot ? t("Watching {name}", unit) : t("You are {name}", unit))
      : t("Play as {name}", unit);
    return h("button", {
      key: unit.place,
      "aria-pressed": String(held),
      "aria-label": label,
      onclick: () => on.follow(unit.place),
    }, disc(unit, units), h("span.clip", label));
  };
  const seats = base_mm ? placed(units).filter(({ bot, place }) => !bot || place === followed) : [];
  return [
    h(".seats", { role: "group", "aria-label": t("Whom you play as"), class: `of-${seats.length}` },
      seats.map(seat)),
    h("button", { "aria-pressed": String(inUnitView), onclick: on.switchView }, t("Pi unit")),
    h("button", { "aria-label": t("Menu"), "aria-haspopup": "dialog", onclick: on.openMenu }, "☰"),
  ];
}

/**
 * For whoever waits for someone at the same page: the next person's unit.
 * @type {(state: Table.State, on: Table.Wishes) => Child}
 */
export function otherPeople({ units, followed }, on) {
  const people = placed(units).filter(({ bot }) => !bot);
  const next = people[(followed + 1) % people.length];
  return people.length > 1 && button(t("Play as {name}", next), () => on.follow(next.place));
}

/** @type {(state: Table.State, on: Table.Wishes) => Child} */
export function skillChoice({ skill }, on) {
  return skill && choice(t("The bots"), SKILLS, skill, on.skill, "skills");
}

export const settings = () => h(".settings", languageChoice(), soundSwitch());

/** @type {(state: Table.State, on: Table.Wishes) => Child} */
export function menu(state, on) {
  const { units, base_mm, console_url, operator_password } = state;
  const bots = placed(units).filter(({ bot }) => bot);
  const help = base_mm ? [...WALKING_HELP, KEYS_HELP] : [KEYS_HELP];
  return h(
    ".menu",
    h("header", h("h2.brand", h("img", { src: "/static/icon.svg", alt: "" }), "Gaze"),
      button(t("Close"), on.closeMenu)),
    settings(),
    base_mm && button(t("Back to the start"), on.goHome),
    skillChoice(state, on),
    h("ul.quiet", help.map((line) => h("li", line))),
    console_url && [
      h("a.button", { href: console_url, target: "_blank", rel: "noopener" }, t("Hub console")),
      h("p", h("small.quiet", t("The console’s password")), h("code", operator_password)),
    ],
    bots.length > 0
      && h(".watch", bots.map((bot) => button(t("Watch {name}", bot), () => on.follow(bot.place)))),
  );
}
