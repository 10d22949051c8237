// How to join with a phone, for the scoreboard and the table card.

import { h, within } from "./dom.js";
import { t } from "./words.js";

/** Null unless phones are allowed and this page may show the code: it has the key, or the operator's session. */
export async function fetchJoining() {
  const joining = await (await fetch(`/api/join${location.search}`, { signal: within(4000) })).json();
  return joining.code ? joining : null;
}

export function joinSteps({ address, code, wifi }) {
  const query = new URLSearchParams(location.search);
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
