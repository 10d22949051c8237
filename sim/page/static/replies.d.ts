// What the table sends, from sim/page/visit.py, and what its page can ask for.

declare namespace Table {
  type Hat = { reading: string; brightness: number; keys: string[] };
  type Unit = Named & Hat & { bot: boolean; eye_mm: number[]; look_at_mm: number[] };
  type Tip = { move: string; step: string | null; ring: [x: number, y: number] | null };
  type Shown = { page: Phone.Page | null; heard?: Phone.Sounds; selected?: string; enlarged?: boolean };
  type Board = { base_mm: number | null; bumps: number; obstacle: string; tip?: Tip | null };
  type Hub = { skill: string | null; console_url: string | null; operator_password: string | null };
  type State = Shown & Board & Hub & { units: Unit[]; followed: number };
  type Send = (request: { type: string; [field: string]: unknown }) => unknown;
  type Wishes = Record<"switchView" | "openMenu" | "closeMenu" | "goHome", Act> & {
    follow(place: number): void;
    skill(skill: string): void;
  };
}
