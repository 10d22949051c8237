// The line to the table: requests up, and this phone's screens down.

import { get, post, Refusal } from "../../web/static/api.js";
import { pause } from "../../web/static/dom.js";
import { language } from "../../web/static/words.js";

const SILENT_MS = 7000; // The server pings every 3 s.
const RETRY_MS = 1000;
const PATIENCE_MS = 15000;
const RESEND_MS = 500;
const PHOTO_PATIENCE_MS = 45000;
const NOT_NOW = new Set([408, 429, 503]);

/** @type {(path: string, body: object) => ReturnType<typeof post>} */
export const askOnce = (path, body) => post(path, body, { limitMs: PATIENCE_MS });

/**
 * Safari fails a POST on a connection that has died meanwhile, where others make a new one. A repeat is harmless,
 * since a tap names a button that has then gone.
 * @type {typeof askOnce}
 */
export const ask = (path, body) =>
  askOnce(path, body).catch((
    error,
  ) => (error instanceof TypeError ? askOnce(path, body) : Promise.reject(error)));

/**
 * Sends it until the table answers, under a name by which the table knows a repeat. `delayed` is called if that
 * takes more than one try. Rejects with the last error.
 * @type {(path: string, photo: Blob, delayed: Act) => ReturnType<typeof post>}
 */
export async function deliver(path, photo, delayed) {
  const name = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const untilMs = performance.now() + PHOTO_PATIENCE_MS;
  for (;;) {
    try {
      return await askOnce(`${path}?photo=${name}`, photo);
    } catch (error) {
      if ((error instanceof Refusal && !NOT_NOW.has(error.status)) || performance.now() > untilMs)
        throw error;
    }
    delayed();
    await pause(RESEND_MS);
  }
}

export class ScreenStream {
  /** @type {EventSource | null} */
  #source = null;
  #timer = 0;

  /**
   * @param {{ screen(page: Phone.Page): void, line(isUp: boolean): void, unseated(hello: Phone.Hello): void
   *   }} on
   */
  constructor(on) {
    this.on = on;
  }

  open() {
    this.close();
    this.#source = new EventSource(`/api/screens?language=${language}`);
    this.#expect(SILENT_MS);
    let isBroken = false;
    const heard = () => {
      isBroken = false;
      this.#expect(SILENT_MS);
      this.on.line(true);
    };
    this.#source.addEventListener("ping", heard);
    this.#source.onmessage = ({ data }) => {
      heard();
      this.on.screen(JSON.parse(data));
    };
    // Each stream ends by design, and the browser reopens it within this time unless something is wrong.
    this.#source.onerror = () => {
      if (!isBroken) this.#expect(RETRY_MS);
      isBroken = true;
    };
  }

  close() {
    clearTimeout(this.#timer);
    this.#source?.close();
    this.#source = null;
  }

  /** @param {number} ms */
  #expect(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#recover(), ms);
  }

  async #recover() {
    const source = this.#source;
    source?.close();
    const hello = await get("/api/hello", PATIENCE_MS).catch(() => null);
    if (source !== this.#source) return;
    if (!hello) {
      this.on.line(false);
      this.#expect(RETRY_MS);
    } else if (hello.seated) this.open();
    else this.on.unseated(hello);
  }
}
