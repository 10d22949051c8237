// The television: which page has its turn, and keeping it up to date.

import { get } from "../../../web/static/api.js";
import { $, disc, h, repeat, show } from "../../../web/static/dom.js";
import { dotted, languageChoice, t } from "../../../web/static/words.js";
import { goal, invitation } from "./idle.js";
import { fetchJoining, joinLine, joinSteps } from "./join.js";
import { roomCards } from "./rooms.js";
import { needsWholeScreen, roundPage, totalsPage } from "./standings.js";
import { countdown, ENDINGS, minutes, names, ofTurn } from "./terms.js";

/** @typedef {{ content: Child, foot?: Child, isWide?: boolean }} Page */

const ROOMS_A_PAGE = 4;
const PAGE_MS = 8000;
const MOST_IN_FOOTER = 4;

const [main, aside, footer, note] = ["main", "aside", "footer", "#note"].map((selector) => $(selector));

/** @type {Hub.Invitation | null} */
let joining = null;
/** @type {Hub.BestTimes[]} */
let bestTimes = [];
/** When the bell will ring, by `performance.now`, while a round's clock runs. @type {number | null} */
let bellMs = null;

const toConsole = $("header a");
document.title = t("Gaze scoreboard");
aside.ariaLabel = t("How to join");
show(toConsole, t("Operator"));
toConsole.before(languageChoice());

repeat(500, async () => {
  try {
    draw(await get("/api/scoreboard", 4000));
  } catch {
    show(note, t("Waiting for the hub…"));
    document.body.classList.add("stale");
    aside.hidden = true; // Nobody can join a hub that is away.
    bellMs = null;
  }
});

repeat(2000, async () => {
  const midnight = new Date().setHours(0, 0, 0, 0) / 1000;
  joining = await fetchJoining().catch(() => null);
  bestTimes = (await get(`/api/best-times?midnight_unix_s=${midnight}`).catch(() => null))?.lists ?? [];
});

repeat(100, tick);

/** The hub's answers come too unevenly for a clock. */
function tick() {
  const clock = main.querySelector(".clock");
  if (clock && bellMs != null) show(clock, countdown((bellMs - performance.now()) / 1000));
}

/** @param {Hub.Scoreboard} board */
function draw(board) {
  const turn = Math.floor(performance.now() / PAGE_MS);
  const pages = pagesOf(board, turn);
  const page = ofTurn(pages, turn);
  const clock = board.rooms.find((room) => room.mode === "round")?.clock;
  bellMs = clock?.running && !board.paused ? performance.now() + 1000 * (clock.left_s ?? 0) : null;
  document.body.classList.remove("stale");
  show(note,
    dotted(board.paused && board.rooms.length && t("Play is paused"),
      pages.length > 1
        && t("Page {number} of {pages}", { number: pages.indexOf(page) + 1, pages: pages.length })));
  aside.hidden = !joining || Boolean(page.isWide);
  document.body.classList.toggle("inviting", !aside.hidden);
  show(aside, joining && joinSteps(joining));
  show(main, page.content);
  show(footer, page.foot ?? news(board, turn), page.isWide && joining && h(".typed", joinLine(joining)));
  fitNames();
  fitFooter();
}

/**
 * A round in play has the screen to itself.
 * @type {(board: Hub.Scoreboard, turn: number) => Page[]}
 */
function pagesOf(board, turn) {
  const round = board.rooms.find((room) => room.mode === "round");
  /** @type {Page[]} */
  const pages = round ? [{ ...roundPage(round), isWide: needsWholeScreen(round) }] : [];
  if (round?.playing_s != null) return pages;
  const { totals } = board;
  if (totals && (!round || (round.phase === "over" && totals.rounds > 1)))
    pages.push({ ...totalsPage(totals), isWide: needsWholeScreen(totals) });
  const rooms = board.rooms.filter((room) => room !== round);
  for (let at = 0; at < rooms.length; at += ROOMS_A_PAGE)
    pages.push({ content: roomCards(rooms.slice(at, at + ROOMS_A_PAGE)) });
  if (pages.length) return pages;
  return [{ content: invitation(board, ofTurn(bestTimes, turn), Boolean(joining)) }];
}

/**
 * A game that was interrupted has no room to show it. An idle table has the best times on its page.
 * @type {(board: Hub.Scoreboard, turn: number) => Child}
 */
function news({ interrupted, recent, rooms }, turn) {
  /** @type {(title: string, items: Child[], style?: string) => Child} */
  const line = (title, items, style) => [h("p.quiet", title), h("ol", { class: style }, items)];
  const cut = ofTurn(interrupted, turn);
  if (cut)
    return line(ENDINGS.interrupted,
      cut.players.slice(0, MOST_IN_FOOTER).map((player) => entry([player], player.score)), "whole");
  const best = rooms.length ? bestTimes : [];
  const lines = best.map((list) =>
    line(dotted(t("Best today"), goal(list), best.length > 1 && list.board), list.games.map(win))
  );
  return ofTurn(recent.length ? [line(t("Latest winners"), recent.map(win)), ...lines] : lines, turn);
}

/** @param {Hub.Game} game */
function win({ mode, players, duration_s }) {
  const winners = players.filter((player) => player.winner);
  return entry(winners, mode === "together" ? minutes(duration_s) : winners[0].score);
}

/** @type {(players: Named[], figure: Child) => Child} */
function entry(players, figure) {
  return h("li", disc(players[0]), h("span", names(players, 2)), h("b", figure));
}

/** As many as fit whole on one line. */
function fitFooter() {
  const items = /** @type {HTMLElement[]} */ ([...footer.querySelectorAll("ol:not(.whole) li")]);
  for (const item of items.filter((one) => one.offsetTop > items[0].offsetTop)) item.classList.add("spare");
}

/** A name that is too wide is set smaller, and then on two lines. It is never cut. */
function fitNames() {
  const all = [...main.querySelectorAll(".name")].map((room) => ({ room, name: $("span", room) }));
  const shares = all.map(({ room, name }) => room.clientWidth / name.offsetWidth);
  all.forEach(({ name }, index) => {
    if (shares[index] >= 1) return;
    name.style.setProperty("--fit", `${0.96 * shares[index]}em`);
    name.classList.add("tight");
  });
}
