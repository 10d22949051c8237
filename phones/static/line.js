// The line to the table: requests up, and this phone's screens down.

import { within } from "./dom.js";
import { language } from "./words.js";

const SILENT_MS = 7000; // The server pings every 3 s.
const RETRY_MS = 1000;

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** GET, or POST of `body`: a photo, or a value to send as JSON. */
export async function ask(path, body) {
  const options = { signal: within(15000), headers: { "X-Gaze": "1", "Accept-Language": language } };
  if (body instanceof Blob) {
    Object.assign(options, { method: "POST", body });
  } else if (body) {
    Object.assign(options, { method: "POST", body: JSON.stringify(body) });
    options.headers["Content-Type"] = "application/json";
  }
  const response = await fetch(path, options);
  const answer = await response.json();
  if (!response.ok) throw new Refusal(response.status, answer.error);
  return answer;
}

/** Calls `on.screen(page)`, `on.line(isUp)`, and `on.unseated(hello)` when the seat has gone. */
export class ScreenStream {
  #source = null;
  #timer = null;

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

  #expect(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#recover(), ms);
  }

  async #recover() {
    const source = this.#source;
    source.close();
    const hello = await ask("/api/hello").catch(() => null);
    if (source !== this.#source) return;
    if (!hello) {
      this.on.line(false);
      this.#expect(RETRY_MS);
    } else if (hello.seated) this.open();
    else this.on.unseated(hello);
  }
}
