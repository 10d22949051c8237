import { order } from "./api.js";
import { actions, button, card, choice, note } from "./controls.js";
import { disc, h } from "./dom.js";
import { nameButton } from "./names.js";
import { confirmOrder } from "./parts.js";
import { doing, phase, UNKNOWN } from "./terms.js";
import { t } from "./words.js";

const STRICTNESS = [["relaxed", t("Relaxed")], ["normal", t("Normal")], ["strict", t("Strict")]];
const HINTS = [[true, t("Allowed")], [false, t("Not allowed")]];
const SOUND = [[true, t("With sound")], [false, t("Silent")]];

export function games(status) {
  return [
    h("h2", null, t("Games")),
    status.rooms.length ? status.rooms.map((room) => roomCard(room, status.stale)) : h("section.card.wide", null, h("p.quiet", null, status.stale ? UNKNOWN : t("Nobody is playing."))),
    h("h2", null, t("House rules")),
    card(
      t("Strictness"),
      choice(t("Strictness"), STRICTNESS, status.strictness, (strictness) => order("/api/strictness", { strictness })),
      note(t("How near the true viewpoint a photo must be. Relaxed suits young children. It applies at once.")),
    ),
    card(
      t("Hints"),
      choice(t("Hints"), HINTS, status.hints_allowed, (allowed) => order("/api/hints", { allowed })),
      note(t("Whether players may switch on “warmer, colder” in the lobby.")),
    ),
    card(
      t("Sound"),
      choice(t("Sound"), SOUND, status.sound_allowed, (allowed) => order("/api/sound", { allowed })),
      note(t("For every unit and phone. Phones still vibrate, and the screens show all that a sound tells.")),
    ),
  ];
}

function roomCard(room, stale) {
  const inPlay = room.playing_s != null;
  return h(
    "section.card.room",
    null,
    h(".row", null, h("h3", null, t("Room {number}", room)), h("p.quiet.small.grow", null, stale ? UNKNOWN : phase(room))),
    h("ul.list", null, room.players.map((player) => playerRow(player, room, stale))),
    actions(button(inPlay ? t("End game") : t("Close room"), () => end(room, inPlay), { style: "danger" })),
  );
}

function playerRow(player, room, stale) {
  const removable = player.seated && room.phase !== "over";
  return h(
    "li.row",
    null,
    disc(player),
    h(".grow", null, nameButton(player), !stale && note(doing(player, room))),
    room.phase !== "lobby" && h("b.score", null, player.score),
    removable && button(t("Remove"), () => remove(player, room), { name: t("Remove {name}", player) }),
  );
}

/** Sent with an order, which the hub refuses if the room has moved on while the question was open. */
const stage = ({ phase }) => (phase === "lobby" || phase === "over" ? phase : "play");

function end(room, inPlay) {
  const { id, number } = room;
  const words = inPlay
    ? [t("End the game in room {number}?", { number }), t("It is recorded as unfinished, with no winner."), t("End game")]
    : [t("Close room {number}?", { number }), t("Its units go back to the list of rooms."), t("Close room")];
  confirmOrder(...words, "/api/rooms/end", { room: id, stage: stage(room) });
}

function remove({ name, unit }, room) {
  const detail = t("They lose their seat and their points. If only one player is left in a game, that one wins.");
  confirmOrder(t("Remove {name}?", { name }), detail, t("Remove"), "/api/rooms/remove", { room: room.id, unit, stage: stage(room) });
}
