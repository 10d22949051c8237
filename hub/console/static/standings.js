// A round on the television: who sits where, the clock and the standings, and the totals.

import { disc, h } from "../../../web/static/dom.js";
import { t } from "../../../web/static/words.js";
import { afterRounds, byName, countdown, ENDINGS, entries, LEVELS, roundState } from "./terms.js";

const MOST_SHOWN = 33;
const LAST_MINUTE_S = 60;
// The most players for which it does, how many columns, and how large.
const LAYOUTS = [[5, 1, 2.2], [10, 2, 1.5], [16, 2, 1.25], [24, 3, 1.2], [MOST_SHOWN, 3, 1.05]];

/** @param {number} players */
const layout = (players) => LAYOUTS.find(([most]) => players <= most) ?? LAYOUTS[LAYOUTS.length - 1];

/** Three columns leave no room for how to join. @param {{ players: Named[], phase?: string }} listed */
export const needsWholeScreen = ({ players, phase }) => phase !== "lobby" && layout(players.length)[1] > 2;

/** @param {Hub.Room} room */
export function roundPage(room) {
  const leftS = room.clock.left_s ?? 0;
  const hasTotals = room.phase !== "lobby" && (room.round ?? 1) > 1;
  /** @param {Hub.Player} player */
  const standing = (player) =>
    row(player, room.players, player.winner, [
      levelMark(player.level),
      h("p.score", player.score),
      hasTotals && h("p.total.quiet", `(${player.total})`),
    ]);
  const content = h(
    "section.round",
    { class: room.phase },
    h(".heading", h("h2", t("Round {number}", { number: room.round })),
      h("p.state.grow", room.phase === "over" ? ENDINGS[room.ending] : roundState(room)),
      room.phase !== "over"
        && h("p.clock", { class: room.clock.running && leftS <= LAST_MINUTE_S && "last" }, countdown(leftS))),
    room.phase === "lobby" ? seating(room) : columns(room.players.map(standing)),
  );
  const levels = entries(LEVELS).filter(([level]) => room.players.some((player) => player.level === level));
  const foot = [
    levels.map(([level, title]) => level !== "standard" && h("p.quiet", levelMark(level), title)),
    hasTotals && h("p.quiet", `(…) ${t("Total of all rounds")}`),
  ];
  return { content, foot };
}

/** @param {Hub.Totals} totals */
export function totalsPage({ rounds, players }) {
  const rows = players.slice(0, MOST_SHOWN).map((player) =>
    row(player, players, player.rank === 1 && player.total > 0, h("p.score", player.total))
  );
  const heading = h(".heading", h("h2", t("Totals")), h("p.state.grow", afterRounds(rounds)));
  return { content: h("section.round.totals", heading, columns(rows)), foot: [] };
}

/** @param {Child[]} rows */
function columns(rows) {
  const [, across, scale] = layout(rows.length);
  return h("ol.standings", { vars: { across, scale, down: Math.ceil(rows.length / across) } }, rows);
}

/**
 * @type {(player: Named & { rank: number, online?: boolean }, all: Named[], leads: boolean, figures: Child) =>
 *   Child}
 */
function row(player, all, leads, figures) {
  return h("li.player", { class: leads ? "winner" : player.online === false && "away" },
    h("p.rank.quiet", player.rank), disc(player, all), h("p.name", h("span", player.name)), figures);
}

/** Everybody can look up their own table. @param {Hub.Room} room */
function seating({ boards, players }) {
  const tables = boards.map(({ pack, name }) => {
    const seats = byName(players.filter((player) => player.pack === pack)).map((player) =>
      h("li.player", { class: !player.online && "away" }, disc(player, players), levelMark(player.level),
        h("p.name", h("span", player.name)))
    );
    return seats.length > 0 && h("section.table", boards.length > 1 && h("h3", name), h("ul", seats));
  });
  return h(".seating", { vars: { scale: players.length > 12 ? 1 : 1.4 } }, tables);
}

/** The footer says what the letter stands for. @param {Hub.Level} level */
function levelMark(level) {
  return level !== "standard" && h("abbr.level", { title: LEVELS[level] }, LEVELS[level][0]);
}
