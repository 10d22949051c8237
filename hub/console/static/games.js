import { actions, button, card, choice, either, note } from "../../../web/static/controls.js";
import { disc, h } from "../../../web/static/dom.js";
import { order } from "../../../web/static/orders.js";
import { dotted, t } from "../../../web/static/words.js";
import { nameButton } from "./names.js";
import { confirmOrder } from "./parts.js";
import { levelButton, remove, stage } from "./players.js";
import { rounds, totals } from "./rounds.js";
import { doing, levelOf, phase, UNKNOWN } from "./terms.js";

/** @type {[string, string][]} */
const STRICTNESS = [["relaxed", t("Relaxed")], ["normal", t("Normal")], ["strict", t("Strict")]];

/** @param {Hub.Shown} status */
export function games(status) {
  const [controls, players] = rounds(status);
  return [
    h("h2", t("Games")),
    h(".list", { class: !players && "wide" }, controls, totals(status)),
    players,
    status.rooms.length
      ? status.rooms.map((room) => room.mode !== "round" && roomCard(room, status))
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

/** @type {(room: Hub.Room, status: Hub.Shown) => Child} */
function roomCard(room, status) {
  const { stale } = status;
  const inPlay = room.playing_s != null;
  return h(
    "section.card.room",
    { key: room.id },
    h(".row", h("h3", t("Room {number}", room)), h("p.quiet.small.grow", stale ? UNKNOWN : phase(room))),
    h("ul.list", room.players.map((player) => playerRow(player, room, status))),
    actions(button(inPlay ? t("End game") : t("Close room"), () => end(room, inPlay), { style: "danger" })),
  );
}

/** @type {(player: Hub.Player, room: Hub.Room, status: Hub.Shown) => Child} */
function playerRow(player, room, status) {
  const removable = player.seated && room.phase !== "over";
  return h(
    "li.row",
    { key: player.unit },
    disc(player, room.players),
    h(".grow", nameButton(player),
      !status.stale && note(dotted(room.phase !== "lobby" && levelOf(player), doing(player, room)))),
    room.phase === "lobby"
      ? levelButton({ ...player, id: player.unit }, status)
      : room.mode === "race" && h("b.score", player.score),
    removable && button(t("Remove"), () => remove(player, room), { name: t("Remove {name}", player) }),
  );
}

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
