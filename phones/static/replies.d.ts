// What the phones' service sends: phones/page.py, and the greeting of phones/routes.py.

declare namespace Phone {
  type Notes = [hz: number, ms: number][];
  type Button = { tap: string | null; label: string; style?: string; detail?: string; checked?: boolean };
  type Picture = { target: string; src: string; name: string; stars: number; worth: string; tap?: string };
  type Player = Named & { you?: boolean; note?: string; done?: boolean; score?: number; finds?: number };
  type Advice = { what: string; do?: string; step?: "left" | "right" | "up" | "down"; warmth?: number };
  type Label = { name: string; caption?: string; language?: string; credit?: string };
  type Find = Label & { src?: string; by?: Player; tap?: string };
  type Shutter = { armed: boolean; status?: string; miss?: Advice; hint?: Advice };
  type Search = Shutter & { cross?: Button; cross_in_s?: number };
  type Tick = { every_ms: number; notes: Notes };
  type Sounds = { sounds?: { number: number; notes: Notes; audible: boolean }[]; tick?: Tick };
  type Words = { kind: string; title: string; above?: string; lines?: string[]; countdown?: string };
  type Lists = { pictures?: Picture[]; players?: Player[]; finds?: Find[]; buttons?: Button[] };
  type Page = Words & Lists & Sounds & { way_out?: Button; search?: Search; busy?: boolean };
  type Hunt = Page & { pictures: Picture[]; way_out: Button; search: Search };
  type Naming = { names: string[]; typing: boolean; names_expire: boolean };
  type Hello = Naming & { seated: boolean; warns: boolean; moved: string | null };
}
