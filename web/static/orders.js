// Giving the hub or the studio an order, and telling the user how it went.

import { post, Refusal, reason, session } from "./api.js";
import { $ } from "./dom.js";
import { language, t } from "./words.js";

const toastLine = $("#toast");
const underWay = new Map(); // Each order that has not been answered, with what to say of it meanwhile.
let told = { text: "", refused: false, stays: false };
let toastTimer = 0;

/** @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Refusal)) return session.unreachable;
  return reason(error) || t("That was refused ({status}).", error);
}

export const isSendingFile = () => [...underWay.keys()].some((key) => key instanceof File);

/**
 * Post, say how it is going, then show `done` or the refusal. `done` may be a function of the answer.
 * Returns the answer if it was done. An order that is under way is not given again.
 * @param {string} path @param {object} [body] @param {string | ((answer: never) => string)} done
 */
export async function order(path, body, done = "") {
  const isFile = body instanceof File;
  const key = isFile ? body : path + JSON.stringify(body);
  if (underWay.has(key)) return null;
  /** @param {string} text */
  function meanwhile(text) {
    if (underWay.has(key)) underWay.set(key, text);
    drawToast();
  }
  function progress(share = 0) {
    const values = { name: isFile && body.name, percent: Math.floor(share * 100) };
    meanwhile(share < 1 ? t("Sending {name}: {percent}%", values) : t("Working on {name}…", values));
  }
  underWay.set(key, "");
  toast("");
  const slow = isFile ? void progress() : setTimeout(meanwhile, 1000, t("Working on it…"));
  try {
    const answer = await post(path, body, { progress });
    toast(typeof done === "function" ? done(/** @type {never} */ (answer)) : done, false, isFile);
    return answer;
  } catch (error) {
    toast(explain(error), true, isFile);
    return null;
  } finally {
    clearTimeout(slow);
    underWay.delete(key);
    drawToast();
    session.changed();
  }
}

/** Opens the virtual table, whose address the order answers with. @param {string} path @param {object} [body] */
export async function orderPage(path, body) {
  const tab = window.open(); // Now, while the click still allows it.
  tab?.document.body.append(t("Laying the table…"));
  const close = () => tab?.close();
  addEventListener("pagehide", close); // Nothing would be left to send the tab on.
  const address = await order(path, body);
  removeEventListener("pagehide", close);
  if (!address) return close();
  const url = new URL(address);
  url.searchParams.set("language", language);
  (tab ?? window).location.href = url.href;
}

/** One that `stays` is for somebody who may have looked away. A tap on it, or the next one, ends it. */
export function toast(text = "", refused = false, stays = false) {
  clearTimeout(toastTimer);
  told = { text, refused, stays };
  if (text && !stays) toastTimer = setTimeout(toast, refused ? 12000 : 5000, "");
  drawToast();
}

function drawToast() {
  const text = told.text || [...underWay.values()].find(Boolean) || "";
  if (toastLine.textContent !== text) toastLine.textContent = text;
  toastLine.classList.toggle("refused", told.refused);
  toastLine.classList.toggle("stays", told.stays);
}

toastLine.onclick = () => toast("");
