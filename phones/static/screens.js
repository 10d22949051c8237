// Lays out a screen of phones/page.py. It decides nothing: every word and button comes from the unit's core.

import { button } from "../../web/static/controls.js";
import { $, disc, h, show } from "../../web/static/dom.js";
import { t } from "../../web/static/words.js";
import { follow, isMuted, mute } from "./sound.js";

const ARROWS = { left: "←", right: "→", up: "↑", down: "↓" };
const SHARDS = 6;

let messageTimer = 0;

/**
 * @typedef {object} Extras What the caller adds to a page.
 * @property {Child} [below] More to put under the buttons.
 * @property {Child} [beside] A button by the shutter.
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
    show(this.root,
      page.search ? this.#search(/** @type {Phone.Hunt} */ (page), extras) : this.#poster(page, extras));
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

  /** @type {(page: Phone.Page, extras: Extras) => Child} */
  #poster(page, { below }) {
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
      way_out,
    } = page;
    const art = kind === "offer"
      ? h("ul.offers", pictures.map((one) => this.#offer(one)))
      : illustration(kind, pictures[0], lines);
    return h(
      `section.poster.${kind}`,
      h("header", above && h("p.above", above), h("h1", { tabindex: -1 }, title),
        countdown && h("p.quiet", countdown)),
      h(
        ".art",
        { role: "status", tabindex: finds.length > 0 && kind !== "offer" && 0 }, // It may scroll.
        art,
        !LISTED.has(kind) && lines.map((line) => h("p.line", line)),
        players && (kind === "offer" ? this.#scores(players) : h("ol.players", players.map(playerRow))),
        finds.length > 0 && h("ul.finds", finds.map((one) => this.#find(one))),
      ),
      h("footer", buttons.map((one) => this.#button(one)), below,
        way_out && this.#button({ ...way_out, style: "quiet" })),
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
        disc(player),
        h("span.unseen", `${player.name}, ${player.note}: `),
        h("b", player.score),
        h("span.dots", { vars: { finds: player.finds } }),
      );
    return players.length > 0 && h("ul.scores", { "aria-label": t("Scores") }, players.map(chip));
  }

  /** @type {(page: Phone.Hunt, extras: Extras) => Child} */
  #search({ title, above, pictures: [picture], players, way_out, search }, extras) {
    const { beside, instead, miss = search.miss, waiting } = extras;
    const { cross, cross_in_s, hint, status } = search;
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
            cross_in_s ? cross_in_s : "✕"), soundSwitch()),
      h(".top", h("", { role: "status" }, above && h("p.above", above)), this.#scores(players)),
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
        h("", { role: "status" },
          miss ? advice(miss, "miss") : (status || waiting) && h("p.bubble", status || waiting)),
        h("", { role: "status" },
          !miss && !status && !waiting && (instead || (hint && advice(hint, "hint")))),
      ),
      h(
        ".bar",
        h("button.round", { ...this.#tap(way_out.tap), "aria-label": way_out.label }, icon("exit")),
        h("button.shutter", {
          "aria-label": t("Take the photo"),
          "aria-disabled": !armed && "true",
          onclick: armed && shoot,
        }, icon("camera")),
        beside || h("span"),
      ),
    );
  }
}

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

/** @param {Phone.Player} player */
function playerRow(player) {
  const { name, note, done, score, you } = player;
  return h(
    "li",
    { key: name, class: done ? "done" : you && "you" },
    disc(player),
    h(".grow", h("b.clip", name), h("small", note)),
    score != null ? h("b.score", score) : h("span.box", { "aria-hidden": "true" }, done ? "✓" : ""),
  );
}

/** @param {number} stars */
const starRow = (stars) =>
  h("span.stars", { "aria-hidden": "true" }, "★".repeat(stars) + "☆".repeat(3 - stars));
