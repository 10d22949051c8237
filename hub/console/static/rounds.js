// Hosting a round: seating it, running its clock, and the totals.

import { post } from "../../../web/static/api.js";
import { actions, button, choice, note } from "../../../web/static/controls.js";
import { ask } from "../../../web/static/dialog.js";
import { disc, h } from "../../../web/static/dom.js";
import { order } from "../../../web/static/orders.js";
import { dotted, t, tn } from "../../../web/static/words.js";
import { nameButton } from "./names.js";
import { confirmOrder } from "./parts.js";
import { changePlayer, stage } from "./players.js";
import {
  afterRounds,
  byName,
  countdown,
  doing,
  ENDINGS,
  levelOf,
  names,
  roundState,
  UNKNOWN,
} from "./terms.js";

const USUAL_MINUTES = [3, 5, 10, 15];
const MAX_MINUTES = 60;
const MAX_SEATS = 32;

/** @param {Hub.Status} status */
const present = ({ units, phones }) => [...units, ...phones].filter((member) => member.online);

/** The host's controls, and the list of players if a round is seated. @param {Hub.Shown} status */
export function rounds(status) {
  const room = status.rooms.find((one) => one.mode === "round");
  return room ? [controls(room, status), players(room, status)] : [offer(status)];
}

/** @param {Hub.Shown} status */
function offer(status) {
  const here = present(status).length;
  return h(
    "section.card",
    { key: "offer" },
    h("h3", t("One round for everybody")),
    note(
      t("You start it, and everybody hunts until the bell. The scoreboard shows the clock and the standings."),
    ),
    actions(
      button(t("Seat everybody ({number})", { number: here }), () => seat(status), { style: "primary" }),
    ),
  );
}

/** @type {(room: Hub.Room, status: Hub.Shown) => Child} */
function controls(room, status) {
  const state = room.phase === "over" ? ENDINGS[room.ending] : roundState(room);
  return h(
    "section.card.round",
    { key: room.id },
    h(".row",
      h(".grow", h("h3", t("Round {number}", { number: room.round })), note(status.stale ? UNKNOWN : state)),
      room.phase !== "over" && !status.stale && h("b.clock", countdown(room.clock.left_s ?? 0))),
    (room.phase === "lobby" ? beforeTheStart : room.phase === "over" ? afterTheBell : inPlay)(room, status),
  );
}

/** @type {(room: Hub.Room, status: Hub.Status) => Child} */
function beforeTheStart(room, status) {
  const seated = room.players.map((player) => player.unit);
  const others = present(status).map(({ id }) => id).filter((id) => !seated.includes(id));
  const lengths = USUAL_MINUTES.map((one) => /** @type {const} */ ([one, `${one}`]));
  const chosen = USUAL_MINUTES.find((one) => one === room.minutes) ?? 0;
  const out = status.boards.filter((board) => board.out);
  const boardsDiffer = out.length !== room.boards.length
    || !out.every(({ pack }) => room.boards.some((board) => board.pack === pack));
  /** @type {(said: string, verb: string, units: string[]) => Child} */
  const seatAgain = (said, verb, units) =>
    h(".row", h(".grow", note(said)), button(verb, () => seat(status, units)));
  return [
    h("p.small", t("Minutes")),
    choice(t("Minutes"), [...lengths, [0, t("Other")]], chosen,
      (minutes) => (minutes ? order("/api/rounds/minutes", { room: room.id, minutes }) : askMinutes(room))),
    actions(button(t("Start the round"), step(room, "start"), { style: "primary" })),
    others.length > 0 && (seated.length < MAX_SEATS
      ? seatAgain(tn("{count} more player is here.", "{count} more players are here.", others.length),
        t("Seat them too"), [...seated, ...others])
      : note(t("A round has {most} seats. The others can share a phone or a unit.", { most: MAX_SEATS }))),
    boardsDiffer && seatAgain(t("Other boards are out now."), t("Seat again"), seated),
    actions(button(t("Call off"), () => callOff(room), { style: "danger" })),
  ];
}

/** @param {Hub.Room} room */
function inPlay(room) {
  const minutes = (room.minutes ?? 0) + 1;
  const ring = () =>
    confirmOrder(t("Ring the bell now?"), t("The round ends, and its points count."), t("Ring the bell"),
      "/api/rounds/bell", { room: room.id }, { harmless: true });
  const stop = () =>
    end(room, t("Stop the round?"), t("It is recorded as unfinished, and its points do not count."),
      t("Stop"));
  return [
    actions(room.phase === "pause"
      ? button(t("Resume"), step(room, "resume"), { style: "primary" })
      : button(t("Pause"), step(room, "pause"), { style: "primary" })),
    actions(button(t("One more minute"), () => order("/api/rounds/minutes", { room: room.id, minutes })),
      button(t("Ring the bell"), ring)),
    actions(button(t("Stop without counting"), stop, { style: "danger" })),
  ];
}

/** @type {(room: Hub.Room, status: Hub.Status) => Child} */
function afterTheBell(room, status) {
  const finish = () =>
    end(room, t("Finish the rounds?"),
      t("Everybody can play as they like again. The totals stay until you reset them."), t("Finish"));
  const winners = room.players.filter((player) => player.winner);
  return [
    // Where Pause was, so that a tap just after the bell does not seat the next round.
    h("p.winners", winners.length ? `★ ${names(winners, 3)}` : t("Nobody wins this round.")),
    actions(button(t("Next round"), () => seat(status), { style: "primary" })),
    actions(button(t("Finish"), finish)),
  ];
}

/**
 * By name until the bell, so that no row moves under a finger.
 * @type {(room: Hub.Room, status: Hub.Shown) => Child}
 */
function players(room, status) {
  /** @param {Hub.Player} player */
  const row = (player) =>
    h(
      "li.row",
      { key: player.unit },
      disc(player, room.players),
      h(".grow", nameButton(player),
        note(
          dotted(levelOf(player),
            !status.stale && (room.phase !== "lobby" || !player.online) && doing(player, room)),
        )),
      room.phase !== "lobby" && h("b.score", player.score),
      player.seated
        && button("•••", () => changePlayer(player.unit, status, room), {
          name: t("More for {name}", player),
        }),
    );
  const tables = room.boards.map(({ pack, name }) => {
    const there = byName(room.players.filter((player) => player.pack === pack));
    return [
      room.boards.length > 1 && h("h4", { key: pack }, name, " ", h("span.quiet", there.length)),
      h("ul.list", { key: pack }, there.map(row)),
    ];
  });
  return h(
    "section.card.players",
    { key: "players" },
    h("h3", tn("{count} player", "{count} players", room.players.length)),
    room.phase === "lobby" && note(room.boards.length > 1
      ? t("Tap ••• to give a player a level, or to move them to another board.")
      : t("Tap ••• to give a player a level.")),
    room.phase === "over" ? h("ol.list", room.players.map(row)) : tables,
  );
}

/** @type {(status: Hub.Status) => Child} */
export function totals({ totals: { rounds, players } }) {
  const reset = () =>
    confirmOrder(t("Reset the totals?"),
      t("Everybody starts again from nought. Past rounds stay in the history."), t("Reset"),
      "/api/rounds/reset-totals", { rounds }, { done: t("The totals are reset.") });
  const rows = players.map((player) =>
    h("li.row", { key: player.unit }, h("span.rank.quiet", player.rank), h(".grow", nameButton(player)),
      h("b.score", player.total))
  );
  return rounds > 0 && h(
    "section.card.totals",
    { key: "totals" },
    h(".row", h(".grow", h("h3", t("Totals")), note(afterRounds(rounds))),
      button(t("Reset"), reset, { style: "danger", name: t("Reset the totals") })),
    h("details", h("summary", tn("{count} player", "{count} players", players.length)), h("ol", rows)),
  );
}

/** @type {(room: Hub.Room, verb: string) => Act} */
const step = ({ id }, verb) => () => order(`/api/rounds/${verb}`, { room: id });

/**
 * The hub closes no room but those that are on this page, so a game that has only just begun is safe.
 * @type {(status: Hub.Status, units?: string[]) => void}
 */
function seat({ rooms }, units) {
  const last = rooms.find((room) => room.mode === "round");
  const playing = rooms.filter((room) => room.playing_s != null);
  const may_close = [...playing, ...(last ? [last] : [])].map(({ id }) => id);
  const body = { minutes: last?.minutes ?? undefined, units, may_close };
  if (!playing.length) return void order("/api/rounds/seat", body);
  confirmOrder(t("Seat everybody now?"),
    tn("{count} game is being played. It ends unfinished.",
      "{count} games are being played. They end unfinished.", playing.length), t("Seat everybody"),
    "/api/rounds/seat", body);
}

/** @param {Hub.Room} room */
function askMinutes({ id, minutes }) {
  const field = h("input", {
    type: "number",
    inputmode: "numeric",
    min: 1,
    max: MAX_MINUTES,
    value: minutes,
    required: true,
    "aria-label": t("Minutes"),
  });
  ask(t("How many minutes?"), t("From 1 to {most}.", { most: MAX_MINUTES }), t("Set"),
    () => post("/api/rounds/minutes", { room: id, minutes: field.valueAsNumber }), { field, harmless: true });
}

/** @param {Hub.Room} room */
function callOff(room) {
  end(room, t("Call off the round?"),
    t("Everybody can play as they like again. The totals stay until you reset them."), t("Call off"));
}

/** @type {(room: Hub.Room, question: string, detail: string, verb: string) => void} */
function end(room, question, detail, verb) {
  confirmOrder(question, detail, verb, "/api/rooms/end", { room: room.id, stage: stage(room) });
}
