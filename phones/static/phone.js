// A phone at the table: its seat, its camera, and keeping both through locks, reloads and lost Wi-Fi.

import { getPatiently, post, Refusal, reason } from "../../web/static/api.js";
import { button, choice } from "../../web/static/controls.js";
import { $, h, repeat, show } from "../../web/static/dom.js";
import { inBrowser } from "../../web/static/storage.js";
import { ignoreDoubleTaps } from "../../web/static/taps.js";
import { language, languageChoice, t } from "../../web/static/words.js";
import { stayAwake } from "./awake.js";
import { LiveCamera, photoFrom } from "./camera.js";
import { albumButton, cardButton, eraseAlbum, hasAlbum, keep } from "./keepsake.js";
import { ask, askOnce, deliver, ScreenStream } from "./line.js";
import { roundButton, Screens, say, soundSwitch } from "./screens.js";
import { selfTestButton } from "./selftest.js";
import { forget, isMuted, mute } from "./sound.js";
import { welcome } from "./welcome.js";

const FRAMES_A_SHOT = 3;
const HINT_EVERY_MS = 250;
const WATCH_EVERY_MS = 10000; // Without hints, a frame now and then shows that the player is walking.
const OFFLINE = t("No connection. Check the Wi-Fi: your place and score are kept.");
const BEFORE_A_GAME = new Set(["rooms", "lobby", "seated"]);
const WAY = "gaze-way";
const AT_REST = new Set(["rooms", "result", "farewell", "findings", "passed"]); // The camera is off, to spare the battery.
const TO_THE_CAMERA = /^(play|alone|create|join:.*|rematch|go-on|check|again)$/; // The taps that end a rest.
const TO_THE_CAMERA_MS = 5000;
const TOO_LATE = 410; // Which the result itself says.

const [root, fileInput, dialog] = [$("#screen"), $("input#photo"), $("dialog")];
const camera = new LiveCamera($("video"));

if (location.hash) {
  await ask("/api/arrive", { ticket: location.hash.slice(1) }).catch(() => {}); // Else the cookie has to do.
  const url = Object.assign(new URL(location.href), { hash: "" });
  inBrowser.set(WAY, null);
  mute(url.searchParams.has("muted"));
  url.searchParams.delete("muted");
  history.replaceState(null, "", url);
}
/** @type {Phone.Hello} */
let hello = await getPatiently(`/api/hello${location.search}`);

let live = isSecureContext && inBrowser.get(WAY) !== "app";
let { seated } = hello;
let opening = false;
/** Why the shutter waits. @type {string | false} */
let sending = false;
let cameraUntilMs = 0;
/**
 * With the camera app there is time to read it, so it stays until the next photo.
 * @type {Phone.Miss | null}
 */
let lastMiss = null;
/** Why a photo never reached the table. It stays until the next. @type {Phone.Miss | null} */
let lost = null;
if (history.state?.photoOf !== undefined) {
  const remedy = live
    ? t("The page reloaded. Take it again.")
    : t("The page reloaded. Take it again, or use the live viewfinder.");
  lost = { what: t("Photo lost"), do: remedy, target: history.state.photoOf };
  expectPhoto();
}
let watchAtMs = 0;
/** For a phone that loses its place at the table. @type {Phone.Page | null} */
let lastScores = null;

const screens = new Screens(root, { tap, shoot }, extras);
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
  const target = page.search ? page.pictures?.[0].target : "";
  if (page.search && lastMiss?.target !== target) lastMiss = null;
  if (page.search || page.walk ? lost?.target !== target : AT_REST.has(page.kind)) lost = null;
  if (page.kind !== screens.page?.kind) cameraUntilMs = 0;
  if (page.kind === "offer" && screens.page?.kind !== "offer") dialog.close(); // Somebody else has started a game.
  if (page.players || page.tally || page.kind === "rooms") lastScores = page;
  screens.draw(page);
  camera.video.hidden = !(live && (page.search || page.walk));
  tendCamera();
}

/** @param {Phone.Page} page */
function extras(page) {
  const { kind } = page;
  const quit = button(t("Leave the table"), askToLeave, { style: "quiet" });
  const card = cardButton(page, dialog);
  return {
    among: [
      kind === "rooms" && card,
      BEFORE_A_GAME.has(kind) && wayChoice(),
      kind === "rooms" && selfTestButton(dialog, hello.version, live),
    ],
    below: kind === "rooms" ? h(".settings", languageChoice(), soundSwitch(), quit) : card,
    beside: live
      ? [
        camera.lenses.length > 1 && roundButton(t("Switch lens"), "lens", switchLens),
        roundButton(t("Camera app"), "live-off", () => setLive(false)),
      ]
      : roundButton(t("Live viewfinder"), "live", chooseLive),
    instead: !live
      && h("p.bubble.plain",
        t("Walk round the board until this picture is whole. Keep it in the middle of your photo.")),
    waiting: sending,
    ...((lost || !live) && { miss: lost ?? lastMiss }),
  };
}

/** After a minute's rest, iOS asks for the camera again unless a tap opens it. @param {string} name */
function tap(name) {
  if (TO_THE_CAMERA.test(name)) cameraUntilMs = performance.now() + TO_THE_CAMERA_MS;
  tendCamera();
  attempt("/api/tap", { tap: name });
}

/** @type {(question: string, lines: (string | false)[], verb: string, act: Act) => void} */
function confirm(question, lines, verb, act) {
  dialog.replaceChildren();
  show(dialog, h("h2", { id: "asked", tabindex: -1, autofocus: true }, question),
    lines.map((line) => line && h("p", line)), albumButton(dialog),
    h(".foot", button(verb, act, { style: "main" }),
      button(t("Cancel"), () => dialog.close(), { style: "quiet" })));
  dialog.showModal();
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
  inBrowser.set(WAY, live ? "live" : "app");
  draw();
}

function chooseLive() {
  if (isSecureContext) return setLive(true);
  const go = async () => {
    const answer = await attempt("/api/carry", {});
    if (answer) goSecure(answer.url, isMuted());
    dialog.close();
  };
  const left = hasAlbum() && t("The photos on your card stay behind, so save it first.");
  if (!hello.warns) return left ? confirm(t("Live viewfinder"), [left], t("Go on"), go) : go();
  const warning = t(
    "A live camera needs a secure page, and this table has no public name to prove who it is. Choose “Advanced” or “Show Details”, then go on to the page. You keep your place.",
  );
  confirm(t("Your browser will warn you once"), [warning, left], t("Go on"), go);
}

/** It opens with the lobby, so that the browser's question does not cost a player time in the race. */
async function tendCamera() {
  const rests = AT_REST.has(screens.page?.kind ?? "") && performance.now() >= cameraUntilMs;
  if (!(seated && live && screens.page && !rests && !document.hidden)) return camera.close();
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
  expectPhoto(target);
  if (live) return send(target, camera.photo(FRAMES_A_SHOT));
  fileInput.click();
  ask("/api/tap", { tap: "camera-app" }).catch(() => {}); // So that the room does not count as idle.
}

/**
 * A phone short of memory reloads the page behind its camera app, and only the history is sure to outlast that.
 * @param {string} [photoOf] The target, or nothing once the photo is settled.
 */
function expectPhoto(photoOf) {
  history.replaceState({ photoOf }, "");
}

fileInput.oncancel = () => expectPhoto();
fileInput.onchange = () => {
  const [file] = fileInput.files ?? [];
  fileInput.value = "";
  if (file) send(history.state?.photoOf ?? screens.page?.pictures?.[0].target ?? "", photoFrom(file));
};

/** @type {(target: string, taking: Promise<Blob | null>) => Promise<void>} */
async function send(target, taking) {
  function delayed() {
    sending = t("Sending your photo again…");
    draw();
  }
  /** @param {unknown} error */
  function failed(error) {
    if (error instanceof Refusal) return void (error.status === TOO_LATE || say(reason(error) || OFFLINE));
    lost = { what: t("Photo lost"), do: t("Check the Wi-Fi, and take it again."), target };
  }

  [sending, lastMiss, lost] = [t("Checking…"), null, null];
  say("");
  draw();
  const photo = await taking.catch((error) => say(error.message));
  if (photo === null) say(t("The camera is still starting."));
  const path = target ? `/api/shot/${target}` : "/api/check";
  const answer = photo && (await deliver(path, photo, delayed).catch(failed));
  expectPhoto();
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
  await askOnce("/api/frame", await camera.photo()).catch(() => {});
});

// The seat

/** A browser keeps a secure page's choices apart, so they go in its address. @param {string} url */
function goSecure(url, muted = false) {
  const search = new URLSearchParams(location.search); // The code, for joining again.
  search.set("language", language);
  if (muted) search.set("muted", "");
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

function askToLeave() {
  if (!hasAlbum()) return leaveTable();
  confirm(t("Leave the table"), [t("Your card is erased from this phone, so save it first.")], t("Leave"),
    leaveTable);
}

async function leaveTable() {
  dialog.close();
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
  wake();
  say("");
  hello = latest ?? (await getPatiently("/api/hello"));
  if (hello.moved) return goSecure(hello.moved);
  await begin(await welcome(root, hello, notice, lastScores));
  lastScores = null;
  seated = true;
  wake();
}

/** A hidden page gives up its stream, of which a browser has only a few, and its camera. */
function wake() {
  tendCamera();
  stayAwake(seated && !document.hidden);
  if (!seated || document.hidden) {
    stream.close();
    return forget();
  }
  stream.open();
}

ignoreDoubleTaps();
document.addEventListener("visibilitychange", wake);
addEventListener("online", wake);
// A page that is only hidden may be behind the camera app, so the table has to be told of one that has gone.
addEventListener("pagehide", () => seated && post("/api/closed", {}, { keepalive: true }).catch(() => null));
if (seated) begin(false).then(wake);
else sitDown(hello);
