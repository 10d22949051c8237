import { get, session } from "../../../web/static/api.js";
import { actions, button, choice, date, download, note } from "../../../web/static/controls.js";
import { disc, h } from "../../../web/static/dom.js";
import { dotted, locale, pictureName, t, tn } from "../../../web/static/words.js";
import { nameButton, namesCard } from "./names.js";
import { dated } from "./parts.js";
import { DIFFICULTIES, ENDINGS, entries, levelOf, minutes } from "./terms.js";

const SHOWN_AT_ONCE = 4; // Of a result's players.

/** @param {number} rate */
const percent = (rate) => rate.toLocaleString(locale, { style: "percent" });

// The chart starts with the targets that give most trouble: those with the highest value times `worst`.
const MEASURES = {
  find_rate: {
    label: t("Found"),
    about: t("The share of its hunts that ended in a find."),
    say: percent,
    worst: -1,
  },
  mean_find_s: {
    label: t("Time"),
    about: t("The mean time to find it, in minutes and seconds."),
    say: minutes,
    worst: 1,
  },
  misses: { label: t("Misses"), about: t("Photos of it that were refused."), say: String, worst: 1 },
  abandons: {
    label: t("Abandons"),
    about: t("How often the red cross was used on it."),
    say: String,
    worst: 1,
  },
};

// `pages` has, for each page after the first, the number of the game before which it starts.
/**
 * @type {{ measure: Hub.Measure, pages: number[], games: Hub.Game[] | null, more: boolean, targets:
 *   Hub.Figures[] }}
 */
const view = { measure: "find_rate", pages: [], games: null, more: false, targets: [] };
let wantedPages = view.pages;

export function forgetHistory() {
  [wantedPages, view.games] = [[], null];
}

export async function loadHistory() {
  const pages = wantedPages;
  const before = pages.length ? `?before=${pages[pages.length - 1]}` : "";
  const answers = await Promise.all([get(`/api/games${before}`), get("/api/targets")]);
  if (pages !== wantedPages) return;
  if (!pages.length || answers[0].games.length) return Object.assign(view, { pages }, ...answers);
  wantedPages = []; // A restore has taken them.
  await loadHistory();
}

/** @type {(status: Hub.Status, redraw: Act) => Child} */
export function history(status, redraw) {
  if (!view.games) return h("h2", t("History"));
  const packs = [...new Set(view.targets.map((target) => target.pack))];
  return [
    h("h2", t("History")),
    results(view.games, status),
    namesCard(status),
    packs.map((pack) => chart(view.targets.filter((target) => target.pack === pack), status, redraw)),
  ];
}

/** @type {(games: Hub.Game[], status: Hub.Status) => Child} */
function results(games, { units }) {
  const { pages, more } = view;
  /** @param {number[]} to */
  const turn = (to) => () => {
    wantedPages = to;
    scrollTo(0, 0);
    session.changed();
  };
  return h(
    "section.card",
    h(".row", h("h3.grow", t("Results")),
      (more || pages.length > 0) && h("p.quiet", t("Page {number}", { number: pages.length + 1 }))),
    games.length ? games.map((game) => result(game, units)) : note(t("No game has ended yet.")),
    actions(
      pages.length > 0 && button(t("Newer"), turn(pages.slice(0, -1))),
      more && button(t("Older"), turn([...pages, games[games.length - 1].number])),
      download(t("Results as CSV"), dated("/api/games.csv")),
    ),
  );
}

/** @type {(game: Hub.Game, units: Hub.Unit[]) => Child} */
function result(game, units) {
  const isTeam = game.mode === "together";
  // A unit passes from hand to hand, so renaming it changes no result.
  const standings = game.players.map((player) => {
    const isUnit = units.some(({ id }) => id === player.unit);
    const label = h(player.winner ? "b" : "span", isTeam ? player.name : `${player.name}: ${player.score}`,
      player.winner && " ★");
    return h("li", disc(player, game.players), nameButton(isUnit ? { name: player.name } : player, label),
      levelOf(player) && h("span.quiet.small", levelOf(player)));
  });
  const rest = standings.splice(SHOWN_AT_ONCE);
  const boards = [...new Set(game.players.map((player) => player.board))].sort();
  return h(
    ".result",
    { key: game.number },
    h("ol.standings", standings),
    rest.length > 0
      && h("details", h("summary", tn("{count} more player", "{count} more players", rest.length)),
        h("ol.standings", rest)),
    note(
      dotted(date(game.ended_unix_s), ENDINGS[game.ending], minutes(game.duration_s), way(game),
        game.whole_board && t("The whole board"), ...boards),
    ),
  );
}

/** @param {Hub.Game} game */
function way({ mode, round, players }) {
  if (mode === "round") return t("Round {number}", { number: round });
  return mode === "race" ? t("Race") : players.length > 1 ? t("Together") : t("Alone");
}

/** @type {(targets: Hub.Figures[], status: Hub.Status, redraw: Act) => Child} */
function chart(targets, status, redraw) {
  const { measure } = view;
  const { pack, board } = targets[0];
  const hasPictures = status.boards.some((known) => known.pack === pack);
  const most = measure === "find_rate" ? 1 : Math.max(1, ...targets.map((target) => target[measure] ?? 0));
  /** @param {Hub.Figures} target */
  const bar = (target) =>
    h(
      "li",
      { key: target.target },
      hasPictures
        ? h("img.picture", { src: `/pictures/${pack}/${target.target}`, alt: "", loading: "lazy" })
        : h("span"),
      h(
        "",
        h("p.small", pictureName(target.name), " ",
          h("span.quiet",
            dotted(DIFFICULTIES[target.difficulty], tn("{count} hunt", "{count} hunts", target.hunts)))),
        h(".bar", { vars: { share: `${(100 * (target[measure] ?? 0)) / most}%` } }),
      ),
      h("b", target[measure] == null ? "–" : MEASURES[measure].say(target[measure])),
    );
  const options = entries(MEASURES).map(([key, { label }]) => /** @type {const} */ ([key, label]));
  return h(
    "section.card",
    { key: pack },
    h("h3", t("Targets of {name}", { name: board }), " ", h("span.quiet.small", pack.slice(0, 8))),
    choice(t("Measure"), options, measure, (key) => {
      view.measure = key;
      redraw();
    }),
    note(MEASURES[measure].about),
    h("ol.chart",
      [...targets].sort((a, b) => MEASURES[measure].worst * ((b[measure] ?? 0) - (a[measure] ?? 0))).map(
        bar,
      )),
    actions(download(t("Targets as CSV"), dated("/api/targets.csv"))),
  );
}
