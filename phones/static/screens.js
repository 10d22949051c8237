// Lays out a screen of phones/page.py. It decides nothing: every word and button comes from the unit's core.

import { button } from "../../web/static/controls.js";
import { $, disc, h, show } from "../../web/static/dom.js";
import { t } from "../../web/static/words.js";
import { planFigure } from "./plan.js";
import { follow, isMuted, mute } from "./sound.js";

const ARROWS = { left: "←", right: "→", up: "↑", down: "↓" };
const SHARDS = 6;

let messageTimer = 0;

/**
 * @typedef {object} Extras What the caller adds to a page.
 * @property {Child} [among] More to set, after the choosers.
 * @property {Child} [below] More to put under the buttons.
 * @property {Child} [beside] Buttons by the shutter.
 * @property {Child} [instead] What to show when there is no viewfinder.
 * @property {string | false} [waiting] Why the shutter is not armed.
 * @property {Phone.Advice | null} [miss] In the place of the page's own.
 * @property {boolean} [enlarged] With `enlarge`, the caller keeps whether the picture fills the screen.
 * @property {Act} [enlarge]
 */

export class Screens {
  /** @type {Phone.Page | null} */
  page = null;
  #enlarged = ""; // The target whose picture fills the screen.

  /**
   * @param {HTMLElement} root @param {{ tap(name: string): void, shoot(target: string): void }} on
   * @param {(page: Phone.Page) => Extras} extras
   */
  constructor(root, on, extras) {
    this.root = root;
    this.on = on;
    this.extras = extras;
  }

  draw(page = this.page) {
    if (!page) return;
    const isNew = page.kind !== this.page?.kind;
    this.page = page;
    if (isNew) this.root.replaceChildren(); // So that each screen makes its entrance.
    const extras = this.extras(page);
    if (page.search) show(this.root, this.#search(/** @type {Phone.Hunt} */ (page), extras));
    else show(this.root, page.walk ? this.#walk(page, page.walk, extras) : this.#poster(page, extras));
    follow(page, { ticks: !extras.instead }); // Without a viewfinder there are no hints.
    if (isNew) $("h1", this.root).focus({ preventScroll: true }); // Where a screen reader starts.
  }

  /** @param {string | null | undefined} name */
  #tap(name) {
    const idle = !name || this.page?.busy;
    return { "data-tap": name, "aria-disabled": idle && "true", onclick: !idle && (() => this.on.tap(name)) };
  }

  /** @param {Phone.Button} button */
  #button({ tap, label, style = "plain", detail, checked }) {
    if (!tap) return h("p.quiet.pending", label);
    const box = checked != null && { role: "checkbox", "aria-checked": String(checked) };
    return h(
      `button.${style}`,
      { ...this.#tap(tap), ...box, key: this.page?.kind === "rooms" ? tap : undefined },
      box && h("span.box", { "aria-hidden": "true" }, checked ? "✓" : ""),
      h("span", label, detail && h("small", detail)),
    );
  }

  /** It goes back to what it was, until the hub has taken the change. @param {Phone.Chooser} chooser */
  #chooser({ name, options }) {
    const chosen = options.findIndex((one) => one.checked);
    /** @param {{ target: HTMLSelectElement }} event */
    const onchange = ({ target }) => {
      this.on.tap(target.value);
      target.selectedIndex = chosen;
    };
    return h("label", { key: name }, h("small", name),
      h("select", { key: options[chosen].tap, onchange, disabled: this.page?.busy },
        options.map(({ tap, label, checked }) => h("option", { value: tap, selected: checked }, label))));
  }

  /** @type {(page: Phone.Page, extras: Extras) => Child} */
  #poster(page, { among, below }) {
    const {
      kind,
      above,
      title,
      lines = [],
      countdown,
      pictures = [],
      players,
      finds = [],
      buttons = [],
      choosers = [],
      tally,
      way_out,
    } = page;
    const mayScroll = SCROLLING.has(kind) || (finds.length > 0 && kind !== "offer");
    const quiet = [...buttons.filter((one) => one.style === "quiet"), ...(way_out ? [way_out] : [])];
    const art = kind === "offer"
      ? h("ul.offers", pictures.map((one) => this.#offer(one)))
      : page.plan
      ? plan(page.plan)
      : illustration(kind, pictures[0], lines);
    return h(
      `section.poster.${kind}`,
      h("header", above && h("p.above", above), h("h1", { tabindex: -1 }, title),
        countdown && h("p.quiet", countdown), tallyRow(tally)),
      h(
        ".art",
        { role: "status", tabindex: mayScroll && 0 },
        page.too_late && h("p.late", page.too_late),
        art,
        !LISTED.has(kind) && lines.map((line) => h("p.line", line)),
        players
          && (kind === "offer"
            ? this.#scores(players)
            : playerList(players)),
        choosers.length > 0 && h(".choosers", choosers.map((one) => this.#chooser(one))),
        choosers.map(({ note }) => note && h("small.quiet", note)),
        among,
        finds.length > 0 && h("ul.finds", finds.map((one) => this.#find(one))),
      ),
      h("footer", buttons.filter((one) => !quiet.includes(one)).map((one) => this.#button(one)),
        quiet.length > 0 && h(".asides", quiet.map((one) => this.#button({ ...one, style: "quiet" }))),
        below),
    );
  }

  /** @param {Phone.Picture} picture */
  #offer({ tap, src, name, stars, worth }) {
    return h(
      "li",
      { key: src },
      h("button.choice", this.#tap(tap), h("img.picture", { src, alt: "" }),
        h("span", h("b", name), starRow(stars), h("small", worth))),
    );
  }

  /** @param {Phone.Find} find */
  #find({ src, name, caption, language, credit, by, tap }) {
    /** @type {(tag: string, words?: string, lang?: string) => Child} */
    const text = (tag, words, lang) => words && h(tag, { dir: "auto", lang: lang || null }, words);
    const parts = [
      src && h("img.picture", { src, alt: "" }),
      h("span.grow", text("b", name), text("span.told", caption, language), text("small", credit),
        by && h("small.by", disc(by), by.name)),
    ];
    return h("li", { key: name }, tap ? h("button.find", this.#tap(tap), parts) : h(".find", parts));
  }

  /** @param {Phone.Player[]} players */
  #scores(players = []) {
    /** @param {Phone.Player} player */
    const chip = (player) =>
      h(
        "li",
        { key: player.name, class: player.you && "you" },
        disc(player, players),
        h("span.unseen", `${player.name}, ${player.note}: `),
        h("b", player.score),
        player.of && h("span.dots", { vars: { finds: player.finds, of: player.of } }),
      );
    return players.length > 0 && h("ul.scores", { "aria-label": t("Scores") }, players.map(chip));
  }

  /** @type {(page: Phone.Page, walk: Phone.Walk, extras: Extras) => Child} */
  #walk({ title, above, plan: board, way_out }, walk, { beside, instead, waiting, miss }) {
    const status = walk.status || waiting;
    return h(
      "section.search.walk",
      { class: instead ? "still" : "live" },
      h(".top", h("h1.above", { tabindex: -1 }, title, h("small", above))),
      board && h(instead ? ".wanted" : ".thumbnail", plan(board)),
      h(".advice", { role: "status" },
        status ? h("p.bubble", status) : advice(miss ?? walk.advice, miss || walk.refused ? "miss" : "step")),
      way_out && this.#bar(way_out, !status && (() => this.on.shoot("")), beside),
    );
  }

  /** @type {(way_out: Phone.Button, shoot: Act | false, beside: Child) => Child} */
  #bar(way_out, shoot, beside) {
    return h(
      ".bar",
      h("button.round", { ...this.#tap(way_out.tap), "aria-label": way_out.label }, icon("exit")),
      h("button.shutter", {
        "aria-label": t("Take the photo"),
        "aria-disabled": !shoot && "true",
        onclick: shoot,
      }, icon("camera")),
      h(".beside", beside),
    );
  }

  /** @type {(page: Phone.Hunt, extras: Extras) => Child} */
  #search({ title, above, pictures: [picture], players, tally, buttons, way_out, search }, extras) {
    const { beside, instead, miss = search.miss, waiting } = extras;
    const { cross, cross_in_s, hint, coaching, status } = search;
    const hints = buttons?.find(isForHints);
    const enlarged = extras.enlarged ?? (!instead && this.#enlarged === picture.target);
    const enlarge = () => {
      this.#enlarged = enlarged ? "" : picture.target;
      this.draw();
    };
    const armed = search.armed && !waiting;
    const shoot = () => {
      this.#enlarged = "";
      this.on.shoot(picture.target);
    };
    const image = h("img.picture", { src: picture.src, alt: instead ? picture.name : "" });
    const caption = h("p.caption", h("b", picture.name), h("small", picture.worth));
    return h(
      "section.search",
      { class: instead ? "still" : "live" },
      h("h1.unseen", { tabindex: -1 }, title),
      h(".corner",
        cross
          && h("button.cross", { ...this.#tap(cross.tap), "aria-label": cross.label },
            cross_in_s ? cross_in_s : "✕"), soundSwitch(),
        hints
          && h("button.round.bulb", {
            ...this.#tap(hints.tap),
            role: "checkbox",
            "aria-checked": String(hints.checked),
            "aria-label": hints.label,
          }, icon("bulb"))),
      h(".top", h("", { role: "status" }, above && h("p.above", above)), tallyRow(tally),
        this.#scores(players)),
      instead
        ? h(".wanted", image, caption)
        : h("button.thumbnail", {
          class: enlarged && "enlarged",
          onclick: extras.enlarge ?? enlarge,
          "aria-label": enlarged ? t("Back to the camera") : t("Show the picture large"),
        }, image, enlarged && caption),
      !instead && h(".aim", { class: hint?.warmth === 1 && "hot" }),
      h(
        ".advice",
        h("", { role: "status" }, coaching && !waiting && !miss && h("p.bubble.coaching", coaching)),
        h("", { role: "status" },
          miss ? advice(miss, "miss") : (status || waiting) && h("p.bubble", status || waiting)),
        h("", { role: "status" },
          !miss && !status && !waiting
            && (instead
              ? !coaching && instead
              : hint && !(coaching && !hint.warmth) && advice(hint, "hint"))),
      ),
      this.#bar(way_out, armed && shoot, beside),
    );
  }
}

/** `show` does not look inside a drawing, so a changed one has a new key. @param {Phone.Plan} board */
const plan = (board) => h(".drawing", { key: JSON.stringify(board) }, planFigure(board));

/** @param {string} name */
export const icon = (name) => h(`span.icon.${name}-icon`, { "aria-hidden": "true" });

/** @type {(name: string, symbol: string, onclick: Act) => Child} */
export const roundButton = (name, symbol, onclick) => button(icon(symbol), onclick, { style: "round", name });

/** Over the screen, for so long, or with 0 until the next. @param {string} text */
export function say(text, ms = 6000) {
  clearTimeout(messageTimer);
  show($("#message"), text);
  if (text && ms) messageTimer = setTimeout(say, ms, "");
}

export function soundSwitch() {
  function onclick() {
    mute(!isMuted());
    for (const one of document.querySelectorAll("button.sound"))
      one.setAttribute("aria-pressed", String(!isMuted()));
  }
  return h("button.round.sound", { "aria-label": t("Sound"), "aria-pressed": String(!isMuted()), onclick },
    icon("sound"));
}

/** @param {Phone.Button} button */
const isForHints = ({ tap }) => tap?.startsWith("hints:");

/** @param {string[]} [tally] */
export const tallyRow = (tally) => tally && h("ul.tally", tally.map((part) => h("li", part)));

const SCROLLING = new Set(["rooms", "lobby", "seated", "result", "farewell"]);
// The screens whose lines are part of their picture.
const LISTED = new Set(["lesson-goal", "lesson-keys"]);

/** @type {(kind: string, picture: Phone.Picture, lines: string[]) => Child} */
function illustration(kind, picture, lines) {
  /** @param {Child[]} symbols */
  const listed = (symbols) =>
    h("ul.legend",
      lines.map((line, index) => h("li", h("span.symbol", { "aria-hidden": "true" }, symbols[index]), line)));
  switch (kind) {
    case "lesson-fragments":
      return h(".shards", { role: "img", "aria-label": picture.name },
        Array.from({ length: SHARDS }, () => h("img", { src: picture.src, alt: "" })));
    case "lesson-goal":
      return listed([1, 2, 3].map(starRow));
    case "lesson-keys":
      return listed([
        h("span.shutter", icon("camera")),
        h("span.cross", "✕"),
        h("img.picture", { src: "/static/icon.svg", alt: "" }),
      ]);
    case "lesson-hands_off":
      return h(".emblem", icon("hand"));
    case "rooms":
      return h("img.logo", { src: "/static/icon.svg", alt: "" });
    case "paused":
      return h("span.pause");
    case "wait":
      return h(".spinner");
    default:
      return picture && h("img.picture.large", { src: picture.src, alt: picture.name });
  }
}

/** @type {(advice: Phone.Advice, kind: string) => Child} */
function advice({ what, do: action, step, warmth }, kind) {
  return h(
    `p.bubble.${kind}`,
    step && h("span.arrow", { "aria-hidden": "true" }, ARROWS[step]),
    h("span", h("b", what), action && h("span", " ", action)),
    warmth != null && h("span.warmth", { vars: { warmth } }),
  );
}

/** @param {Phone.Player[]} players */
export const playerList = (players) => h("ol.players", players.map((one) => playerRow(one, players)));

/** @type {(player: Phone.Player, among: Phone.Player[]) => Child} */
function playerRow(player, among) {
  const { name, note, done, score, rank, you } = player;
  return h(
    "li",
    { key: name, class: done ? "done" : you && "you" },
    rank && h("b.rank", rank),
    disc(player, among),
    h(".grow", h("b.clip", name), h("small", note)),
    score != null ? h("b.score", score) : h("span.box", { "aria-hidden": "true" }, done ? "✓" : ""),
  );
}

/** @param {number} stars */
const starRow = (stars) =>
  h("span.stars", { "aria-hidden": "true" }, "★".repeat(stars) + "☆".repeat(3 - stars));
