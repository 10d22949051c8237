// Talking to the hub or the studio, and telling the user how it went.

import { within } from "./dom.js";
import { language, t } from "./words.js";

const toastLine = document.querySelector("#toast");
const underWay = new Map(); // Each order that has not been answered, with what to say of it meanwhile.
let told = { text: "", refused: false, stays: false };
let toastTimer;

/** `csrf` is null while signed out. `changed` is called after anything that may have changed the hub. */
export const session = { csrf: null, changed() {}, unreachable: t("The hub does not answer. Check the Wi-Fi.") };

export class Refusal extends Error {}

export async function get(path) {
  return (await accepted(await fetch(path, { signal: within(8000), headers: { "Accept-Language": language } }))).json();
}

/** `body` is a file, or a value to send as JSON. `progress` is told the share of a file that has been sent. */
export async function post(path, body = {}, progress = () => {}) {
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json", "Accept-Language": language };
  if (session.csrf) headers["X-Gaze-CSRF"] = session.csrf;
  const sending = isFile ? sendFile(path, headers, body, progress) : fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
  return accepted(await sending);
}

/** `fetch` tells nothing of an upload's progress. */
function sendFile(path, headers, file, progress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", path);
    Object.entries(headers).forEach(([name, value]) => request.setRequestHeader(name, value));
    request.upload.onprogress = ({ loaded, total }) => progress(loaded / total);
    request.onload = () => resolve(new Response(request.responseText || null, { status: request.status }));
    request.onerror = request.onabort = reject;
    request.send(file);
  });
}

async function accepted(response) {
  if (response.ok) return response;
  if (response.status === 401) session.csrf = null;
  const answer = await response.json().catch(() => ({}));
  throw new Refusal(answer.error ?? t("That was refused ({status}).", response));
}

export const explain = (error) => (error instanceof Refusal ? error.message : session.unreachable);

export const isSendingFile = () => [...underWay.keys()].some((key) => key instanceof Blob);

/**
 * Post, say how it is going, then show `done` or the refusal. `done` may be a function of the answer.
 * Returns the response if it was done. An order that is under way is not given again.
 */
export async function order(path, body, done = "") {
  const isFile = body instanceof Blob;
  const key = isFile ? body : path + JSON.stringify(body);
  if (underWay.has(key)) return null;
  const meanwhile = (text) => underWay.has(key) && (underWay.set(key, text), drawToast());
  const progress = (share) =>
    meanwhile(share < 1 ? t("Sending {name}: {percent}%", { name: body.name, percent: Math.floor(share * 100) }) : t("Working on {name}…", body));
  underWay.set(key, "");
  toast("");
  const slow = isFile ? void progress(0) : setTimeout(meanwhile, 1000, t("Working on it…"));
  try {
    const response = await post(path, body, progress);
    toast(typeof done === "function" ? done(await response.clone().json()) : done, false, isFile);
    return response;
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

/** One that `stays` is for somebody who may have looked away. A tap on it, or the next one, ends it. */
export function toast(text, refused = false, stays = false) {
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
