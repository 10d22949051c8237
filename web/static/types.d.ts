// What `h` takes and gives. Each page has its server's replies in a replies.d.ts.

type Child = Node | string | number | false | null | undefined | Child[];
type Act = () => unknown;
type Tag<S> = S extends `${infer Name}${"." | "#"}${string}` ? Name : S;
type Tags = HTMLElementTagNameMap;
type ElementOf<S> = Tag<S> extends keyof Tags ? Tags[Tag<S>] : HTMLElement;
type Events = HTMLElementEventMap;
type Handlers<E> = { [K in keyof Events as `on${K}`]?: false | ((on: Events[K] & { target: E }) => unknown) };
type Attributes<E> = Handlers<E> & { key?: unknown; vars?: object; [name: string]: unknown };
type Named = { name: string; colour: string };
type Difficulty = "easy" | "medium" | "hard";

/** Whether any phone has got through to a laptop. */
type Reach = { reached: boolean; to_try: string[]; warnings: string[] };

type SolidFault = "turned" | "slid" | "missing" | "unseen";
/** A board's last check. One of an enrolled board has no `solids`. */
type Check = { by: string; unix_s: number | null; solids: Record<string, SolidFault> | null };
type CheckedTarget = { name: string; failed: boolean };
