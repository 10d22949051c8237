// Signing in, the sections, and keeping them up to date.

import { get, post, Refusal, session } from "../../../web/static/api.js";
import { closeDialog } from "../../../web/static/dialog.js";
import { $, h, repeat, show } from "../../../web/static/dom.js";
import { explain, isSendingFile, toast } from "../../../web/static/orders.js";
import { keepsCookies } from "../../../web/static/storage.js";
import { ignoreDoubleTaps } from "../../../web/static/taps.js";
import { languageChoice, t } from "../../../web/static/words.js";
import { boards } from "./boards.js";
import { games } from "./games.js";
import { forgetHistory, history, loadHistory } from "./history.js";
import { phones } from "./phones.js";
import { system } from "./system.js";
import { units } from "./units.js";

/** @type {Record<string, (status: Hub.Shown, redraw: Act) => Child>} */
const SECTIONS = { games, units, phones, boards, history, hub: system };
const TITLES = {
  games: t("Games"),
  units: t("Units"),
  phones: t("Phones"),
  boards: t("Boards"),
  history: t("History"),
  hub: t("Hub"),
};
const LOW_DISK_BYTES = 50e6;
const SLOW_DOUBLE_TAP_MS = 750; // Nothing here is done against the clock, and much is hard to undo.

const section = () => Object.keys(SECTIONS).find((name) => location.hash === `#${name}`) ?? "games";

/** @type {Hub.Status | null} */
let status = null;
let trouble = "";
let asked = 0;
let shown = 0;
let version = ""; // Of the hub that sent this page.

async function refresh() {
  const number = ++asked;
  let [fresh, why] = [status, ""];
  try {
    fresh = session.csrf ? await get("/api/status") : null;
    if (fresh && section() === "history") await loadHistory();
  } catch (error) {
    const isBusy = error instanceof Error && error.name === "AbortError" && isSendingFile();
    why = session.csrf
      && (isBusy ? t("The hub is slow to answer while it has your file to work on.") : explain(error));
  }
  if (number < shown) return; // A later answer has overtaken this one.
  version ||= fresh?.version ?? "";
  if (fresh && fresh.version !== version) return location.reload();
  [shown, status, trouble] = [number, fresh, why];
  draw();
}

function draw() {
  const open = session.csrf ? status : null;
  const { on_laptop: onLaptop, home } = open?.joining ?? {};
  if (home) session.unreachable = t("Gaze does not answer. Start it again.");
  const links = Object.entries(TITLES).filter(([name]) => !(onLaptop && name === "units")).map((
    [name, title],
  ) => h("a", { href: `#${name}`, "aria-current": name === section() && "page" }, title));
  $("#sign-in").hidden = Boolean(session.csrf);
  $("main").hidden = $("nav").hidden = !open;
  show($("nav"), home && h("a", { href: home }, t("Home")), links);
  /** @param {Child[]} texts */
  const alerts = (texts) => texts.filter(Boolean).map((text) => h("p.alert", text));
  show($("#alerts"), h(".urgent", alerts(trouble ? [trouble] : open ? stoppages(open) : [])),
    open && alerts(notices(open)));
  show($("main"), open && SECTIONS[section()]({ ...open, stale: Boolean(trouble) }, draw));
  if (session.csrf) return;
  closeDialog();
  forgetHistory();
}

/** @param {Hub.Status} status */
function stoppages({ cannot_save, broker_connected, joining }) {
  return [
    cannot_save
    && (joining.on_laptop
      ? t("{cause} Games wait, and no point is lost. Make room on this computer’s disk.", {
        cause: cannot_save,
      })
      : t(
        "{cause} Games wait, and no point is lost. Remove a board that you do not use, or replace the card.",
        { cause: cannot_save },
      )),
    !broker_connected && t("The hub cannot reach its broker. Games wait until it can."),
  ];
}

/** @param {Hub.Status} status */
function notices({ cannot_save, free_bytes, notices, joining }) {
  return [
    !cannot_save && free_bytes < LOW_DISK_BYTES
    && (joining.on_laptop
      ? t("This computer’s disk is nearly full.")
      : t("The hub’s card is nearly full. Remove a board that you do not use.")),
    ...notices,
  ];
}

/** @param {{ csrf: string }} answer */
async function begin({ csrf }) {
  session.csrf = csrf;
  // The hub has no clock. If this browser's is absurd, games stay undated, which History shows.
  await post("/api/date", { unix_s: Date.now() / 1000 }).catch(() => {});
}

$("#sign-in").onsubmit = async (event) => {
  event.preventDefault();
  if (!keepsCookies())
    return show($("#refusal"), t("This browser blocks cookies. Allow them for this page, then try again."));
  try {
    await begin(await post("/api/login", { password: $("input#password").value }));
    $("input#password").value = $("#refusal").textContent = "";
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
ignoreDoubleTaps(document.documentElement, SLOW_DOUBLE_TAP_MS);
session.changed = refresh;
session.unreachable = t("The hub does not answer. Check the Wi-Fi.");
await get("/api/session").then(begin, (error) => error instanceof Refusal || (trouble = explain(error)));
repeat(1000, () => document.hidden || refresh());
