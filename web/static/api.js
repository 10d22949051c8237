// Every request that a page makes of its server.

import { pause } from "./dom.js";

/** @typedef {{ limitMs?: number, keepalive?: boolean, progress?: (share: number) => void }} Options */

/** `csrf` is empty while signed out. `changed` is called after anything that may have changed the server. */
export const session = { csrf: "", changed() {}, unreachable: "" };

/** The server has answered, with no. */
export class Refusal extends Error {
  status = 0;
}

/** The server's own words for an error, if it gave any. @param {unknown} error */
export const reason = (error) => (error instanceof Refusal ? error.message : "");

/** @param {string} path */
export const get = (path, limitMs = 8000) => request(path, undefined, { limitMs });

/** @type {(path: string, body?: object, options?: Options) => ReturnType<typeof request>} */
export const post = (path, body = {}, options = {}) => request(path, body, options);

/** For what a page cannot begin without. @param {string} path */
export async function getPatiently(path) {
  for (;;) {
    const answer = await get(path, 15000).catch(() => null);
    if (answer && !(answer instanceof Blob)) return answer;
    await pause(1000);
  }
}

/**
 * GET, or POST of `body`: a file, or a value to send as JSON. Resolves to the answer's JSON, or to its file.
 * @type {(path: string, body: object | undefined, options: Options) => Promise<any>}
 */
async function request(path, body, { limitMs, keepalive, progress }) {
  const isFile = body instanceof Blob;
  const headers = new Headers({ "X-Gaze": "1", "Accept-Language": document.documentElement.lang });
  if (body) headers.set("Content-Type", isFile ? "application/octet-stream" : "application/json");
  if (session.csrf) headers.set("X-Gaze-CSRF", session.csrf);
  const limit = new AbortController(); // Older televisions have no AbortSignal.timeout.
  if (limitMs) setTimeout(() => limit.abort(), limitMs);
  const sent = body && { method: "POST", body: isFile ? body : JSON.stringify(body) };
  const response = await (isFile && progress
    ? sendFile(path, headers, body, progress)
    : fetch(path, { ...sent, headers, keepalive, signal: limit.signal }));
  const { ok, status } = response;
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  const answer = (await (isJson ? response.json() : response.blob())) ?? {};
  if (ok) return answer;
  if (status === 401) session.csrf = "";
  throw Object.assign(new Refusal(answer.error), { status });
}

/**
 * `fetch` tells nothing of an upload's progress.
 * @type {(path: string, headers: Headers, file: Blob, progress: (share: number) => void) => Promise<Response>}
 */
function sendFile(path, headers, file, progress) {
  return new Promise((resolve, reject) => {
    const sending = Object.assign(new XMLHttpRequest(), { responseType: "blob" });
    sending.open("POST", path);
    for (const [name, value] of headers) sending.setRequestHeader(name, value);
    sending.upload.onprogress = ({ loaded, total }) => progress(loaded / total);
    sending.onload = () => resolve(new Response(sending.response, { status: sending.status }));
    sending.onerror = sending.onabort = reject;
    sending.send(file);
  });
}
