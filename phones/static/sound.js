// Plays the notes that a page brings, and vibrates to their rhythm. A muted phone still vibrates.

import { inBrowser } from "../../web/static/storage.js";

const MUTED = "gaze-muted";
const LOUDNESS = 0.2;
const FADE_S = 0.005; // A tone that starts or stops at once clicks.

/** @type {AudioContext | undefined} */
let audio;
let freeAtS = 0;
/** @type {number | null} */
let lastNumber = null;
/** @type {Phone.Tick | null} */
let tick = null;
let tickedAtMs = 0;
let tickTimer = 0;

export const isMuted = () => inBrowser.get(MUTED) !== null;
/** @param {boolean} muted */
export const mute = (muted) => inBrowser.set(MUTED, muted ? "yes" : null);

/**
 * A page has its latest few sounds, numbered. Those on the first page were made before anyone listened.
 * @type {(page: Phone.Sounds, options: { ticks: boolean }) => void}
 */
export function follow({ sounds = [], tick: wanted }, { ticks }) {
  const heard = sounds.findIndex(({ number }) => number === lastNumber);
  for (const { notes, audible } of lastNumber === null ? [] : sounds.slice(heard + 1)) {
    if (audible) play(notes);
    if (navigator.userActivation?.hasBeenActive)
      navigator.vibrate?.(notes.flatMap(([hz, ms]) => (hz ? [0.7 * ms, 0.3 * ms] : [0, ms])));
  }
  lastNumber = sounds[sounds.length - 1]?.number ?? 0;
  tick = (ticks && wanted) || null;
  keepTicking();
}

/** For when another unit's screens are about to come. */
export function forget() {
  [lastNumber, tick] = [null, null];
}

function keepTicking() {
  clearTimeout(tickTimer);
  if (!tick) return;
  if (performance.now() >= tickedAtMs + tick.every_ms) {
    tickedAtMs = performance.now();
    if (audio && freeAtS <= audio.currentTime) play(tick.notes);
  }
  tickTimer = setTimeout(keepTicking, tickedAtMs + tick.every_ms - performance.now());
}

/** @param {Phone.Notes} notes */
function play(notes) {
  if (audio?.state !== "running" || isMuted() || document.hidden) return;
  freeAtS = Math.max(freeAtS, audio.currentTime);
  for (const [hz, ms] of notes) {
    const [start, end] = [freeAtS, freeAtS += ms / 1000];
    if (!hz) continue;
    const [tone, level] = [
      new OscillatorNode(audio, { type: "triangle", frequency: hz }),
      new GainNode(audio, { gain: 0 }),
    ];
    level.gain.setValueAtTime(0, start).linearRampToValueAtTime(LOUDNESS, start + FADE_S)
      .linearRampToValueAtTime(0, end);
    tone.connect(level).connect(audio.destination);
    tone.start(start);
    tone.stop(end);
  }
}

// A browser lets sound begin only in answer to a tap or a key, and stops it again when the screen locks.
for (const gesture of ["click", "keydown"])
  addEventListener(gesture, () => (audio ??= new AudioContext()).resume(), true);
