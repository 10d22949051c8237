// Paints what the server sends. The game runs there: this page keeps only whose unit it holds, and in which view.

import { Screens, say } from "../../../phones/static/screens.js";
import { follow, forget } from "../../../phones/static/sound.js";
import { $, h, show } from "../../../web/static/dom.js";
import { inTab } from "../../../web/static/storage.js";
import { ignoreDoubleTaps } from "../../../web/static/taps.js";
import { language, t } from "../../../web/static/words.js";
import { isOn, listenToKeys, listenToWalking } from "./controls.js";
import { drawMap } from "./map.js";
import { menu, otherPeople, settings, skillChoice, topBar } from "./menu.js";
import { panel, unitCard } from "./units.js";
import { walkingAids } from "./walking.js";

const BOARD_CHANNEL = 255; // A picture's first byte says where it goes: here, or on that unit's panel.
const BUMP_MS = 2000;
const RETRY_MS = 1000;
const [SEAT, UNIT_VIEW] = ["gaze-seat", "gaze-unit-view"];

const [view, root, dialog] = [$("canvas#view"), $("#screen"), $("dialog")];

/** @type {WebSocket} */
let socket;
/** @type {Table.State | null} */
let state = null;
let drawn = ""; // What the screens were last drawn from. In a walk, most states change only the map.

/** @type {Table.Send} */
const send = (request) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(request));
const blurFocus = () => document.activeElement instanceof HTMLElement && document.activeElement.blur();
const inUnitView = () => inTab.get(UNIT_VIEW) !== null || state?.page === null; // A phone lacks some screens.

/** @type {Table.Wishes} */
const on = {
  follow(unit) {
    send({ type: "follow", unit });
    dialog.close();
    blurFocus(); // Or Enter and Space would go on pressing this button.
  },
  skill: (skill) => send({ type: "bots", skill }),
  switchView() {
    inTab.set(UNIT_VIEW, inTab.get(UNIT_VIEW) ? null : "on");
    blurFocus();
    draw();
  },
  goHome() {
    send({ type: "home" });
    dialog.close();
    blurFocus();
  },
  openMenu: () => dialog.showModal(),
  closeMenu: () => dialog.close(),
};

const screens = new Screens(root, {
  tap: (name) => send({ type: "tap", name }),
  shoot: () => send({ type: "act", do: "shoot" }),
}, ({ kind }) => ({
  below: state
    && [
      kind === "rooms" && [skillChoice(state, on), settings()],
      (kind === "lobby" || kind === "waiting") && otherPeople(state, on),
    ],
  enlarged: state?.enlarged,
  enlarge: () => send({ type: "act", do: state?.enlarged ? "shrink" : "enlarge" }),
}));

function connect() {
  let painting = Promise.resolve();
  socket = new WebSocket(
    `ws://${location.host}/live?unit=${inTab.get(SEAT) ?? ""}&language=${language}`,
  );
  socket.binaryType = "arraybuffer";
  socket.onopen = () => {
    state = null;
    say("");
    askForPictures();
  };
  socket.onclose = () => {
    forget();
    say(t("The table has closed. Open it again from Gaze’s home page, or with “gaze play”."), 0);
    setTimeout(connect, RETRY_MS);
  };
  socket.onmessage = ({ data }) => {
    painting = painting.then(() => (typeof data === "string" ? take(JSON.parse(data)) : paint(data))).catch(
      reportError,
    );
  };
}

// Switching the view changes the board's size too.
function askForPictures() {
  const [width_px, height_px] = [view.clientWidth, view.clientHeight].map((side) =>
    Math.max(16, Math.round(side * Math.min(2, devicePixelRatio)))
  );
  send({ type: "show", width_px, height_px, panels: inUnitView() });
}

/** @param {ArrayBuffer} data */
async function paint(data) {
  const channel = new Uint8Array(data)[0];
  const canvas = channel === BOARD_CHANNEL ? view : panel(channel);
  const picture = await createImageBitmap(new Blob([data.slice(1)]));
  if (canvas.width !== picture.width || canvas.height !== picture.height) {
    [canvas.width, canvas.height] = [picture.width, picture.height];
  }
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
  picture.close();
}

// The state ends each batch. Asking for the next only now keeps a slow browser from falling behind.
/** @param {Table.State} next */
function take(next) {
  send({ type: "next" });
  if (state && next.bumps > state.bumps) say(next.obstacle, BUMP_MS);
  if (next.followed !== state?.followed) forget();
  state = next;
  if (!state.units[state.followed].bot) inTab.set(SEAT, `${state.followed}`);
  draw();
}

function draw() {
  if (!state) return;
  const { units, followed, base_mm } = state;
  if (base_mm) {
    Object.assign(view.dataset, { eye: units[followed].eye_mm, lookAt: units[followed].look_at_mm });
    drawMap($("canvas#map"), state);
  }
  $("#units").hidden = !inUnitView();
  if (inUnitView())
    show($("#units"), units.map((unit, place) => unitCard(unit, place, place === followed, on)));

  const now = JSON.stringify([inUnitView(), { ...state, units: units.map(({ name, bot }) => [name, bot]) }]);
  if (now !== drawn) drawScreens(state);
  drawn = now;
}

/** @param {Table.State} state */
function drawScreens(state) {
  const { units, followed, page, selected, enlarged, tip, base_mm } = state;
  const isBot = units[followed].bot;
  const walks = base_mm && (inUnitView() || (page?.search && !enlarged));
  document.body.classList.toggle("webcam", !base_mm);
  show($("#top"), topBar(state, inUnitView(), on));
  show(dialog, menu(state, on));
  show($("#walking"), inUnitView() && h("h1.unseen", t("Pi unit")),
    walks && !isBot && walkingAids(tip, send));
  $("#map").hidden = !walks;
  root.hidden = inUnitView();
  root.classList.toggle("bot", isBot);
  if (inUnitView()) return follow(page ?? state.heard ?? {}, { ticks: true });
  screens.draw(page);
  for (const button of root.querySelectorAll("button"))
    button.classList.toggle("selected", button.getAttribute("data-tap") === (selected ?? ""));
  root.querySelector(".search .shutter")?.classList.toggle("beckons", tip?.move === "shoot");
}

[view.ariaLabel, $("#map").ariaLabel, dialog.ariaLabel] = [
  t("The board, from where you stand"),
  t("Where everyone stands"),
  t("Menu"),
];
// A clicked button must not keep the focus, or Space would press it again instead of the shutter.
addEventListener("mousedown", (event) => isOn(event, "button, button *") && event.preventDefault());
addEventListener("keydown", (event) => event.key.startsWith("Arrow") && root.classList.add("by-keys"));
addEventListener("pointerdown", () => root.classList.remove("by-keys"));
new ResizeObserver(askForPictures).observe(view);
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close()); // On its backdrop.
for (const part of [root, $("#top"), dialog]) ignoreDoubleTaps(part);
listenToWalking(view, send);
listenToKeys($("#units"), send);
connect();
