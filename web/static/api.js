// Talking to the hub or the studio, and telling the user how it went.

import { h, within } from "./dom.js";

const toastLine = document.querySelector("#toast");
const dialog = document.querySelector("dialog");
let toastTimer;

/** `csrf` is null while signed out. `changed` is called after anything that may have changed the hub. */
export const session = { csrf: null, changed() {}, unreachable: "The hub does not answer. Check the Wi-Fi." };

export class Refusal extends Error {}

export async function get(path) {
  return (await send(path, { signal: within(8000) })).json();
}

/** `body` is a file, or a value to send as JSON. */
export function post(path, body = {}) {
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  if (session.csrf) headers["X-Gaze-CSRF"] = session.csrf;
  return send(path, { method: "POST", headers, body: isFile ? body : JSON.stringify(body) });
}

async function send(path, options) {
  const response = await fetch(path, options);
  if (response.ok) return response;
  if (response.status === 401) session.csrf = null;
  const answer = await response.json().catch(() => ({}));
  if (answer.https) location.assign(answer.https + location.hash);
  throw new Refusal(answer.error ?? `That was refused (${response.status}).`);
}

export const explain = (error) => (error instanceof Refusal ? error.message : session.unreachable);

/** Post, then show `done` or the refusal. Returns the response if it was done. */
export async function order(path, body, done = "") {
  try {
    const response = await post(path, body);
    toast(done);
    return response;
  } catch (error) {
    toast(explain(error), true);
    return null;
  } finally {
    session.changed();
  }
}

export function toast(text, refused = false) {
  clearTimeout(toastTimer);
  toastLine.textContent = text;
  toastLine.classList.toggle("refused", refused);
  toastTimer = setTimeout(() => (toastLine.textContent = ""), refused ? 12000 : 5000);
}

/** Resolves to whether the operator pressed `verb`. `field` is an input for them to fill in first. */
export function ask(question, detail, verb, { field = null, harmless = false } = {}) {
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const agree = h("button.primary", { value: "yes", class: !harmless && "danger" }, verb);
  const text = [h("h3", { id: "question" }, question), h("p.quiet", null, detail)];
  dialog.replaceChildren(h("form.card", { method: "dialog" }, text, field, h(".actions", null, cancel, agree)));
  dialog.returnValue = "";
  dialog.showModal();
  field?.select();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}
