import { get } from "../../../web/static/api.js";
import { $, disc, h, repeat, show } from "../../../web/static/dom.js";
import { languageChoice, pictureName, t, tn } from "../../../web/static/words.js";
import { fetchJoining, joinSteps } from "./join.js";
import { DIFFICULTIES, doing, dotted, ENDINGS, entries, phase } from "./terms.js";

const ROOMS_A_PAGE = 4;
const PAGE_MS = 8000;
// By the number of rooms shown: how many columns, and how large.
const LAYOUTS = [[], [1, 2.15], [2, 1.25], [2, 1.1], [2, 1.1]];

const [main, aside, footer, note] = ["main", "aside", "footer", "#note"].map((selector) => $(selector));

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
  }
});

repeat(2000, async () => {
  const joining = await fetchJoining().catch(() => null); // Nobody can join a hub that is away.
  aside.hidden = !joining;
  document.body.classList.toggle("inviting", Boolean(joining));
  show(aside, joining && joinSteps(joining));
});

/** @param {Hub.Scoreboard} board */
function draw(board) {
  const pages = Math.ceil(board.rooms.length / ROOMS_A_PAGE);
  const turn = Math.floor(performance.now() / PAGE_MS);
  const page = pages && turn % pages;
  const rooms = board.rooms.slice(page * ROOMS_A_PAGE, (page + 1) * ROOMS_A_PAGE);
  show(note,
    dotted(board.paused && pages && t("Play is paused"),
      pages > 1 && t("Page {number} of {pages}", { number: page + 1, pages })));
  document.body.classList.remove("stale");
  if (pages) {
    const [columns, scale] = LAYOUTS[rooms.length];
    show(main,
      h(".rooms", { vars: { columns, scale }, class: rooms.length === 2 && "tall" },
        rooms.map((room) => roomCard(room, board))));
  } else {
    show(main, invitation(board));
  }
  const winners = board.recent.flatMap((game) => game.players.find((player) => player.winner) ?? []);
  const cut = board.interrupted[turn % board.interrupted.length];
  const [title, players] = cut ? [ENDINGS.interrupted, cut.players] : [t("Latest winners"), winners];
  show(footer,
    players.length > 0 && [h("p.quiet", title), h("ol", { class: cut && "whole" }, players.map(standing))]);
  fitNames();
}

/** A name that is too wide is set smaller, never cut. */
function fitNames() {
  const names = [...main.querySelectorAll(".name")].map((room) => ({ room, name: $("span", room) }));
  const shares = names.map(({ room, name }) => room.clientWidth / name.offsetWidth);
  names.forEach(({ name }, index) => {
    if (shares[index] < 1) name.style.fontSize = `${0.96 * shares[index]}em`;
  });
}

/** @type {(room: Hub.Room, board: Hub.Scoreboard) => Child} */
function roomCard(room, board) {
  // A result comes ranked. In play the leader rises, and equals keep their seats.
  const players = room.phase === "over" ? room.players : [...room.players].sort((a, b) => b.score - a.score);
  return h(
    "section.room",
    { class: room.phase },
    h("h2", h("span", t("Room {number}", room)), h("span.quiet.grow.clip", phase(room))),
    h("ol", players.map((player) => playerRow(player, room, board))),
  );
}

/** @type {(player: Hub.Player, room: Hub.Room, board: Hub.Scoreboard) => Child} */
function playerRow(player, room, board) {
  const slots = Array.from({ length: board.finds_to_end }, (_, index) => slot(player.finds[index]));
  return h(
    "li.player",
    { class: (player.winner && "winner") || (!player.online && room.phase !== "over" && "away") },
    disc(player),
    h(".grow", h("p.name", h("span", player.name)), h("p.doing.quiet.clip", doing(player, room))),
    room.phase !== "lobby" && [h("ol.finds", slots), h("p.score", player.score)],
  );
}

/** @param {Hub.Find | undefined} find */
function slot(find) {
  if (!find) return h("li.empty");
  return h("li", h("img.picture", { src: find.picture, alt: pictureName(find.name) }),
    h("b", `+${find.points}`));
}

/** @param {Hub.Standing} player */
function standing(player) {
  return h("li", disc(player), h("span", player.name), h("b", player.score));
}

/** @param {Hub.Scoreboard} board */
function invitation(board) {
  const steps = [
    aside.hidden ? t("Pick up a camera and choose a picture.") : t("Scan the code and choose a picture."),
    t("Walk round the board until its pieces join."),
    tn("Photograph it. {count} find ends the game.", "Photograph it. {count} finds end the game.",
      board.finds_to_end),
  ];
  const points = entries(board.points).map(([kind, worth]) =>
    tn("{kind}: {count} point", "{kind}: {count} points", worth, { kind: DIFFICULTIES[kind] })
  );
  return h(
    "section.invitation",
    h("h2", t("It depends where you stand")),
    h("p.quiet", t("Every picture on the board comes together from one spot only.")),
    h("ol.steps", steps.map((step, index) => h("li", h("b", index + 1), step))),
    h("p", dotted(...points)),
    h("p", t("The highest score wins.")),
  );
}
