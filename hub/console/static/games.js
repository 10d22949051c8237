import { actions, button, card, choice, either, note } from "../../../web/static/controls.js";
import { disc, h } from "../../../web/static/dom.js";
import { order } from "../../../web/static/orders.js";
import { t } from "../../../web/static/words.js";
import { nameButton } from "./names.js";
import { confirmOrder } from "./parts.js";
import { doing, phase, UNKNOWN } from "./terms.js";

/** @type {[string, string][]} */
const STRICTNESS = [["relaxed", t("Relaxed")], ["normal", t("Normal")], ["strict", t("Strict")]];

/** @param {Hub.Shown} status */
export function games(status) {
  return [
    h("h2", t("Games")),
    status.rooms.length
      ? status.rooms.map((room) => roomCard(room, status.stale))
      : h("section.card.wide", h("p.quiet", status.stale ? UNKNOWN : t("Nobody is playing."))),
    h("h2", t("House rules")),
    card(
      t("Strictness"),
      choice(t("Strictness"), STRICTNESS, status.strictness,
        (strictness) => order("/api/strictness", { strictness })),
      note(
        t("How near the true viewpoint a photo must be. Relaxed suits young children. It applies at once."),
      ),
    ),
    card(
      t("Hints"),
      either(t("Hints"), t("Allowed"), t("Not allowed"), status.hints_allowed,
        (allowed) => order("/api/hints", { allowed })),
      note(t("Whether players may switch on “warmer, colder” in the lobby.")),
    ),
    card(
      t("Sound"),
      either(t("Sound"), t("With sound"), t("Silent"), status.sound_allowed,
        (allowed) => order("/api/sound", { allowed })),
      note(t("For every unit and phone. Phones still vibrate, and the screens show all that a sound tells.")),
    ),
  ];
}

/** @type {(room: Hub.Room, stale: boolean) => Child} */
function roomCard(room, stale) {
  const inPlay = room.playing_s != null;
  return h(
    "section.card.room",
    { key: room.id },
    h(".row", h("h3", t("Room {number}", room)), h("p.quiet.small.grow", stale ? UNKNOWN : phase(room))),
    h("ul.list", room.players.map((player) => playerRow(player, room, stale))),
    actions(button(inPlay ? t("End game") : t("Close room"), () => end(room, inPlay), { style: "danger" })),
  );
}

/** @type {(player: Hub.Player, room: Hub.Room, stale: boolean) => Child} */
function playerRow(player, room, stale) {
  const removable = player.seated && room.phase !== "over";
  return h(
    "li.row",
    { key: player.unit },
    disc(player),
    h(".grow", nameButton(player), !stale && note(doing(player, room))),
    room.phase !== "lobby" && h("b.score", player.score),
    removable && button(t("Remove"), () => remove(player, room), { name: t("Remove {name}", player) }),
  );
}

/**
 * Sent with an order, which the hub refuses if the room has moved on while the question was open.
 * @param {Hub.Room} room
 */
const stage = ({ phase }) => (phase === "lobby" || phase === "over" ? phase : "play");

/** @type {(room: Hub.Room, inPlay: boolean) => void} */
function end(room, inPlay) {
  const { id, number } = room;
  const [question, detail, verb] = inPlay
    ? [
      t("End the game in room {number}?", { number }),
      t("It is recorded as unfinished, with no winner."),
      t("End game"),
    ]
    : [t("Close room {number}?", { number }), t("Its units go back to the list of rooms."), t("Close room")];
  confirmOrder(question, detail, verb, "/api/rooms/end", { room: id, stage: stage(room) });
}

/** @type {(player: Hub.Player, room: Hub.Room) => void} */
function remove({ name, unit }, room) {
  const detail = t(
    "They lose their seat and their points. If only one player is left in a game, that one wins.",
  );
  confirmOrder(t("Remove {name}?", { name }), detail, t("Remove"), "/api/rooms/remove", {
    room: room.id,
    unit,
    stage: stage(room),
  });
}
