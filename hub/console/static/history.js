import { get, session } from "./api.js";
import { actions, button, choice, date, download, note } from "./controls.js";
import { disc, h } from "./dom.js";
import { nameButton, namesCard } from "./names.js";
import { dated } from "./parts.js";
import { DIFFICULTIES, dotted, ENDINGS, minutes } from "./terms.js";
import { locale, pictureName, t, tn } from "./words.js";

const percent = (rate) => rate.toLocaleString(locale, { style: "percent" });

// The chart starts with the targets that give most trouble: those with the highest value times `worst`.
const MEASURES = {
  find_rate: { label: t("Found"), about: t("The share of its hunts that ended in a find."), say: percent, worst: -1 },
  mean_find_s: { label: t("Time"), about: t("The mean time to find it, in minutes and seconds."), say: minutes, worst: 1 },
  misses: { label: t("Misses"), about: t("Photos of it that were refused."), say: String, worst: 1 },
  abandons: { label: t("Abandons"), about: t("How often the red cross was used on it."), say: String, worst: 1 },
};

// `pages` has, for each page after the first, the number of the game before which it starts.
const view = { measure: "find_rate", pages: [], games: null, more: false, targets: [] };
let wantedPages = [];

export function forgetHistory() {
  [wantedPages, view.games] = [[], null];
}

export async function loadHistory() {
  const pages = wantedPages;
  const before = pages.length ? `?before=${pages[pages.length - 1]}` : "";
  const answers = await Promise.all([get(`/api/games${before}`), get("/api/targets")]);
  if (pages !== wantedPages) return;
  if (pages.length && !answers[0].games.length) return (wantedPages = []), loadHistory(); // A restore has taken them.
  Object.assign(view, { pages }, ...answers);
}

export function history(status, redraw) {
  if (!view.games) return h("h2", null, t("History"));
  const packs = [...new Set(view.targets.map((target) => target.pack))];
  return [
    h("h2", null, t("History")),
    results(status),
    namesCard(status),
    packs.map((pack) => chart(view.targets.filter((target) => target.pack === pack), status, redraw)),
  ];
}

function results({ units }) {
  const { pages, games, more } = view;
  const turn = (to) => () => ((wantedPages = to), scrollTo(0, 0), session.changed());
  return h(
    "section.card",
    null,
    h(".row", null, h("h3.grow", null, t("Results")), (more || pages.length > 0) && h("p.quiet", null, t("Page {number}", { number: pages.length + 1 }))),
    games.length ? games.map((game) => result(game, units)) : note(t("No game has ended yet.")),
    actions(
      pages.length > 0 && button(t("Newer"), turn(pages.slice(0, -1))),
      more && button(t("Older"), turn([...pages, games[games.length - 1].number])),
      download(t("Results as CSV"), dated("/api/games.csv")),
    ),
  );
}

function result(game, units) {
  // A unit passes from hand to hand, so renaming it changes no result.
  const named = (player) => (units.some(({ id }) => id === player.unit) ? { name: player.name } : player);
  const label = (player) => h(player.winner ? "b" : "span", null, `${player.name}: ${player.score}`, player.winner && " ★");
  const standing = (player) => h("li", null, disc(player), nameButton(named(player), label(player)));
  return h(
    ".result",
    null,
    h("ol.standings", null, game.players.map(standing)),
    note(dotted(date(game.ended_unix_s), ENDINGS[game.ending], minutes(game.duration_s), game.board)),
  );
}

function chart(targets, status, redraw) {
  const { measure } = view;
  const { pack, board } = targets[0];
  const hasPictures = status.boards.some((known) => known.pack === pack);
  const most = measure === "find_rate" ? 1 : Math.max(1, ...targets.map((target) => target[measure] ?? 0));
  const bar = (target) =>
    h(
      "li",
      null,
      hasPictures ? h("img.picture", { src: `/pictures/${pack}/${target.target}`, alt: "", loading: "lazy" }) : h("span"),
      h(
        "",
        null,
        h("p.small", null, pictureName(target.name), " ", h("span.quiet", null, dotted(DIFFICULTIES[target.difficulty], tn("{count} hunt", "{count} hunts", target.hunts)))),
        h(".bar", { vars: { share: `${(100 * (target[measure] ?? 0)) / most}%` } }),
      ),
      h("b", null, target[measure] == null ? "–" : MEASURES[measure].say(target[measure])),
    );
  const options = Object.entries(MEASURES).map(([key, { label }]) => [key, label]);
  return h(
    "section.card",
    null,
    h("h3", null, t("Targets of {name}", { name: board }), " ", h("span.quiet.small", null, pack.slice(0, 8))),
    choice(t("Measure"), options, measure, (key) => ((view.measure = key), redraw())),
    note(MEASURES[measure].about),
    h("ol.chart", null, [...targets].sort((a, b) => MEASURES[measure].worst * ((b[measure] ?? 0) - (a[measure] ?? 0))).map(bar)),
    actions(download(t("Targets as CSV"), dated("/api/targets.csv"))),
  );
}
