// What the studio sends, from studio/page/workspace.py.

declare namespace Studio {
  type Numbered = [number: number, name: string];
  type Label = { language?: string; [text: string]: string | undefined };
  type Source = { id: string; name: string; file: string; labels: Label[] };
  type Preview = { preview: string | null; is_whole: boolean; refusal: string | null; warnings: string[] };
  type Picture = Source & Preview & {
    difficulty: Difficulty | null;
    background: string;
    board: number | null;
  };
  type Place = [x: number, y: number];
  type Stroke = { tool: "rub out" | "bring back"; width: number; points: Place[] };
  type Mends = { crop: number[]; turn_deg: number; strokes: Stroke[] };
  type Target = { id: string; name: string; difficulty: Difficulty };
  type Labelled = Target & { caption?: string; credit?: string; language?: string };
  type Making = Record<"pages" | "sheets" | "joints" | "minutes", number>;
  type Notes = { advice: string[]; warnings: string[]; has_old_labels: boolean; out_of_reach: string[] };
  type Targets = { targets: Target[]; labels: Record<string, object>; sources: Record<string, string> };
  type Board = Making & Notes & Targets & { number: number; name: string; pack: string } & Files;
  type Files = { has_lesson: boolean; share: number[] };
  type Exhibit = { width_cm: number; table_cm: number };
  type Paint = { look: "party" | "plain"; grey: boolean; decoys: boolean };
  type Options = Paint & { name: string; size: "quick" | "classic"; paper: string; exhibit: Exhibit | null };
  type Sharing = { boards: number; places: Record<string, number>; added: number };
  type Forecast = Sharing & { warnings: string[]; refusal: string | null };
  type Job = { words: string; percent: number };
  type Fixed = { folder: string; languages: string[]; limits: Record<string, number> };
  type Album = { pictures: Picture[]; removed: Numbered[]; remarks: string[]; forecast: Forecast };
  type Work = { options: Options; job: Job | null; boards: Numbered[]; board: Board | null };
  type State = Fixed & Album & Work & { problems: string[]; home: string | null };
  type Built = State & { board: Board };
}
