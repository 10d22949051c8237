// What the phones' service sends: phones/page.py, and the greeting of phones/routes.py.

declare namespace Phone {
  type Notes = [hz: number, ms: number][];
  type Button = { tap: string | null; label: string; style?: string; detail?: string; checked?: boolean };
  type Picture = { target: string; src: string; name: string; stars: number; worth: string; tap?: string };
  type Score = { score?: number; finds?: number; of?: number; rank?: number };
  type Player = Named & Score & { you?: boolean; note?: string; done?: boolean };
  type Chooser = { name: string; options: Button[]; note?: string };
  type Kept = { room: string; target: string; name: string };
  type ResultCard = { room: string; title: string; lines: string[] };
  type Advice = { what: string; do?: string; step?: "left" | "right" | "up" | "down"; warmth?: number };
  type Miss = Advice & { target: string };
  type Label = { name: string; caption?: string; language?: string; credit?: string };
  type Find = Label & { src?: string; by?: Player; tap?: string };
  type Shutter = { armed: boolean; status?: string; miss?: Advice; hint?: Advice };
  type Search = Shutter & { cross?: Button; cross_in_s?: number; coaching?: string };
  type Walk = { advice: Advice; refused?: boolean; status?: string };
  type Shape = { kind: string; points: number[][]; letter?: string };
  type Plan = { about: string; shapes: Shape[] };
  type Check = { walk?: Walk; plan?: Plan };
  type Tick = { every_ms: number; notes: Notes };
  type Sounds = { sounds?: { number: number; notes: Notes; audible: boolean }[]; tick?: Tick };
  type Words = { kind: string; title: string; above?: string; lines?: string[]; countdown?: string };
  type Lists = { pictures?: Picture[]; players?: Player[]; finds?: Find[]; buttons?: Button[] };
  type Game = { too_late?: string; tally?: string[]; choosers?: Chooser[]; card?: ResultCard };
  type Page = Check & Words & Lists & Game & Sounds & { way_out?: Button; search?: Search; busy?: boolean };
  type Hunt = Page & { pictures: Picture[]; way_out: Button; search: Search };
  type Naming = { names: string[]; typing: boolean; names_expire: boolean; left_here: string | null };
  type Hello = Naming & { seated: boolean; warns: boolean; moved: string | null; version: string };
}
