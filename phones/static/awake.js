// Keeping the screen lit, since a player studies the board for longer than a phone waits before it locks.

import { h } from "../../web/static/dom.js";

// Plain HTTP has no wake lock. Every engine takes one for a video that plays a stream, Chromium's if it is large.
const video = h("video.awake", { playsinline: true, disableremoteplayback: true, "aria-hidden": "true" });
const canvas = h("canvas", { width: 16, height: 16 });

let isWanted = false;
/** @type {Promise<WakeLockSentinel | null> | null} */
let lock = null;

/** @param {boolean} wanted */
export function stayAwake(wanted) {
  isWanted = wanted;
  if (navigator.wakeLock) holdLock();
  else if (wanted) playNothing();
  else video.pause();
}

function holdLock() {
  if (!isWanted) {
    lock?.then((held) => held?.release());
    lock = null;
  } else {
    const gone = () => (lock = null);
    lock ??= navigator.wakeLock.request("screen").then((held) => Object.assign(held, { onrelease: gone }),
      gone);
  }
}

function playNothing() {
  const pen = canvas.getContext("2d");
  if (!video.isConnected)
    document.body.append(Object.assign(video, { muted: true, srcObject: canvas.captureStream() }));
  pen?.fillRect(0, 0, 1, 1); // A stream has no frame until its canvas changes.
  video.play().catch(() => {});
}

// WebKit grants a first lock only after a tap, and so does a phone that is saving power a video.
addEventListener("click", () => stayAwake(isWanted), true);
