// How to join with a phone, for the scoreboard and the table card.

import { h, within } from "./dom.js";
import { hex, sha256 } from "./sha256.js";
import { storage, t } from "./words.js";

// The key in the address is the first of a row, whose others never leave this browser before their turn.
// hub/console/screens.py says why.
const firstKey = new URLSearchParams(location.search).get("key")?.toUpperCase();
const ROW = `gaze-keys-${firstKey}`;
let row = { seed: hex(crypto.getRandomValues(new Uint32Array(4))), turn: 0 };

const keyAt = (turn) => (turn ? sha256(`${row.seed} ${turn}`).slice(0, 32).toUpperCase() : firstKey);
const keyQuery = (turn) => new URLSearchParams(firstKey ? { key: keyAt(turn), next: sha256(keyAt(turn + 1)) } : {});

function keep(turn) {
  row.turn = turn;
  if (firstKey) storage?.setItem(ROW, JSON.stringify(row));
}

/** Null unless phones are allowed and this page may show the code: it has a key, or the operator's session. */
export async function fetchJoining() {
  const ask = async (turn) => (await fetch(`/api/join?${keyQuery(turn)}`, { signal: within(4000) })).json();
  const stored = storage?.getItem(ROW); // Another tab may have moved on.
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

export function joinSteps({ address, code, wifi }) {
  const query = keyQuery(row.turn);
  query.set("v", code); // So that a new code brings a new picture.
  const step = (what, title, ...lines) =>
    h("li", null, h("h3", null, title), h("img.qr", { src: `/api/join/${what}.svg?${query}`, alt: t("QR code: {what}", { what: title }) }), lines);
  const line = (label, value) => h("p", null, label, " ", h("b", null, value));
  return h(
    "ol.join",
    null,
    wifi && step("wifi", t("1. Join the Wi-Fi"), line(t("Network"), wifi.name), line(t("Password"), wifi.password)),
    step("game", wifi ? t("2. Scan to play") : t("Scan to play"), line(t("Address"), address.replace(/^http:\/\/|\/$/g, "")), line(t("Code"), code)),
  );
}
