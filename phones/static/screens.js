// Lays out a screen of phones/page.py. It decides nothing: every word and button comes from the unit's core.

import { disc, h, show } from "./dom.js";
import { follow, isMuted, mute } from "./sound.js";
import { t } from "./words.js";

const ARROWS = { left: "←", right: "→", up: "↑", down: "↓" };
const SHARDS = 6;

/**
 * `on.tap(name)` and `on.shoot(target)` are the player's wishes. `extras(page)` may give `below`, more to put
 * under the buttons; `beside`, a button by the shutter; and `instead`, what to show when there is no viewfinder.
 * With `enlarged` and `enlarge`, the caller keeps whether the picture fills the screen.
 */
export class Screens {
  page = null;
  #enlarged = null; // The target whose picture fills the screen.

  constructor(root, on, extras = () => ({})) {
    Object.assign(this, { root, on, extras });
  }

  draw(page = this.page) {
    const isNew = page.kind !== this.page?.kind;
    this.page = page;
    if (isNew) this.root.replaceChildren(); // So that each screen makes its entrance.
    const extras = this.extras(page);
    show(this.root, page.search ? this.#search(page, extras) : this.#poster(page, extras));
    follow(page, { ticks: !extras.instead }); // Without a viewfinder there are no hints.
    if (isNew) this.root.querySelector("h1").focus({ preventScroll: true }); // Where a screen reader starts.
  }

  #tap(name) {
    const idle = !name || this.page.busy;
    return { type: "button", "data-tap": name, "aria-disabled": idle && "true", onclick: !idle && (() => this.on.tap(name)) };
  }

  #button({ tap, label, style = "plain", detail, checked }) {
    if (!tap) return h("p.quiet.pending", null, label);
    const box = checked != null && { role: "checkbox", "aria-checked": String(checked) };
    return h(
      `button.${style}`,
      { ...this.#tap(tap), ...box },
      box && h("span.box", { "aria-hidden": "true" }, checked ? "✓" : ""),
      h("span", null, label, detail && h("small", null, detail)),
    );
  }

  #poster(page, { below }) {
    const { kind, above, title, lines = [], countdown, pictures = [], players, finds = [], buttons = [], way_out } = page;
    const art = kind === "offer" ? h("ul.offers", null, pictures.map((one) => this.#offer(one))) : illustration(kind, pictures[0], lines);
    return h(
      `section.poster.${kind}`,
      null,
      h("header", null, above && h("p.above", null, above), h("h1", { tabindex: -1 }, title), countdown && h("p.quiet", null, countdown)),
      h(
        ".art",
        { role: "status", tabindex: finds.length > 0 && kind !== "offer" && 0 }, // It may scroll.
        art,
        !LISTED.has(kind) && lines.map((line) => h("p.line", null, line)),
        players && (kind === "offer" ? this.#scores(players) : h("ol.players", null, players.map(playerRow))),
        finds.length > 0 && h("ul.finds", null, finds.map((one) => this.#find(one))),
      ),
      h("footer", null, buttons.map((one) => this.#button(one)), below, way_out && this.#button({ ...way_out, style: "quiet" })),
    );
  }

  #offer({ tap, src, name, stars, worth }) {
    return h(
      "li",
      null,
      h("button.choice", this.#tap(tap), h("img.picture", { src, alt: "" }), h("span", null, h("b", null, name), starRow(stars), h("small", null, worth))),
    );
  }

  #find({ src, name, caption, language, credit, by, tap }) {
    const text = (tag, words, lang) => words && h(tag, { dir: "auto", lang: lang || null }, words);
    const parts = [
      src && h("img.picture", { src, alt: "" }),
      h("span.grow", null, text("b", name), text("span.told", caption, language), text("small", credit), by && h("small.by", null, disc(by), by.name)),
    ];
    return h("li", null, tap ? h("button.find", this.#tap(tap), parts) : h(".find", null, parts));
  }

  #scores(players = []) {
    const chip = (player) =>
      h(
        "li",
        { class: player.you && "you" },
        disc(player),
        h("span.unseen", null, `${player.name}, ${player.note}: `),
        h("b", null, player.score),
        h("span.dots", { vars: { finds: player.finds } }),
      );
    return players.length > 0 && h("ul.scores", { "aria-label": t("Scores") }, players.map(chip));
  }

  #search({ title, above, pictures: [picture], players, way_out, search }, extras) {
    const { beside, instead, miss = search.miss, waiting } = extras;
    const { cross, cross_in_s, hint, status } = search;
    const enlarged = extras.enlarged ?? (!instead && this.#enlarged === picture.target);
    const enlarge = () => {
      this.#enlarged = enlarged ? null : picture.target;
      this.draw();
    };
    const armed = search.armed && !waiting;
    const shoot = () => {
      this.#enlarged = null;
      this.on.shoot(picture.target);
    };
    const image = h("img.picture", { src: picture.src, alt: instead ? picture.name : "" });
    const caption = h("p.caption", null, h("b", null, picture.name), h("small", null, picture.worth));
    return h(
      "section.search",
      { class: instead ? "still" : "live" },
      h("h1.unseen", { tabindex: -1 }, title),
      h("", { class: "corner" }, cross && h("button.cross", { ...this.#tap(cross.tap), "aria-label": cross.label }, cross_in_s ? cross_in_s : "✕"), soundSwitch()),
      h(".top", null, h("", { role: "status" }, above && h("p.above", null, above)), this.#scores(players)),
      instead
        ? h(".wanted", null, image, caption)
        : h("button.thumbnail", { type: "button", class: enlarged && "enlarged", onclick: extras.enlarge ?? enlarge, "aria-label": enlarged ? t("Back to the camera") : t("Show the picture large") }, image, enlarged && caption),
      !instead && h(".aim", { class: hint?.warmth === 1 && "hot" }),
      h(
        ".advice",
        null,
        h("", { role: "status" }, miss ? advice(miss, "miss") : (status || waiting) && h("p.bubble", null, status || waiting)),
        h("", { role: "status" }, !miss && !status && !waiting && (instead || (hint && advice(hint, "hint")))),
      ),
      h(
        ".bar",
        null,
        h("button.round", { ...this.#tap(way_out.tap), "aria-label": way_out.label }, icon("exit")),
        h("button.shutter", { type: "button", "aria-label": t("Take the photo"), "aria-disabled": !armed && "true", onclick: armed && shoot }, icon("camera")),
        beside || h("span"),
      ),
    );
  }
}

export const icon = (name) => h(`span.icon.${name}-icon`, { "aria-hidden": "true" });

export function soundSwitch() {
  function onclick() {
    mute(!isMuted());
    for (const one of document.querySelectorAll("button.sound")) one.setAttribute("aria-pressed", String(!isMuted()));
  }
  return h("button.round.sound", { type: "button", "aria-label": t("Sound"), "aria-pressed": String(!isMuted()), onclick }, icon("sound"));
}

// The screens whose lines are part of their picture.
const LISTED = new Set(["lesson-goal", "lesson-keys"]);

function illustration(kind, picture, lines) {
  const listed = (symbols) => h("ul.legend", null, lines.map((line, index) => h("li", null, h("span.symbol", { "aria-hidden": "true" }, symbols[index]), line)));
  switch (kind) {
    case "lesson-fragments":
      return h(".shards", { role: "img", "aria-label": picture.name }, Array.from({ length: SHARDS }, () => h("img", { src: picture.src, alt: "" })));
    case "lesson-goal":
      return listed([1, 2, 3].map(starRow));
    case "lesson-keys":
      return listed([h("span.shutter", null, icon("camera")), h("span.cross", null, "✕"), h("img.picture", { src: "/static/icon.svg", alt: "" })]);
    case "lesson-hands_off":
      return h(".emblem", null, icon("hand"));
    case "rooms":
      return h("img.logo", { src: "/static/icon.svg", alt: "" });
    case "wait":
      return h(".spinner");
    default:
      return picture && h("img.picture.large", { src: picture.src, alt: picture.name });
  }
}

function advice({ what, do: action, step, warmth }, kind) {
  return h(
    `p.bubble.${kind}`,
    null,
    ARROWS[step] && h("span.arrow", { "aria-hidden": "true" }, ARROWS[step]),
    h("span", null, h("b", null, what), action && h("span", null, " ", action)),
    warmth != null && h("span.warmth", { vars: { warmth } }),
  );
}

function playerRow(player) {
  const { name, note, done, score, you } = player;
  return h(
    "li",
    { class: done ? "done" : you && "you" },
    disc(player),
    h(".grow", null, h("b.clip", null, name), h("small", null, note)),
    score != null ? h("b.score", null, score) : h("span.box", { "aria-hidden": "true" }, done ? "✓" : ""),
  );
}

const starRow = (stars) => h("span.stars", { "aria-hidden": "true" }, "★".repeat(stars) + "☆".repeat(3 - stars));
