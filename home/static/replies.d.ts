// What the home page's server sends, from home/server.py.

declare namespace Home {
  type Entry = Record<"id" | "name" | "about", string> & Record<"boards" | "papers", string[]> & {
    built_in: boolean;
    checked: { name: string; check: Check; targets: CheckedTarget[] }[];
  };
  type Table = { url: string | null; address: string; networks: Record<string, string>; reach: Reach };
  type State = { shelf: Entry[]; out: string; table: Table | null; folders: string[] };
}
