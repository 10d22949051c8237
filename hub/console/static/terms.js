// What scoreboard and console both say.

import { t, tn } from "../../../web/static/words.js";

export const ENDINGS = {
  points: t("Won on points"),
  sudden_death: t("Won in sudden death"),
  last_one: t("Won as the last one in"),
  idle: t("Unfinished: left idle"),
  stopped: t("Unfinished: ended by the operator"),
  interrupted: t("Unfinished: several players left"),
};

const PHASES = {
  lobby: t("Getting ready"),
  firstchoice: t("Choosing"),
  search: t("Hunting"),
  suddendeath: t("Sudden death"),
};

export const DIFFICULTIES = { easy: t("Easy"), medium: t("Medium"), hard: t("Hard") };
export const UNKNOWN = t("Unknown");

const HUNTING = { easy: t("Hunting easy"), medium: t("Hunting medium"), hard: t("Hunting hard") };
const HUNTING_WITH_HINTS = {
  easy: t("Hunting easy, with hints"),
  medium: t("Hunting medium, with hints"),
  hard: t("Hunting hard, with hints"),
};

/** `Object.entries`, with the keys' type. */
export const entries = /** @type {<K extends string, V>(table: Record<K, V>) => [K, V][]} */ (Object.entries);

/** Phrases that each stand alone, on one line. @param {Child[]} phrases */
export const dotted = (...phrases) => phrases.filter(Boolean).join(" · ");

/** @param {Hub.Member} member */
export const whereIs = ({ room }) => (room ? t("In room {room}", { room }) : t("In no room"));

/** @param {number} seconds */
export function minutes(seconds) {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** @param {Hub.Room} room */
export function phase(room) {
  if (room.phase === "over") return ENDINGS[room.ending];
  return room.playing_s == null ? PHASES[room.phase] : `${PHASES[room.phase]} · ${minutes(room.playing_s)}`;
}

/** @type {(player: Hub.Player, room: Hub.Room) => string} */
export function doing(player, room) {
  if (room.phase === "over")
    return player.winner ? t("Winner") : tn("{count} find", "{count} finds", player.finds.length);
  if (!player.online) return t("Out of touch");
  if (room.phase === "lobby" && player.hints)
    return player.ready ? t("Ready, with hints") : t("Not ready yet, with hints");
  if (room.phase === "lobby") return player.ready ? t("Ready") : t("Not ready yet");
  if (room.phase === "suddendeath") return player.contender ? t("First to find wins") : t("Watching");
  if (player.hunting) return (player.hints ? HUNTING_WITH_HINTS : HUNTING)[player.hunting];
  return player.choosing ? t("Choosing") : t("Has chosen");
}
