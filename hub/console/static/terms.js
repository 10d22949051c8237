// What scoreboard and console both say.

import { dotted, locale, t, tn } from "../../../web/static/words.js";

export const ENDINGS = {
  points: t("Won on points"),
  sudden_death: t("Won in sudden death"),
  last_one: t("Won as the last one in"),
  all_found: t("All found"),
  bell: t("The bell has rung"),
  deserted: t("Unfinished: everybody left"),
  idle: t("Unfinished: left idle"),
  stopped: t("Unfinished: ended by the operator"),
  interrupted: t("Unfinished: several players left"),
};

const PHASES = {
  lobby: t("Getting ready"),
  firstchoice: t("Choosing"),
  search: t("Hunting"),
  suddendeath: t("Sudden death"),
  pause: t("Paused"),
};

export const LEVELS = { junior: t("Junior"), standard: t("Standard"), expert: t("Expert") };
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

/** @param {Hub.Member} member */
export const whereIs = ({ room }) => (room ? t("In room {room}", { room }) : t("In no room"));

/** @param {number} seconds */
export function minutes(seconds) {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** It reads 0:00 only at the bell. @param {number} leftS */
export const countdown = (leftS) => minutes(Math.max(0, Math.ceil(leftS)));

/** A team's time is its score. @param {Hub.Room} room */
export function phase(room) {
  const [isTeam, time] = [room.mode === "together", minutes(room.clock.elapsed_s)];
  if (room.phase === "over") return dotted(ENDINGS[room.ending], room.ending === "all_found" && time);
  if (room.phase === "lobby") return dotted(isTeam && t("Together"), PHASES.lobby);
  return dotted(isTeam ? (room.players.length > 1 ? t("Together") : t("Alone")) : PHASES[room.phase], time);
}

/** Before its result. @param {Hub.Room} room */
export const roundState = ({ phase }) =>
  phase === "lobby" ? t("Waiting for the start") : phase === "pause" ? PHASES.pause : PHASES.search;

/** @param {number} rounds */
export const afterRounds = (rounds) => tn("After {count} round", "After {count} rounds", rounds);

/** Nothing for the usual one. @param {{ level: Hub.Level }} player */
export const levelOf = ({ level }) => level !== "standard" && LEVELS[level];

/** The first `most`, and how many more. @type {(players: Named[], most: number) => string} */
export function names(players, most) {
  const named = players.slice(0, most).map(({ name }) => name).join(", ");
  return players.length > most ? `${named} +${players.length - most}` : named;
}

/** @type {<P extends Named>(players: P[]) => P[]} */
export const byName = (players) =>
  [...players].sort((a, b) => a.name.localeCompare(b.name, locale, { numeric: true }));

/** Each in its turn, round and round. Undefined if there is none. @type {<T>(all: T[], turn: number) => T} */
export const ofTurn = (all, turn) => all[turn % all.length];

/** @type {(player: Hub.Player, room: Hub.Room) => string} */
export function doing(player, room) {
  const finds = tn("{count} find", "{count} finds", player.finds.length);
  if (room.phase === "over") return player.winner && room.mode !== "together" ? t("Winner") : finds;
  if (!player.online) return t("Out of touch");
  if (room.phase === "pause") return finds;
  if (room.phase === "lobby" && player.hints)
    return player.ready ? t("Ready, with hints") : t("Not ready yet, with hints");
  if (room.phase === "lobby") return player.ready ? t("Ready") : t("Not ready yet");
  if (room.phase === "suddendeath") return player.contender ? t("First to find wins") : t("Watching");
  if (player.hunting) return (player.hints ? HUNTING_WITH_HINTS : HUNTING)[player.hunting];
  return player.choosing ? t("Choosing") : t("Has chosen");
}
