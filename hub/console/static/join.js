// How to join with a phone, for the scoreboard and the table card.

import { h, within } from "./dom.js";

/** Null unless phones are allowed and this page may show the code: it has the key, or the operator's session. */
export async function fetchJoining() {
  const joining = await (await fetch(`/api/join${location.search}`, { signal: within(4000) })).json();
  return joining.code ? joining : null;
}

export function joinSteps({ address, code, wifi }) {
  const query = new URLSearchParams(location.search);
  query.set("v", code); // So that a new code brings a new picture.
  const step = (what, title, ...lines) =>
    h("li", null, h("h3", null, title), h("img.qr", { src: `/api/join/${what}.svg?${query}`, alt: `QR code: ${title}` }), lines);
  const line = (label, value) => h("p", null, label, " ", h("b", null, value));
  return h(
    "ol.join",
    null,
    wifi && step("wifi", "1. Join the Wi-Fi", line("Network", wifi.name), line("Password", wifi.password)),
    step("game", wifi ? "2. Scan to play" : "Scan to play", line("Address", address.replace(/^http:\/\/|\/$/g, "")), line("Code", code)),
  );
}
