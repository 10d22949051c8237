// What the hub sends to its pages. docs/routes.md describes the routes.

declare namespace Hub {
  type Find = { name: string; picture: string; points: number };
  type Level = "junior" | "standard" | "expert";
  type Ranked = Named & { unit: string; rank: number; total: number };
  type Standing = Ranked & { score: number; winner: boolean; level: Level; board: string };
  type Flags = Record<"online" | "seated" | "ready" | "hints" | "contender" | "choosing", boolean>;
  type Player = Standing & Flags & { finds: Find[]; hunting: Difficulty | null; pack: string };
  type Finished = "points" | "sudden_death" | "last_one" | "all_found" | "bell";
  type Ending = Finished | "idle" | "stopped" | "interrupted" | "deserted";
  type Phase = { phase: "lobby" | "firstchoice" | "search" | "suddendeath" | "pause" } | {
    phase: "over";
    ending: Ending;
  };
  type Way = { mode: "race" | "together" | "round"; round: number | null; whole_board: boolean };
  type BoardName = { pack: string; name: string };
  type Room = Phase & Way & Record<"playing_s" | "finds_to_end" | "minutes", number | null> & {
    id: string;
    number: number;
    players: Player[];
    boards: BoardName[];
    clock: { elapsed_s: number; left_s: number | null; running: boolean };
  };
  type Totals = { rounds: number; players: Ranked[] };
  type BestTimes = { board: string; whole_board: boolean; games: Game[] };
  type Ended = { ending: Ending; ended_unix_s: number | null; duration_s: number };
  type Game = Ended & Way & { number: number; board: string; players: Standing[] };
  type Rules = { finds_to_end: number; points: Record<Difficulty, number> };
  type Scoreboard = Rules & {
    rooms: Room[];
    paused: boolean;
    recent: Game[];
    interrupted: Game[];
    totals: Totals | null;
  };
  type Invitation = {
    address: string;
    code: string;
    wifi: { name: string; password: string } | null;
    boards?: BoardName[];
  };

  type Member = Named & {
    id: string;
    online: boolean;
    room: number | null;
    level: Level;
    undrawable: string;
  };
  type Vitals =
    & Record<"battery_percent" | "signal_dbm", number | null>
    & Record<"camera" | "version", string>;
  type Unit = Member & Vitals & {
    colour_name: string;
    first_use: boolean;
    shut_out: boolean;
    dropped: number;
  };
  type Pairing = {
    stage: string;
    note: string;
    code: string | null;
    closes_in_s: number;
    unit: string | null;
  };
  type Service = Record<"allowed" | "serving" | "on_laptop" | "typing_allowed", boolean>;
  type Code = Record<"code" | "url" | "scoreboard", string>;
  type Joining = Service & Code & { most: number; removed: number; home: string | null; reach: Reach | null };
  type Picture = { name: string; difficulty: Difficulty };
  type Target = Picture & { id: string; picture: string; on: boolean; failed: boolean };
  type Pack = { pack: string; name: string; built_in: boolean; undrawable: string };
  type Board = Pack & { active: boolean; out: boolean; targets: Target[]; check: Check | null };
  type Measure = "find_rate" | "mean_find_s" | "misses" | "abandons";
  type Figures = Picture & Record<Measure, number | null> & Record<"pack" | "board" | "target", string> & {
    hunts: number;
  };
  type Kept = { name: string; bytes: number; unix_s: number | null };
  type Card = { version: string; note: string | null; trouble: boolean };
  type Updates = { hub: Card; units: Record<string, Card | undefined>; previous: string | null };
  type Status = {
    rooms: Room[];
    units: Unit[];
    phones: Member[];
    boards: Board[];
    totals: Totals;
    pairing: Pairing;
    joining: Joining;
    updates: Updates | null;
    strictness: string;
    hints_allowed: boolean;
    sound_allowed: boolean;
    names_expire: boolean;
    version: string;
    broker_connected: boolean;
    outside_broker: string | null;
    cannot_save: string | null;
    free_bytes: number;
    dropped: Record<string, number>;
    kept: Kept[];
    notices: string[];
  };
  /** What a `stale` status says of units and games may no longer be so. */
  type Shown = Status & { stale: boolean };
}
