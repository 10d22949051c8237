// What scoreboard and console both say.

export const ENDINGS = {
  points: "Won on points",
  sudden_death: "Won in sudden death",
  last_one: "Won as the last one in",
  idle: "Unfinished: left idle",
  stopped: "Unfinished: ended by the operator",
};

const PHASES = { lobby: "Getting ready", firstchoice: "Choosing", search: "Hunting", suddendeath: "Sudden death" };

export const DIFFICULTIES = { easy: "Easy", medium: "Medium", hard: "Hard" };
export const UNKNOWN = "Unknown";

const HUNTING = { easy: "Hunting easy", medium: "Hunting medium", hard: "Hunting hard" };
const HUNTING_WITH_HINTS = { easy: "Hunting easy, with hints", medium: "Hunting medium, with hints", hard: "Hunting hard, with hints" };

/** `one` or `many`, with the number in place of its #. */
export const count = (number, one, many) => (number === 1 ? one : many).replace("#", number);

/** Phrases that each stand alone, on one line. */
export const dotted = (...phrases) => phrases.filter(Boolean).join(" · ");

export function minutes(seconds) {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export function phase(room) {
  if (room.phase === "over") return ENDINGS[room.ending];
  return room.playing_s == null ? PHASES[room.phase] : `${PHASES[room.phase]} · ${minutes(room.playing_s)}`;
}

export function doing(player, room) {
  if (room.phase === "over") return player.winner ? "Winner" : count(player.finds.length, "# find", "# finds");
  if (!player.online) return "Out of touch";
  if (room.phase === "lobby" && player.hints) return player.ready ? "Ready, with hints" : "Not ready yet, with hints";
  if (room.phase === "lobby") return player.ready ? "Ready" : "Not ready yet";
  if (room.phase === "suddendeath") return player.contender ? "First to find wins" : "Watching";
  if (player.hunting) return (player.hints ? HUNTING_WITH_HINTS : HUNTING)[player.hunting];
  return player.choosing ? "Choosing" : "Has chosen";
}
