// What a page keeps in the browser. One that blocks cookies throws at the very mention of `localStorage`.

/** Where the browser keeps nothing, or no more, a value lasts as long as the page. */
class Shelf {
  /** @type {Map<string, string | null>} */
  #unsaved = new Map();

  /** @param {"localStorage" | "sessionStorage"} name */
  constructor(name) {
    this.name = name;
  }

  /** @param {string} key */
  get(key) {
    try {
      if (!this.#unsaved.has(key)) return window[this.name].getItem(key);
    } catch {}
    return this.#unsaved.get(key) ?? null;
  }

  /** Null takes it away. Returns whether the change will outlast the page. @param {string} key @param {string | null} value */
  set(key, value) {
    try {
      if (value === null) window[this.name].removeItem(key);
      else window[this.name].setItem(key, value);
      this.#unsaved.delete(key);
      return true;
    } catch {
      this.#unsaved.set(key, value);
      return false;
    }
  }
}

export const inBrowser = new Shelf("localStorage");
export const inTab = new Shelf("sessionStorage");

/** By trying one, since `navigator.cookieEnabled` overlooks a block on one site. */
export function keepsCookies() {
  // biome-ignore-start lint/suspicious/noDocumentCookie: Plain HTTP has no cookieStore.
  document.cookie = "gaze_trial=1; samesite=strict";
  const isKept = document.cookie.includes("gaze_trial=");
  document.cookie = "gaze_trial=; samesite=strict; max-age=0";
  // biome-ignore-end lint/suspicious/noDocumentCookie: As above.
  return isKept;
}
