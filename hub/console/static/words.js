// What scoreboard and console both say.

export const ENDINGS = {
  points: "Won on points",
  sudden_death: "Won in sudden death",
  last_one: "Won as the last one in",
  idle: "Unfinished: left idle",
  stopped: "Unfinished: ended by the operator",
};

const PHASES = { lobby: "Getting ready", firstchoice: "Choosing", search: "Hunting", suddendeath: "Sudden death" };

export const capital = (word) => word[0].toUpperCase() + word.slice(1);
export const count = (number, thing) => `${number} ${thing}${number === 1 ? "" : "s"}`;

export function minutes(seconds) {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export function phase(room) {
  if (room.phase === "over") return ENDINGS[room.ending];
  return room.playing_s == null ? PHASES[room.phase] : `${PHASES[room.phase]} · ${minutes(room.playing_s)}`;
}

export function doing(player, room) {
  if (room.phase === "over") return player.winner ? "Winner" : count(player.finds.length, "find");
  if (!player.online) return "Out of touch";
  const hints = player.hints ? ", with hints" : "";
  if (room.phase === "lobby") return (player.ready ? "Ready" : "Not ready yet") + hints;
  if (room.phase === "suddendeath") return player.contender ? "First to find wins" : "Watching";
  if (player.hunting) return `Hunting ${player.hunting}${hints}`;
  return player.choosing ? "Choosing" : "Has chosen";
}
