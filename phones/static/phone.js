// A phone at the table: its seat, its camera, and keeping both through locks, reloads and lost Wi-Fi.

import { LiveCamera, MAX_FILE_BYTES, photoFrom } from "./camera.js";
import { h, repeat, show } from "./dom.js";
import { ask, Refusal, ScreenStream } from "./line.js";
import { icon, Screens } from "./screens.js";
import { ignoreDoubleTaps } from "./taps.js";
import { welcome } from "./welcome.js";

const FRAMES_A_SHOT = 3;
const HINT_EVERY_MS = 250;
const WATCH_EVERY_MS = 10000; // Without hints, a frame now and then shows that the player is walking.
const RETRY_MS = 1000;
const MESSAGE_MS = 6000;
const WAY = "gaze-way";
const AT_REST = new Set(["rooms", "result"]); // The camera is off, to spare the battery.

const $ = (selector) => document.querySelector(selector);
const [root, fileInput, dialog] = ["#screen", "#photo", "dialog"].map($);
const camera = new LiveCamera($("video"));

if (location.hash) {
  await ask("/api/arrive", { ticket: location.hash.slice(1) }).catch(() => {}); // Else the cookie has to do.
  localStorage.removeItem(WAY);
  history.replaceState(null, "", location.pathname + location.search);
}
let hello;
while (!(hello = await ask("/api/hello").catch(() => null))) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
const { words } = hello;

let live = isSecureContext && localStorage.getItem(WAY) !== "app";
let seated = false;
let opening = false;
let sending = false;
let lastMiss = null; // With the camera app there is time to read it, so it stays until the next photo.
let messageTimer;
let wakeLock = null;
let watchAtMs = 0;

const screens = new Screens(root, words, { tap: (tap) => attempt("/api/tap", { tap }), shoot }, extras);
const stream = new ScreenStream({ screen: draw, line, unseated: () => sitDown(words.removed) });

function draw(page = screens.page) {
  if (!seated || !page) return;
  if (page.search && lastMiss?.target !== page.pictures[0].target) lastMiss = null;
  screens.draw(page);
  camera.video.hidden = !(live && page.search);
  tendCamera();
}

function extras({ kind }) {
  const round = (label, symbol, act) => h("button.round", { type: "button", "aria-label": label, onclick: act }, icon(symbol));
  const quit = h("button.quiet", { type: "button", onclick: leaveTable }, words.quit);
  return {
    below: [(kind === "rooms" || kind === "lobby") && wayChoice(), kind === "rooms" && quit],
    beside: live ? camera.lenses.length > 1 && round(words.lens, "lens", switchLens) : round(words.live, "live", chooseLive),
    instead: !live && h("p.bubble.plain", null, words.app_how),
    waiting: sending && words.checking,
    ...(!live && { miss: lastMiss }),
  };
}

function wayChoice() {
  const option = (label, chosen, act) => h("button", { type: "button", "aria-pressed": String(chosen), onclick: act }, label);
  return h(
    ".way",
    null,
    h("", { role: "group", "aria-label": words.way }, option(words.app, !live, () => setLive(false)), option(words.live, live, chooseLive)),
    h("small", null, live ? words.live_detail : words.app_detail),
  );
}

// The camera

function setLive(wanted) {
  live = wanted;
  localStorage.setItem(WAY, live ? "live" : "app");
  draw();
}

function chooseLive() {
  if (isSecureContext) return setLive(true);
  const go = async () => {
    const answer = await attempt("/api/carry", {});
    if (answer) location.assign(Object.assign(new URL(answer.url), { search: location.search })); // The code, for joining again.
    dialog.close();
  };
  if (!hello.warns) return go();
  const button = (style, label, act) => h(`button.${style}`, { type: "button", onclick: act }, label);
  show(dialog, h("h2", { id: "warning" }, words.warning_title), h("p", null, words.warning), button("main", words.warning_go, go), button("quiet", words.cancel, () => dialog.close()));
  dialog.showModal();
}

/** It opens with the lesson, so that the browser's question does not cost a player time in the race. */
async function tendCamera() {
  if (!(seated && live && screens.page && !AT_REST.has(screens.page.kind) && !document.hidden)) return camera.close();
  if (camera.isOpen) return camera.play();
  if (opening || screens.page.kind === "wait") return;
  opening = true;
  try {
    await camera.open();
  } catch (error) {
    live = false;
    say(error.name === "NotAllowedError" ? words.camera_refused : words.camera_missing);
  }
  opening = false;
  draw();
}

function switchLens() {
  if (camera.isOpen) camera.chooseNextLens();
  tendCamera();
}

async function shoot(target) {
  if (live) return send(target, camera.photos(FRAMES_A_SHOT));
  sessionStorage.setItem("gaze-target", target); // A phone short of memory reloads the page behind its camera app.
  fileInput.click();
  ask("/api/tap", { tap: "camera-app" }).catch(() => {}); // So that the room does not count as idle.
}

fileInput.onchange = () => {
  const [file] = fileInput.files;
  fileInput.value = "";
  if (!file) return;
  if (file.size > MAX_FILE_BYTES) return say(words.too_large);
  send(sessionStorage.getItem("gaze-target"), photoFrom(file).then((photo) => [photo]));
};

async function send(target, taking) {
  [sending, lastMiss] = [true, null];
  say("");
  draw();
  const photos = await taking.catch(() => say(words.not_a_photo));
  if (photos?.length === 0) say(words.camera_starting);
  const answer = photos?.length && (await attempt(`/api/shot/${target}`, photos));
  [sending, lastMiss] = [false, answer?.miss ? { ...answer.miss, target } : null];
  draw();
}

repeat(HINT_EVERY_MS, async () => {
  await tendCamera(); // A call or another app may have taken it.
  const search = seated && screens.page?.search;
  if (!(search?.armed && camera.hasPicture && !sending && (search.hint || performance.now() >= watchAtMs))) return;
  watchAtMs = performance.now() + WATCH_EVERY_MS;
  await ask("/api/frame", await camera.photos(1)).catch(() => {});
});

// The seat

async function attempt(path, body) {
  try {
    return await ask(path, body);
  } catch (error) {
    say(error instanceof Refusal ? error.message : words.offline);
  }
}

function say(text, ms = MESSAGE_MS) {
  clearTimeout(messageTimer);
  show($("#message"), text);
  if (text && ms) messageTimer = setTimeout(say, ms, "");
}

function line(isUp) {
  if (!isUp) say(words.offline, 0);
  else if ($("#message").textContent === words.offline) say("");
}

async function leaveTable() {
  if (await attempt("/api/quit", {})) sitDown();
}

async function sitDown(notice) {
  [seated, screens.page, camera.video.hidden] = [false, null, true];
  stream.close();
  say("");
  await welcome(root, hello, notice);
  seated = true;
  wake();
}

/** A hidden page gives up its stream, of which a browser has only a few, and its camera. */
async function wake() {
  tendCamera();
  if (!seated || document.hidden) return stream.close();
  stream.open();
  if (!wakeLock || wakeLock.released) wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
}

ignoreDoubleTaps();
document.addEventListener("visibilitychange", wake);
addEventListener("online", wake);
if ((seated = hello.seated)) wake();
else sitDown();
