// A phone's test of itself. Its report is in English, for a bug report, and has no address, code, name or label:
// a camera's label can be its owner's name.

import { get } from "../../web/static/api.js";
import { button } from "../../web/static/controls.js";
import { $, h, pause, show } from "../../web/static/dom.js";
import { inBrowser, keepsCookies } from "../../web/static/storage.js";
import { language, t } from "../../web/static/words.js";
import { LiveCamera, photoFrom } from "./camera.js";
import { keepsAlbums } from "./keepsake.js";

const TRIPS = 5;
const SLOW_MS = 1000;
const FIRST_FRAME_MS = 5000;
const EXIF_BYTES = 65536;
const PARTS = { connection: t("Connection"), storage: t("Storage"), camera: t("Camera"), lens: t("Lens") };

/**
 * `said` is for the player, and `facts` for the report. With no `good`, it has not been judged.
 * @typedef {{ good?: boolean, said: string, facts?: object }} Finding
 * @typedef {Partial<Record<keyof typeof PARTS, Finding>> & { photo?: Blob }} Findings
 */

/** @type {(dialog: HTMLDialogElement, version: string, live: boolean) => Child} */
export const selfTestButton = (dialog, version, live) =>
  button(t("Test this phone"), () => run(dialog, version, live), { style: "quiet" });

/** @type {(dialog: HTMLDialogElement, version: string, live: boolean) => Promise<void>} */
async function run(dialog, version, live) {
  const parts = /** @type {(keyof typeof PARTS)[]} */ (Object.keys(PARTS));
  /** @type {Findings} */
  const found = {};
  const [list, picture, copied] = [
    h("ul.self-test"),
    h("img.trial", { alt: "" }),
    h("small", { role: "status" }),
  ];
  const report = h("textarea", { readonly: true, rows: 3, lang: "en", "aria-label": t("Report") });
  const file = h("input", { type: "file", accept: "image/*", capture: "environment", hidden: true });

  /** @param {Findings} more */
  function learn(more) {
    Object.assign(found, more);
    URL.revokeObjectURL(picture.src);
    picture.hidden = !found.photo;
    if (found.photo) picture.src = URL.createObjectURL(found.photo);
    show(list, parts.map((part) => row(PARTS[part], found[part])));
    report.value = [
      `gaze: ${version}, ${location.protocol.slice(0, -1)}, ${language}, ${innerWidth}x${innerHeight}`,
      navigator.userAgent,
      ...parts.map((part) =>
        `${part}: ${JSON.stringify({ good: found[part]?.good, ...found[part]?.facts })}`
      ),
    ].join("\n");
    show(copied);
  }

  /** The old way, since plain HTTP has no `navigator.clipboard`. */
  function copy() {
    report.select();
    if (!document.execCommand("copy")) return show(copied, t("Select the report, and copy it."));
    show(copied, t("Copied."));
    $("dialog .foot button").focus();
  }

  file.onchange = async () => {
    const [taken] = file.files ?? [];
    file.value = "";
    if (taken) learn(await cameraApp(taken));
  };
  dialog.replaceChildren();
  show(dialog, h("h2", { id: "asked", tabindex: -1, autofocus: true }, t("Test this phone")),
    h("", { role: "status" }, list), picture, file, button(t("Take a test photo"), () => file.click()),
    report,
    h(".foot", copied, button(t("Copy the report"), copy),
      button(t("Close"), () => dialog.close(), { style: "quiet" })));
  const untried = { said: t("Take a test photo.") };
  learn(live ? {} : { camera: untried, lens: untried });
  dialog.showModal();
  await Promise.all(
    [connection(), storage(), ...(live ? [liveCamera(dialog)] : [])].map((test) => test.then(learn)),
  );
}

/** @type {(name: string, finding?: Finding) => Child} */
function row(name, { good, said } = { said: t("Checking…") }) {
  const [mark, style] = good === undefined ? ["·", false] : good ? ["✓", "good"] : ["✕", "bad"];
  return h("li", { class: style }, h("span.box", { "aria-hidden": "true" }, mark),
    h("span", h("b", name), h("small", said)));
}

/** @returns {Promise<Findings>} */
async function connection() {
  const trips_ms = [];
  try {
    while (trips_ms.length < TRIPS) {
      const beganMs = performance.now();
      await get("/static/icon.svg");
      trips_ms.push(Math.round(performance.now() - beganMs));
    }
  } catch (error) {
    const facts = { trips_ms, error: nameOf(error) };
    return { connection: { good: false, said: t("The table does not answer. Check the Wi-Fi."), facts } };
  }
  const ms = [...trips_ms].sort((one, other) => one - other)[TRIPS >> 1];
  const good = ms < SLOW_MS;
  const said = good ? t("The table answers in {ms} ms.", { ms }) : t("The Wi-Fi is slow. Move nearer to it.");
  return { connection: { good, said, facts: { trips_ms } } };
}

/** @returns {Promise<Findings>} */
async function storage() {
  const facts = {
    cookies: keepsCookies(),
    choices: inBrowser.set("gaze-trial", "1"),
    card: await keepsAlbums(),
  };
  inBrowser.set("gaze-trial", null);
  const good = Object.values(facts).every(Boolean);
  const said = !facts.cookies
    ? t("This browser blocks cookies. Allow them for this page, then try again.")
    : good
    ? t("Your place, choices and card are kept.")
    : t("You can play, but a reload may lose your choices or your card.");
  return { storage: { good, said, facts } };
}

/** @type {(dialog: HTMLDialogElement) => Promise<Findings>} */
async function liveCamera(dialog) {
  const camera = new LiveCamera(Object.assign(h("video.trial", { playsinline: true }), { muted: true }));
  dialog.querySelector("img")?.before(camera.video); // A phone plays no video that is out of sight.
  try {
    await camera.open();
    for (let waitedMs = 0; !camera.hasPicture && waitedMs < FIRST_FRAME_MS; waitedMs += 100) await pause(100);
    const photo = await camera.photo(3);
    if (!photo) throw new DOMException("", "NoFrameError");
    const { deviceId, facingMode: facing, width, height } = camera.settings;
    const lens = {
      number: camera.lenses.findIndex((one) => one.deviceId === deviceId) + 1,
      of: camera.lenses.length,
    };
    const good = facing !== "user";
    const said = good
      ? t("Lens {number} of {of}. Is the photo sharp?", lens)
      : t("Only the front camera opens.");
    return {
      photo,
      camera: { good: true, said: t("The live viewfinder works."), facts: { way: "live", width, height } },
      lens: { good, said, facts: { ...lens, facing } },
    };
  } catch (error) {
    const facts = { way: "live", error: nameOf(error) };
    const said = facts.error === "NotAllowedError"
      ? t("The live camera is not allowed. Allow it in the browser’s settings for this page.")
      : t("No live camera answers. Close other apps that use it.");
    return { camera: { good: false, said, facts }, lens: { said: t("Take a test photo.") } };
  } finally {
    camera.close();
    camera.video.remove();
  }
}

/** @type {(file: File) => Promise<Findings>} */
async function cameraApp(file) {
  const facts = { way: "app", type: file.type, bytes: file.size };
  try {
    const [photo, mm] = [await photoFrom(file), await focalLengthMm(file)];
    const said = mm
      ? t("Like a {mm} mm lens. Is the photo sharp?", { mm })
      : t("The photo names no lens. Is it sharp?");
    return {
      photo,
      camera: { good: true, said: t("The camera app works."), facts },
      lens: { good: mm ? true : undefined, said, facts: { equivalent_mm: mm } },
    };
  } catch (error) {
    const said = /** @type {Error} */ (error).message;
    return {
      photo: undefined,
      camera: { good: false, said, facts },
      lens: { said: t("Take a test photo.") },
    };
  }
}

/** EXIF's FocalLengthIn35mmFilm, whose entry is one short, in either byte order. Else 0. @param {File} file */
async function focalLengthMm(file) {
  const bytes = new DataView(await file.slice(0, EXIF_BYTES).arrayBuffer());
  for (let at = 0; at + 10 <= bytes.byteLength; at++) {
    for (const little of [true, false]) {
      const entry = [
        bytes.getUint16(at, little),
        bytes.getUint16(at + 2, little),
        bytes.getUint32(at + 4, little),
      ];
      if (entry[0] === 0xa405 && entry[1] === 3 && entry[2] === 1) return bytes.getUint16(at + 8, little);
    }
  }
  return 0;
}

/** Its message could quote an address. @param {unknown} error */
const nameOf = (error) => (error instanceof Error ? error.name : "UnknownError");
