// How to join with a phone, for the scoreboard and the table card.

import { get } from "../../../web/static/api.js";
import { h } from "../../../web/static/dom.js";
import { inBrowser } from "../../../web/static/storage.js";
import { t } from "../../../web/static/words.js";
import { hex, sha256 } from "./sha256.js";

// The key in the address is the first of a row, whose others never leave this browser before their turn.
// hub/console/screens.py says why.
const firstKey = new URLSearchParams(location.search).get("key")?.toUpperCase() ?? "";
const ROW = `gaze-keys-${firstKey}`;
let row = { seed: hex(crypto.getRandomValues(new Uint32Array(4))), turn: 0 };

/** @param {number} turn */
const keyAt = (turn) => (turn ? sha256(`${row.seed} ${turn}`).slice(0, 32).toUpperCase() : firstKey);
/** @param {number} turn */
const keyQuery = (turn) =>
  new URLSearchParams(firstKey ? { key: keyAt(turn), next: sha256(keyAt(turn + 1)) } : {});

/** @param {number} turn */
function keep(turn) {
  row.turn = turn;
  if (firstKey) inBrowser.set(ROW, JSON.stringify(row));
}

/**
 * Null unless phones are allowed and this page may show the code: it has a key, or the operator's session.
 */
export async function fetchJoining() {
  /** @param {number} turn */
  const ask = (turn) => get(`/api/join?${keyQuery(turn)}`, 4000);
  const stored = inBrowser.get(ROW); // Another tab may have moved on.
  if (stored) row = JSON.parse(stored);
  else keep(row.turn);
  const { turn } = row;
  let joining = await ask(turn);
  if (joining.key_ended) {
    joining = await ask(turn + 1);
    if (!joining.key_ended) keep(turn + 1);
  }
  return joining.code ? joining : null;
}

/** The hub's answer, for where the page cannot wait. Null if there is none. */
export function fetchJoiningNow() {
  const request = new XMLHttpRequest();
  request.open("GET", `/api/join?${keyQuery(row.turn)}`, false);
  try {
    request.send();
    return JSON.parse(request.responseText);
  } catch {
    return null;
  }
}

/** @type {(label: string, value: string) => Child} */
const line = (label, value) => h("p", label, " ", h("b", value));

/** For those who type. @param {Hub.Invitation} invitation */
export const joinLine = ({ address, code }) => [
  line(t("Address"), address.replace(/^http:\/\/|\/$/g, "")),
  line(t("Code"), code),
];

/** With a `pack`, the game's QR code leads to that board. @param {Hub.Invitation} invitation */
export function joinSteps(invitation, pack = "") {
  const { address, code, wifi } = invitation;
  const query = keyQuery(row.turn);
  if (pack) query.set("board", pack);
  query.set("v", address + code); // So that a new address or code brings a new picture.
  /** @type {(what: string, title: string, ...lines: Child[]) => Child} */
  const step = (what, title, ...lines) =>
    h("li", h("h3", title),
      h("img.qr", { src: `/api/join/${what}.svg?${query}`, alt: t("QR code: {what}", { what: title }) }),
      lines);
  return h(
    "ol.join",
    wifi
      && step("wifi", t("1. Join the Wi-Fi"), line(t("Network"), wifi.name),
        line(t("Password"), wifi.password)),
    step("game", wifi ? t("2. Scan to play") : t("Scan to play"), joinLine(invitation),
      h("p.permission", t("If Android asks, allow “Nearby devices”."))),
  );
}
