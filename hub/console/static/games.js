import { order } from "./api.js";
import { actions, button, card, choice, note } from "./controls.js";
import { disc, h } from "./dom.js";
import { confirmOrder } from "./parts.js";
import { doing, phase, UNKNOWN } from "./words.js";

const STRICTNESS = [["relaxed", "Relaxed"], ["normal", "Normal"], ["strict", "Strict"]];
const HINTS = [[true, "Allowed"], [false, "Off"]];

export function games(status) {
  return [
    h("h2", null, "Games"),
    status.rooms.length ? status.rooms.map((room) => roomCard(room, status.stale)) : h("section.card.wide", null, h("p.quiet", null, status.stale ? UNKNOWN : "Nobody is playing.")),
    h("h2", null, "House rules"),
    card(
      "Strictness",
      choice("Strictness", STRICTNESS, status.strictness, (strictness) => order("/api/strictness", { strictness })),
      note("How near the true viewpoint a photo must be. Relaxed suits young children. It applies at once."),
    ),
    card(
      "Hints",
      choice("Hints", HINTS, status.hints_allowed, (allowed) => order("/api/hints", { allowed })),
      note("Whether players may switch on “warmer, colder” in the lobby."),
    ),
  ];
}

function roomCard(room, stale) {
  const inPlay = room.playing_s != null;
  return h(
    "section.card.room",
    null,
    h(".row", null, h("h3", null, `Room ${room.number}`), h("p.quiet.small.grow", null, stale ? UNKNOWN : phase(room))),
    h("ul.list", null, room.players.map((player) => playerRow(player, room, stale))),
    actions(button(inPlay ? "End game" : "Close room", () => end(room, inPlay), { style: "danger" })),
  );
}

function playerRow(player, room, stale) {
  const removable = player.seated && room.phase !== "over";
  return h(
    "li.row",
    null,
    disc(player),
    h(".grow", null, h("p", null, player.name), !stale && note(doing(player, room))),
    room.phase !== "lobby" && h("b.score", null, player.score),
    removable && button("Remove", () => remove(player, room), { name: `Remove ${player.name}` }),
  );
}

function end({ id, number }, inPlay) {
  const words = inPlay
    ? [`End the game in room ${number}?`, "It is recorded as unfinished, with no winner.", "End game"]
    : [`Close room ${number}?`, "Its units go back to the list of rooms.", "Close room"];
  confirmOrder(...words, "/api/rooms/end", { room: id });
}

function remove({ name, unit }, room) {
  const detail = "They lose their seat and their points. If only one player is left in a game, that one wins.";
  confirmOrder(`Remove ${name}?`, detail, "Remove", "/api/rooms/remove", { room: room.id, unit });
}
