// The two sources of a photo: the live camera, and a file from the camera app. Both give small upright JPEGs.

import { pause } from "../../web/static/dom.js";
import { inBrowser } from "../../web/static/storage.js";
import { t } from "../../web/static/words.js";

const SIDE_PX = 640;
const QUALITY = 0.88;
const LENS = "gaze-lens";
const MAX_FILE_BYTES = 40e6;
// Android's camera 0. Asked for one that faces back, Chromium opens the last, which may be unable to focus.
const MAIN_LENS = /^camera2? 0, facing back/i;

export class LiveCamera {
  /** @type {MediaDeviceInfo[]} */
  lenses = [];
  /** @type {MediaStream | null} */
  #stream = null;
  #opened = 0;

  /** @param {HTMLVideoElement} video */
  constructor(video) {
    this.video = video;
  }

  get isOpen() {
    return this.#stream?.active === true;
  }

  get settings() {
    return this.#stream?.getVideoTracks()[0].getSettings() ?? {};
  }

  /** Rejects as getUserMedia does. @returns {Promise<void>} */
  async open() {
    this.close(); // Most phones cannot open a second lens beside the first.
    const opening = this.#opened;
    const size = { width: { ideal: 1280 }, height: { ideal: 960 } };
    /** @param {MediaTrackConstraints} lens */
    const ask = (lens) => navigator.mediaDevices.getUserMedia({ video: { ...size, ...lens } });
    const usual = () => ask({ facingMode: "environment" });
    const remembered = inBrowser.get(LENS);
    const stream = await (remembered ? ask({ deviceId: { exact: remembered } }).catch(usual) : usual());
    if (opening !== this.#opened) return stop(stream); // It was closed while the browser was asking.
    this.video.srcObject = this.#stream = stream;
    this.play();
    const devices = /** @type {InputDeviceInfo[]} */ (await navigator.mediaDevices.enumerateDevices());
    this.lenses = devices.filter((one) =>
      one.kind === "videoinput" && !one.getCapabilities?.().facingMode?.includes("user")
    );
    // Lenses have no labels until one has been opened, and a browser may give them new ids on a later visit.
    if (opening !== this.#opened || this.lenses.some((lens) => lens.deviceId === remembered)) return;
    const main = this.lenses.find((lens) => MAIN_LENS.test(lens.label));
    if (!main) return;
    inBrowser.set(LENS, main.deviceId);
    if (main.deviceId !== this.settings.deviceId) await this.open();
  }

  /** A phone may pause the video for a call, and every shot would then be of its last frame. */
  play() {
    if (this.video.paused) this.video.play().catch(() => {});
  }

  close() {
    this.#opened++;
    if (this.#stream) stop(this.#stream);
    this.video.srcObject = this.#stream = null;
  }

  /** The browser's own choice may be an ultra-wide lens, or one that cannot focus on a table. */
  chooseNextLens() {
    // From the last one chosen, or a lens that will not open would be the next for ever.
    const deviceId = inBrowser.get(LENS) ?? this.settings.deviceId;
    const place = this.lenses.findIndex((lens) => lens.deviceId === deviceId);
    inBrowser.set(LENS, this.lenses[(place + 1) % this.lenses.length].deviceId);
    this.close();
  }

  get hasPicture() {
    return this.isOpen && this.video.readyState >= this.video.HAVE_CURRENT_DATA;
  }

  /** The sharpest of a few in a row, since the tap itself shakes the first. Blur makes a JPEG smaller. */
  async photo(count = 1) {
    const taken = [];
    while (taken.length < count && this.hasPicture) {
      if (taken.length) await pause(50);
      taken.push(shrunk(this.video, this.video.videoWidth, this.video.videoHeight));
    }
    return (await Promise.all(taken)).sort((one, other) => other.size - one.size)[0] ?? null;
  }
}

/**
 * Rejects with words for the player. The browser applies the file's EXIF rotation as it decodes.
 * @param {File} file
 */
export async function photoFrom(file) {
  if (file.size > MAX_FILE_BYTES) throw new Error(t("That photo is larger than 40 MB."));
  const image = new Image();
  image.src = URL.createObjectURL(file);
  try {
    await new Promise((resolve, reject) => Object.assign(image, { onload: resolve, onerror: reject }));
    return await shrunk(image, image.naturalWidth, image.naturalHeight);
  } catch {
    throw new Error(t("That file is not a photo that this phone can open."));
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

/**
 * By halves, since in one leap some browsers skip pixels, and thin lines break up.
 * @type {(source: CanvasImageSource, width: number, height: number) => Promise<Blob>}
 */
async function shrunk(source, width, height) {
  const scale = Math.min(1, SIDE_PX / Math.max(width, height));
  const step = scale < 0.5 ? Math.min(0.5, 4 * scale) : scale;
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [width, height].map((side) => Math.max(1, Math.round(side * step)));
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.imageSmoothingQuality = "high";
  context.drawImage(source, 0, 0, canvas.width, canvas.height);
  const photo = await (step === scale ? jpeg(canvas) : shrunk(canvas, canvas.width, canvas.height));
  canvas.width = canvas.height = 0; // Safari frees a canvas late, and refuses new ones once they fill its quota.
  return photo;
}

/** @param {HTMLCanvasElement} canvas */
const jpeg = (canvas) => new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", QUALITY));

/** @param {MediaStream} stream */
function stop(stream) {
  for (const track of stream.getTracks()) track.stop();
}
