// Races and teams on the television, up to four rooms at a time.

import { disc, h } from "../../../web/static/dom.js";
import { pictureName, t } from "../../../web/static/words.js";
import { doing, LEVELS, phase } from "./terms.js";

// By the number of rooms shown: how many columns, how large, and the style of a player's row.
/** @type {[number, number, string][]} */
const LAYOUTS = [[1, 2.15, "roomy"], [2, 1.25, "tall"], [2, 1.1, "close"], [2, 1.1, "close"]];

/** @param {Hub.Room[]} rooms */
export function roomCards(rooms) {
  const [columns, scale, style] = LAYOUTS[rooms.length - 1];
  return h(".rooms", { vars: { columns, scale }, class: style }, rooms.map(roomCard));
}

/** @param {Hub.Room} room */
function roomCard(room) {
  const isTeam = room.mode === "together";
  const players = [...room.players].sort((a, b) => a.rank - b.rank);
  return h(
    "section.room",
    { key: room.number, class: room.phase },
    h("h2", h("span", t("Room {number}", room)), h("span.quiet.grow.clip", phase(room))),
    h(".sides", h("ol.grow", players.map((player) => playerRow(player, room))),
      isTeam && room.phase !== "lobby" && teamFinds(room)),
  );
}

/** @type {(player: Hub.Player, room: Hub.Room) => Child} */
function playerRow(player, room) {
  const isRacing = room.mode === "race" && room.phase !== "lobby";
  return h(
    "li.player",
    { class: (player.winner && "winner") || (!player.online && room.phase !== "over" && "away") },
    disc(player, room.players),
    h("p.name", h("span", player.name)),
    h("p.doing.quiet.clip", player.level !== "standard" && h("b.level", LEVELS[player.level]),
      doing(player, room)),
    isRacing && [h("ol.finds", slots(player.finds, room)), h("p.score", player.score)],
  );
}

/** One list for them all, in a square. @param {Hub.Room} room */
function teamFinds(room) {
  const all = slots(room.players.flatMap((player) => player.finds), room);
  return h("ol.finds.shared", { vars: { across: Math.ceil(Math.sqrt(all.length)) } }, all);
}

/** @type {(finds: Hub.Find[], room: Hub.Room) => Child[]} */
function slots(finds, { finds_to_end, mode }) {
  return Array.from({ length: finds_to_end ?? 0 }, (_, index) => {
    const find = finds[index];
    if (!find) return h("li.empty");
    return h("li", { key: find.picture },
      h("img.picture", { src: find.picture, alt: pictureName(find.name) }),
      mode === "race" && h("b", `+${find.points}`));
  });
}
