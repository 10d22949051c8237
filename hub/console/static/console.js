// Signing in, the sections, and keeping them up to date.

import { explain, get, isSendingFile, post, Refusal, session, toast } from "./api.js";
import { boards } from "./boards.js";
import { closeDialog } from "./dialog.js";
import { h, repeat, show } from "./dom.js";
import { games } from "./games.js";
import { forgetHistory, history, loadHistory } from "./history.js";
import { phones } from "./phones.js";
import { system } from "./system.js";
import { ignoreDoubleTaps } from "./taps.js";
import { units } from "./units.js";
import { languageChoice, t } from "./words.js";

const SECTIONS = { games, units, phones, boards, history, hub: system };
const TITLES = { games: t("Games"), units: t("Units"), phones: t("Phones"), boards: t("Boards"), history: t("History"), hub: t("Hub") };
const LOW_DISK_BYTES = 50e6;

const $ = (selector) => document.querySelector(selector);
const section = () => Object.keys(SECTIONS).find((name) => location.hash === `#${name}`) ?? "games";

let status = null;
let trouble = null;
let asked = 0;
let shown = 0;

async function refresh() {
  const number = ++asked;
  let [fresh, why] = [status, null];
  try {
    fresh = session.csrf && (await get("/api/status"));
    if (fresh && section() === "history") await loadHistory();
  } catch (error) {
    const isBusy = error.name === "AbortError" && isSendingFile();
    why = session.csrf && (isBusy ? t("The hub is slow to answer while it has your file to work on.") : explain(error));
  }
  if (number < shown) return; // A later answer has overtaken this one.
  [shown, status, trouble] = [number, fresh, why];
  draw();
}

function draw() {
  const open = Boolean(session.csrf && status);
  const link = (name) => h("a", { href: `#${name}`, "aria-current": name === section() && "page" }, TITLES[name]);
  $("#sign-in").hidden = Boolean(session.csrf);
  $("main").hidden = $("nav").hidden = !open;
  show($("nav"), Object.keys(SECTIONS).map(link));
  const alerts = (texts) => texts.filter(Boolean).map((text) => h("p.alert", null, text));
  show($("#alerts"), h(".urgent", null, alerts(trouble ? [trouble] : open ? stoppages(status) : [])), open && alerts(notices(status)));
  // What a `stale` status says of units and games may no longer be so.
  show($("main"), open && SECTIONS[section()]({ ...status, stale: Boolean(trouble) }, draw));
  if (!session.csrf) (closeDialog(), forgetHistory());
}

function stoppages({ cannot_save, broker_connected }) {
  return [
    cannot_save && t("{cause} Games wait, and no point is lost. Remove a board that you do not use, or replace the card.", { cause: cannot_save }),
    !broker_connected && t("The hub cannot reach its broker. Games wait until it can."),
  ];
}

function notices({ cannot_save, free_bytes, notices }) {
  return [!cannot_save && free_bytes < LOW_DISK_BYTES && t("The hub’s card is nearly full. Remove a board that you do not use."), ...notices];
}

async function begin({ csrf }) {
  session.csrf = csrf;
  // The hub has no clock. If this browser's is absurd, games stay undated, which History shows.
  await post("/api/date", { unix_s: Date.now() / 1000 }).catch(() => {});
}

$("#sign-in").onsubmit = async (event) => {
  event.preventDefault();
  try {
    await begin(await (await post("/api/login", { password: $("#password").value })).json());
    $("#password").value = $("#refusal").textContent = "";
  } catch (error) {
    $("#refusal").textContent = explain(error);
  }
  refresh();
};

window.onhashchange = () => {
  $("main").replaceChildren();
  forgetHistory();
  toast("");
  window.scrollTo(0, 0);
  draw();
  refresh();
};

document.title = t("Gaze console");
$("nav").ariaLabel = t("Sections");
$("header a").before(languageChoice());
show($("header a"), t("Scoreboard"));
show($("#sign-in h2"), t("The operator’s console"));
show($("#sign-in label"), t("Password"));
show($("#sign-in button"), t("Sign in"));
ignoreDoubleTaps();
session.changed = refresh;
await get("/api/session").then(begin, (error) => error instanceof Refusal || (trouble = explain(error)));
repeat(1000, () => document.hidden || refresh());
