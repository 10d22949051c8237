// A phone at the table: its seat, its camera, and keeping both through locks, reloads and lost Wi-Fi.

import { getPatiently, post, reason } from "../../web/static/api.js";
import { button, choice } from "../../web/static/controls.js";
import { $, h, repeat, show } from "../../web/static/dom.js";
import { ignoreDoubleTaps } from "../../web/static/taps.js";
import { language, languageChoice, t } from "../../web/static/words.js";
import { LiveCamera, MAX_FILE_BYTES, photoFrom } from "./camera.js";
import { cardButton, eraseAlbum, keep } from "./keepsake.js";
import { ask, ScreenStream } from "./line.js";
import { roundButton, Screens, say, soundSwitch } from "./screens.js";
import { forget } from "./sound.js";
import { welcome } from "./welcome.js";

const FRAMES_A_SHOT = 3;
const HINT_EVERY_MS = 250;
const WATCH_EVERY_MS = 10000; // Without hints, a frame now and then shows that the player is walking.
const OFFLINE = t("No connection. Check the Wi-Fi: your place and score are kept.");
const BEFORE_A_GAME = new Set(["rooms", "lobby", "seated"]);
const WAY = "gaze-way";
const AT_REST = new Set(["rooms", "result", "farewell", "findings", "passed"]); // The camera is off, to spare the battery.

const [root, fileInput, dialog] = [$("#screen"), $("input#photo"), $("dialog")];
const camera = new LiveCamera($("video"));

if (location.hash) {
  await ask("/api/arrive", { ticket: location.hash.slice(1) }).catch(() => {}); // Else the cookie has to do.
  localStorage.removeItem(WAY);
  history.replaceState(null, "", location.pathname + location.search);
}
/** @type {Phone.Hello} */
let hello = await getPatiently("/api/hello");

let live = isSecureContext && localStorage.getItem(WAY) !== "app";
let { seated } = hello;
let opening = false;
let sending = false;
/**
 * With the camera app there is time to read it, so it stays until the next photo.
 * @type {Phone.Advice & { target: string } | null}
 */
let lastMiss = null;
/** @type {WakeLockSentinel | null} */
let wakeLock = null;
let watchAtMs = 0;
/** For a phone that loses its place at the table. @type {Phone.Page | null} */
let lastScores = null;

const screens = new Screens(root, { tap: (tap) => attempt("/api/tap", { tap }), shoot }, extras);
const stream = new ScreenStream({
  screen(page) {
    // The stream may say more of a miss than the shot's answer did, and may say it sooner or later.
    if (page.search?.miss && page.pictures)
      lastMiss = { ...page.search.miss, target: page.pictures[0].target };
    draw(page);
  },
  line,
  unseated: (latest) => sitDown(latest, t("Your place at the table has ended. Join again to play.")),
});

function draw(page = screens.page) {
  if (!seated || !page) return;
  if (page.search && lastMiss?.target !== page.pictures?.[0].target) lastMiss = null;
  if (page.players || page.tally || page.kind === "rooms") lastScores = page;
  screens.draw(page);
  camera.video.hidden = !(live && (page.search || page.walk));
  tendCamera();
}

/** @param {Phone.Page} page */
function extras(page) {
  const { kind } = page;
  const quit = button(t("Leave the table"), leaveTable, { style: "quiet" });
  const card = cardButton(page, dialog);
  return {
    among: [kind === "rooms" && card, BEFORE_A_GAME.has(kind) && wayChoice()],
    below: kind === "rooms" ? h(".settings", languageChoice(), soundSwitch(), quit) : card,
    beside: live
      ? camera.lenses.length > 1 && roundButton(t("Switch lens"), "lens", switchLens)
      : roundButton(t("Live viewfinder"), "live", chooseLive),
    instead: !live
      && h("p.bubble.plain",
        t("Walk round the board until this picture is whole. Keep it in the middle of your photo.")),
    waiting: sending && t("Checking…"),
    ...(!live && { miss: lastMiss }),
  };
}

function wayChoice() {
  return h(
    ".way",
    choice(t("Your camera"), [[false, t("Camera app")], [true, t("Live viewfinder")]], live,
      (wanted) => (wanted ? chooseLive() : setLive(false)), "ways"),
    h("small",
      live
        ? t("You see the board and your picture together.")
        : t("Your phone’s camera opens for each photo. With hints, a miss says which way to go.")),
  );
}

// The camera

/** @param {boolean} wanted */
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
  const warning = t(
    "A live camera needs a secure page, and this table has no public name to prove who it is. Choose “Advanced” or “Show Details”, then go on to the page. You keep your place.",
  );
  show(dialog, h("h2", { id: "asked" }, t("Your browser will warn you once")), h("p", warning),
    button(t("Go on"), go, { style: "main" }), button(t("Cancel"), () => dialog.close(), { style: "quiet" }));
  dialog.showModal();
}

/** It opens with the lobby, so that the browser's question does not cost a player time in the race. */
async function tendCamera() {
  if (!(seated && live && screens.page && !AT_REST.has(screens.page.kind) && !document.hidden))
    return camera.close();
  if (camera.isOpen) return camera.play();
  if (opening || screens.page.kind === "wait") return;
  opening = true;
  try {
    await camera.open();
  } catch (error) {
    live = false;
    say(
      error instanceof Error && error.name === "NotAllowedError"
        ? t("The live camera is not allowed, so your camera app is used instead.")
        : t("No live camera answers, so your camera app is used instead."),
    );
  }
  opening = false;
  draw();
}

function switchLens() {
  if (camera.isOpen) camera.chooseNextLens();
  tendCamera();
}

/** A photo for the board's check has no target. @param {string} target */
async function shoot(target) {
  if (live) return send(target, camera.photo(FRAMES_A_SHOT));
  sessionStorage.setItem("gaze-target", target); // A phone short of memory reloads the page behind its camera app.
  fileInput.click();
  ask("/api/tap", { tap: "camera-app" }).catch(() => {}); // So that the room does not count as idle.
}

fileInput.onchange = () => {
  const [file] = fileInput.files ?? [];
  fileInput.value = "";
  if (!file) return;
  if (file.size > MAX_FILE_BYTES) return say(t("That photo is larger than 40 MB."));
  send(sessionStorage["gaze-target"], photoFrom(file));
};

/** @type {(target: string, taking: Promise<Blob | null>) => Promise<void>} */
async function send(target, taking) {
  [sending, lastMiss] = [true, null];
  say("");
  draw();
  const photo = await taking.catch(() => say(t("That file is not a photo that this phone can open.")));
  if (photo === null) say(t("The camera is still starting."));
  const answer = photo && (await attempt(target ? `/api/shot/${target}` : "/api/check", photo));
  if (photo && answer?.kept) await keep(answer.kept, photo);
  [sending, lastMiss] = [false, answer?.miss ? lastMiss ?? { ...answer.miss, target } : null];
  draw();
}

repeat(HINT_EVERY_MS, async () => {
  await tendCamera(); // A call or another app may have taken it.
  const search = seated ? screens.page?.search : null;
  if (!(search?.armed && camera.hasPicture && !sending && (search.hint || performance.now() >= watchAtMs)))
    return;
  watchAtMs = performance.now() + WATCH_EVERY_MS;
  await ask("/api/frame", await camera.photo()).catch(() => {});
});

// The seat

/** @param {string} url */
function goSecure(url) {
  const search = new URLSearchParams(location.search); // The code, for joining again.
  search.set("language", language);
  location.replace(Object.assign(new URL(url), { search }));
}

/** @type {(path: string, body: object) => ReturnType<typeof ask>} */
async function attempt(path, body) {
  try {
    return await ask(path, body);
  } catch (error) {
    say(reason(error) || OFFLINE);
  }
}

/** @param {boolean} isUp */
function line(isUp) {
  if (!isUp) {
    say(OFFLINE, 0);
    forget();
  } else if ($("#message").textContent === OFFLINE) say("");
}

async function leaveTable() {
  if (!(await attempt("/api/quit", {}))) return;
  await eraseAlbum();
  sitDown();
}

/** A table card's board counts once, so that a reload does not undo a later choice. @param {boolean} alone */
async function begin(alone) {
  const url = new URL(location.href);
  const board = url.searchParams.get("board") ?? "";
  if (!(board || alone) || !(await attempt("/api/begin", { board, alone }))) return;
  url.searchParams.delete("board");
  history.replaceState(null, "", url);
}

/**
 * `latest` is the table's answer to a greeting, if there has just been one.
 * @type {(latest?: Phone.Hello, notice?: string) => Promise<void>}
 */
async function sitDown(latest, notice) {
  [seated, screens.page, camera.video.hidden] = [false, null, true];
  stream.close();
  forget();
  say("");
  hello = latest ?? (await getPatiently("/api/hello"));
  if (hello.moved) return goSecure(hello.moved);
  await begin(await welcome(root, hello, notice, lastScores));
  lastScores = null;
  seated = true;
  wake();
}

/** A hidden page gives up its stream, of which a browser has only a few, and its camera. */
async function wake() {
  tendCamera();
  if (!seated || document.hidden) {
    stream.close();
    return forget();
  }
  stream.open();
  if (!wakeLock || wakeLock.released)
    wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
}

ignoreDoubleTaps();
document.addEventListener("visibilitychange", wake);
addEventListener("online", wake);
// A page that is only hidden may be behind the camera app, so the table has to be told of one that has gone.
addEventListener("pagehide", () => seated && post("/api/closed", {}, { keepalive: true }).catch(() => null));
if (seated) begin(false).then(wake);
else sitDown(hello);
