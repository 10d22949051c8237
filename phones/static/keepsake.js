// Something to keep: the photos that this phone's player got accepted in their latest game, and a card of them.
// They stay in this browser. Nothing here makes a request.

import { button } from "../../web/static/controls.js";
import { h, show } from "../../web/static/dom.js";
import { locale, t } from "../../web/static/words.js";

const MOST_PHOTOS = 36;
const [WIDTH_PX, MARGIN_PX, GAP_PX] = [1080, 48, 20];
const [INK, PAPER, GOLD] = ["#14161f", "#f6efe0", "#e8a33a"];
const FILE_NAME = "gaze.jpg";

/**
 * Bytes, since Safari stores no Blob in a private window.
 * @typedef {{ target: string, name: string, bytes: ArrayBuffer }} Photo
 * @typedef {{ room: string, unixMs: number, photos: Photo[], card?: Phone.ResultCard }} Album
 */

/** @type {Album | undefined} */
let album = await stored("readonly", (store) => store.get("latest"));

/** A new game's first find takes the place of the last game's. @type {(find: Phone.Kept, photo: Blob) => Promise<void>} */
export async function keep({ room, target, name }, photo) {
  const bytes = await photo.arrayBuffer();
  const same = album?.room === room ? album : undefined;
  const photos = [...(same?.photos.filter((one) => one.target !== target) ?? []), { target, name, bytes }];
  await save({ room, unixMs: Date.now(), photos: photos.slice(-MOST_PHOTOS), card: same?.card });
}

/** For the next who has this phone. */
export const eraseAlbum = () => save(undefined);

export const hasAlbum = () => album !== undefined;

export const keepsAlbums = async () =>
  (await stored("readwrite", (store) => store.put(true, "trial"))) !== undefined;

/** On a game's result, and afterwards at home. @type {(page: Phone.Page, dialog: HTMLDialogElement) => Child} */
export function cardButton({ kind, card }, dialog) {
  const isItsResult = card !== undefined && card.room === album?.room;
  if (album && isItsResult && JSON.stringify(card) !== JSON.stringify(album.card)) save({ ...album, card });
  return (isItsResult || kind === "rooms") && albumButton(dialog);
}

/** @param {HTMLDialogElement} dialog */
export function albumButton(dialog) {
  const shown = album;
  return shown && button(t("Your card"), () => offer(shown, dialog), { style: "keepsake" });
}

/** @param {Album | undefined} next */
function save(next) {
  album = next;
  return stored("readwrite", (store) => store.put(next, "latest"));
}

/**
 * Where the browser stores nothing, the album lasts as long as the page.
 * @type {(mode: IDBTransactionMode, ask: (store: IDBObjectStore) => IDBRequest) => Promise<Album | undefined>}
 */
async function stored(mode, ask) {
  /** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
  const answer = (request) =>
    new Promise((resolve, onerror) =>
      Object.assign(request, { onsuccess: () => resolve(request.result), onerror })
    );
  try {
    const opening = indexedDB.open("gaze");
    opening.onupgradeneeded = () => opening.result.createObjectStore("album");
    const database = await answer(opening);
    const request = ask(database.transaction("album", mode).objectStore("album"));
    database.close();
    return await answer(request);
  } catch {
    return undefined;
  }
}

/** Only a secure page may share, but any may save. @type {(album: Album, dialog: HTMLDialogElement) => Promise<void>} */
async function offer(album, dialog) {
  const files = [new File([await drawn(album)], FILE_NAME, { type: "image/jpeg" })];
  const href = URL.createObjectURL(files[0]);
  dialog.addEventListener("close", () => URL.revokeObjectURL(href), { once: true });
  dialog.replaceChildren();
  show(
    dialog,
    h("h2.unseen", { id: "asked" }, t("Your card")),
    h("img.keepsake", { src: href, alt: album.photos.map((photo) => photo.name).join(", ") }),
    h("small", t("Your photos are kept on this phone only.")),
    navigator.canShare?.({ files }) && button(t("Share"), () => navigator.share({ files }).catch(() => {})),
    h("a.button.main", { href, download: FILE_NAME }, t("Save")),
    button(t("Close"), () => dialog.close(), { style: "quiet" }),
  );
  if (!dialog.open) dialog.showModal();
}

/** @type {(album: Album) => Promise<Blob>} */
async function drawn({ photos, card, unixMs }) {
  const lines = card?.lines ?? [];
  const columns = Math.ceil(Math.sqrt(photos.length));
  const pitch = (WIDTH_PX - 2 * MARGIN_PX + GAP_PX) / columns;
  const [side, namePx, top] = [pitch - GAP_PX, Math.min(40, pitch / 8), 170 + 60 * lines.length];
  const rowPx = pitch + 1.4 * namePx;
  const height = Math.round(top + Math.ceil(photos.length / columns) * rowPx + 100);
  const canvas = h("canvas", { width: WIDTH_PX, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  /** @type {(text: string, font: string, colour: string, y: number, x?: number, room?: number) => void} */
  function write(text, font, colour, y, x = WIDTH_PX / 2, room = WIDTH_PX - 2 * MARGIN_PX) {
    Object.assign(pen, { font, fillStyle: colour, textAlign: "center" }).fillText(text, x, y, room);
  }

  Object.assign(pen, { fillStyle: INK }).fillRect(0, 0, WIDTH_PX, height);
  write(card?.title ?? "Gaze", "bold 84px Georgia, serif", GOLD, 120);
  for (const [at, line] of lines.entries()) write(line, "46px sans-serif", PAPER, 190 + 60 * at);
  for (const [at, { name, bytes }] of photos.entries()) {
    const photo = await createImageBitmap(new Blob([bytes], { type: "image/jpeg" }));
    const [row, crop] = [Math.floor(at / columns), Math.min(photo.width, photo.height)];
    const spare = columns - Math.min(columns, photos.length - row * columns);
    const [x, y] = [MARGIN_PX + ((at % columns) + spare / 2) * pitch, top + row * rowPx];
    pen.drawImage(photo, (photo.width - crop) / 2, (photo.height - crop) / 2, crop, crop, x, y, side, side);
    write(name, `${namePx}px sans-serif`, PAPER, y + side + 1.2 * namePx, x + side / 2, side);
    photo.close();
  }
  const day = new Date(unixMs).toLocaleDateString(locale, { dateStyle: "long" });
  write(["Gaze", day].join(" · "), "bold 38px Georgia, serif", GOLD, height - MARGIN_PX);
  return new Promise((resolve) => canvas.toBlob((file) => file && resolve(file), "image/jpeg", 0.9));
}
