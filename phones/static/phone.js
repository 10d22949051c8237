// A phone at the table: its seat, its camera, and keeping both through locks, reloads and lost Wi-Fi.

import { LiveCamera, MAX_FILE_BYTES, photoFrom } from "./camera.js";
import { h, repeat, show } from "./dom.js";
import { ask, Refusal, ScreenStream } from "./line.js";
import { icon, Screens, soundSwitch } from "./screens.js";
import { forget } from "./sound.js";
import { ignoreDoubleTaps } from "./taps.js";
import { welcome } from "./welcome.js";
import { language, languageChoice, t } from "./words.js";

const FRAMES_A_SHOT = 3;
const HINT_EVERY_MS = 250;
const WATCH_EVERY_MS = 10000; // Without hints, a frame now and then shows that the player is walking.
const RETRY_MS = 1000;
const MESSAGE_MS = 6000;
const OFFLINE = t("No connection. Check the Wi-Fi: your place and score are kept.");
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
let hello = await greet();

let live = isSecureContext && localStorage.getItem(WAY) !== "app";
let seated = false;
let opening = false;
let sending = false;
let lastMiss = null; // With the camera app there is time to read it, so it stays until the next photo.
let messageTimer;
let wakeLock = null;
let watchAtMs = 0;

const screens = new Screens(root, { tap: (tap) => attempt("/api/tap", { tap }), shoot }, extras);
const stream = new ScreenStream({ screen: draw, line, unseated: (latest) => sitDown(latest, t("Your place at the table has ended. Join again to play.")) });

function draw(page = screens.page) {
  if (!seated || !page) return;
  if (page.search && lastMiss?.target !== page.pictures[0].target) lastMiss = null;
  screens.draw(page);
  camera.video.hidden = !(live && page.search);
  tendCamera();
}

function extras({ kind }) {
  const round = (label, symbol, act) => h("button.round", { type: "button", "aria-label": label, onclick: act }, icon(symbol));
  const quit = h("button.quiet", { type: "button", onclick: leaveTable }, t("Leave the table"));
  return {
    below: [(kind === "rooms" || kind === "lobby") && wayChoice(), kind === "rooms" && h(".settings", null, languageChoice(), soundSwitch(), quit)],
    beside: live ? camera.lenses.length > 1 && round(t("Switch lens"), "lens", switchLens) : round(t("Live viewfinder"), "live", chooseLive),
    instead: !live && h("p.bubble.plain", null, t("Walk round the board until this picture is whole. Keep it in the middle of your photo.")),
    waiting: sending && t("Checking…"),
    ...(!live && { miss: lastMiss }),
  };
}

function wayChoice() {
  const option = (label, chosen, act) => h("button", { type: "button", "aria-pressed": String(chosen), onclick: act }, label);
  return h(
    ".way",
    null,
    h("", { role: "group", "aria-label": t("Your camera") }, option(t("Camera app"), !live, () => setLive(false)), option(t("Live viewfinder"), live, chooseLive)),
    h("small", null, live ? t("You see the board and your picture together.") : t("Your phone’s camera opens for each photo. Hints need the live viewfinder.")),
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
    if (answer) goSecure(answer.url);
    dialog.close();
  };
  if (!hello.warns) return go();
  const button = (style, label, act) => h(`button.${style}`, { type: "button", onclick: act }, label);
  const warning = t(
    "A live camera needs a secure page, and this table has no public name to prove who it is. Choose “Advanced” or “Show Details”, then go on to the page. You keep your place.",
  );
  show(dialog, h("h2", { id: "warning" }, t("Your browser will warn you once")), h("p", null, warning), button("main", t("Go on"), go), button("quiet", t("Cancel"), () => dialog.close()));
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
    say(error.name === "NotAllowedError" ? t("The live camera is not allowed, so your camera app is used instead.") : t("No live camera answers, so your camera app is used instead."));
  }
  opening = false;
  draw();
}

function switchLens() {
  if (camera.isOpen) camera.chooseNextLens();
  tendCamera();
}

async function shoot(target) {
  if (live) return send(target, camera.photo(FRAMES_A_SHOT));
  sessionStorage.setItem("gaze-target", target); // A phone short of memory reloads the page behind its camera app.
  fileInput.click();
  ask("/api/tap", { tap: "camera-app" }).catch(() => {}); // So that the room does not count as idle.
}

fileInput.onchange = () => {
  const [file] = fileInput.files;
  fileInput.value = "";
  if (!file) return;
  if (file.size > MAX_FILE_BYTES) return say(t("That photo is larger than 40 MB."));
  send(sessionStorage.getItem("gaze-target"), photoFrom(file));
};

async function send(target, taking) {
  [sending, lastMiss] = [true, null];
  say("");
  draw();
  const photo = await taking.catch(() => say(t("That file is not a photo that this phone can open.")));
  if (photo === null) say(t("The camera is still starting."));
  const answer = photo && (await attempt(`/api/shot/${target}`, photo));
  [sending, lastMiss] = [false, answer?.miss ? { ...answer.miss, target } : null];
  draw();
}

repeat(HINT_EVERY_MS, async () => {
  await tendCamera(); // A call or another app may have taken it.
  const search = seated && screens.page?.search;
  if (!(search?.armed && camera.hasPicture && !sending && (search.hint || performance.now() >= watchAtMs))) return;
  watchAtMs = performance.now() + WATCH_EVERY_MS;
  await ask("/api/frame", await camera.photo()).catch(() => {});
});

// The seat

async function greet() {
  let answer;
  while (!(answer = await ask("/api/hello").catch(() => null))) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  return answer;
}

function goSecure(url) {
  const search = new URLSearchParams(location.search); // The code, for joining again.
  search.set("language", language);
  location.replace(Object.assign(new URL(url), { search }));
}

async function attempt(path, body) {
  try {
    return await ask(path, body);
  } catch (error) {
    say(error instanceof Refusal ? error.message : OFFLINE);
  }
}

function say(text, ms = MESSAGE_MS) {
  clearTimeout(messageTimer);
  show($("#message"), text);
  if (text && ms) messageTimer = setTimeout(say, ms, "");
}

function line(isUp) {
  if (!isUp) (say(OFFLINE, 0), forget());
  else if ($("#message").textContent === OFFLINE) say("");
}

async function leaveTable() {
  if (await attempt("/api/quit", {})) sitDown();
}

/** `latest` is the table's answer to a greeting, if there has just been one. */
async function sitDown(latest, notice) {
  [seated, screens.page, camera.video.hidden] = [false, null, true];
  stream.close();
  forget();
  say("");
  hello = latest ?? (await greet());
  if (hello.moved) return goSecure(hello.moved);
  await welcome(root, hello, notice);
  seated = true;
  wake();
}

/** A hidden page gives up its stream, of which a browser has only a few, and its camera. */
async function wake() {
  tendCamera();
  if (!seated || document.hidden) return stream.close(), forget();
  stream.open();
  if (!wakeLock || wakeLock.released) wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
}

ignoreDoubleTaps();
document.addEventListener("visibilitychange", wake);
addEventListener("online", wake);
if ((seated = hello.seated)) wake();
else sitDown(hello);
