// What the hub sends to its pages. docs/routes.md describes the routes.

declare namespace Hub {
  type Find = { name: string; picture: string; points: number };
  type Standing = Named & { unit: string; score: number; winner: boolean };
  type Flags = Record<"online" | "seated" | "ready" | "hints" | "contender" | "choosing", boolean>;
  type Player = Standing & Flags & { finds: Find[]; hunting: Difficulty | null };
  type Ending = "points" | "sudden_death" | "last_one" | "idle" | "stopped" | "interrupted";
  type Phase = { phase: "lobby" | "firstchoice" | "search" | "suddendeath" } | {
    phase: "over";
    ending: Ending;
  };
  type Room = Phase & { id: string; number: number; playing_s: number | null; players: Player[] };
  type Ended = { ending: Ending; ended_unix_s: number | null; duration_s: number };
  type Game = Ended & { number: number; board: string; players: Standing[] };
  type Rules = { finds_to_end: number; points: Record<Difficulty, number> };
  type Scoreboard = Rules & { rooms: Room[]; paused: boolean; recent: Game[]; interrupted: Game[] };
  type Invitation = { address: string; code: string; wifi: { name: string; password: string } | null };

  type Member = Named & { id: string; online: boolean; room: number | null; undrawable: string };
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
  type Joining = Service & { code: string; url: string; scoreboard: string; most: number; removed: number };
  type Picture = { name: string; difficulty: Difficulty };
  type Target = Picture & { id: string; picture: string; on: boolean; failed: boolean };
  type Fault = "turned" | "slid" | "missing" | "unseen";
  type Check = { by: string; unix_s: number | null; solids: Record<string, Fault> | null };
  type Pack = { pack: string; name: string; built_in: boolean; undrawable: string };
  type Board = Pack & { active: boolean; targets: Target[]; check: Check | null };
  type Measure = "find_rate" | "mean_find_s" | "misses" | "abandons";
  type Figures = Picture & Record<Measure, number | null> & Record<"pack" | "board" | "target", string> & {
    hunts: number;
  };
  type Kept = { name: string; bytes: number; unix_s: number | null };
  type Status = {
    rooms: Room[];
    units: Unit[];
    phones: Member[];
    boards: Board[];
    pairing: Pairing;
    joining: Joining;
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
