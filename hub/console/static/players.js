// What the operator can do about one player: a level, another board, or taking them out of a room.

import { actions, button, choice, note } from "../../../web/static/controls.js";
import { closeDialog, openDialog } from "../../../web/static/dialog.js";
import { h } from "../../../web/static/dom.js";
import { order } from "../../../web/static/orders.js";
import { t } from "../../../web/static/words.js";
import { confirmOrder } from "./parts.js";
import { entries, LEVELS } from "./terms.js";

/**
 * Sent with an order, which the hub refuses if the room has moved on while the question was open.
 * @param {Hub.Room} room
 */
export const stage = ({ phase }) => (phase === "lobby" || phase === "over" ? phase : "play");

/** @type {(unit: string, status: Hub.Status, room?: Hub.Room) => void} */
export function changePlayer(unit, { units, phones }, room) {
  const member = [...units, ...phones].find(({ id }) => id === unit);
  if (!member) return;
  const { name } = member;
  const seat = room?.players.find((player) => player.unit === unit);
  /** @type {(path: string, body: object, done: string) => void} */
  function give(path, body, done) {
    closeDialog();
    order(path, { unit, ...body }, done);
  }
  /** @type {typeof remove} */
  function leave(player, room) {
    closeDialog();
    remove(player, room);
  }
  /** @type {(room: Hub.Room, here: string) => Child} */
  const boards = ({ id, boards }, here) => [
    h("p.small", t("Board")),
    choice(t("Board"), boards.map((board) => [board.pack, board.name]), here,
      (pack) =>
        give("/api/rounds/move", { room: id, pack },
          t("{name} plays at {board}.", { name, board: boards.find((board) => board.pack === pack)?.name }))),
  ];
  openDialog(h(
    ".card",
    h("h3", { id: "question" }, name),
    h("p.small", t("Level")),
    choice(t("Level"), entries(LEVELS), member.level,
      (level) => give("/api/players/level", { level }, t("{name}: {level}", { name, level: LEVELS[level] }))),
    note(
      t("A junior has hints, a head start, and need not stand so exactly. An expert must, and gets no advice."),
      " ",
      t("A game in play keeps its level."),
    ),
    seat && room?.phase === "lobby" && room.boards.length > 1 && boards(room, seat.pack),
    actions(
      seat && room && room.phase !== "over"
        && button(t("Remove"), () => leave(seat, room), { style: "danger" }),
      button(t("Cancel"), closeDialog),
    ),
  ));
}

/** @type {(member: Pick<Hub.Member, "id" | "name" | "level">, status: Hub.Status) => Child} */
export function levelButton({ id, name, level }, status) {
  return button(LEVELS[level], () => changePlayer(id, status), {
    name: t("Level of {name}: {level}", { name, level: LEVELS[level] }),
  });
}

/** @type {(player: Hub.Player, room: Hub.Room) => void} */
export function remove({ name, unit }, room) {
  const detail = room.mode === "race"
    ? t("They lose their seat and their points. If only one player is left in a game, that one wins.")
    : t("They lose their seat. Their finds stay, and the others play on.");
  confirmOrder(t("Remove {name}?", { name }), detail, t("Remove"), "/api/rooms/remove", {
    room: room.id,
    unit,
    stage: stage(room),
  });
}
