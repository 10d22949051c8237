// The line to the table: requests up, and this phone's screens down.

import { get, post } from "../../web/static/api.js";
import { language } from "../../web/static/words.js";

const SILENT_MS = 7000; // The server pings every 3 s.
const RETRY_MS = 1000;
const PATIENCE_MS = 15000;

/** @type {(path: string, body: object) => ReturnType<typeof post>} */
export const ask = (path, body) => post(path, body, { limitMs: PATIENCE_MS });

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
