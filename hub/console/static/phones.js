import { actions, button, card, note } from "./controls.js";
import { disc, h } from "./dom.js";
import { boxesWarning, confirmOrder } from "./parts.js";
import { dotted, UNKNOWN } from "./words.js";

export function phones({ phones, joining, units, stale }) {
  const row = (phone) => [phoneRow(phone, stale), units.length > 0 && boxesWarning(phone)];
  return [
    h("h2", null, "Phones ", joining.allowed && h("span.quiet.small", null, `${phones.length} of at most ${joining.most}`)),
    joining.allowed ? [joiningCard(joining), card("At the table", phones.length ? phones.map(row) : note("No phone has joined yet."))] : closedCard(),
  ];
}

function closedCard() {
  return h(
    "section.card.wide",
    null,
    h("p", null, "Guests can play on their own phones, beside your units, with nothing to install."),
    actions(button("Allow phones", allow, { style: "primary" })),
  );
}

function joiningCard({ code, url, scoreboard, serving }) {
  const link = (label, href) => h("a.button", { href, target: "_blank" }, label);
  return card(
    "How to join",
    !serving && h("p.bad", null, "The phones’ service is not running. On a Pi hub it takes half a minute to start."),
    h("img.qr", { src: `/api/join/game.svg?v=${code}`, alt: `QR code for ${url}` }),
    h("p", null, url),
    note(`For a television to show the code too, open the scoreboard at this hub’s address followed by ${scoreboard}`),
    actions(link("Scoreboard with the code", scoreboard), link("Table card", "/card")),
    actions(button("Renew the code", renew), button("Stop phones", refuse, { style: "danger" })),
  );
}

function phoneRow(phone, stale) {
  const where = phone.room ? `In room ${phone.room}` : "In no room";
  return h(
    ".row",
    null,
    disc(phone),
    h(".grow", null, h("p", null, phone.name), note(stale ? UNKNOWN : dotted(where, !phone.online && "Away"))),
    button("Remove", () => remove(phone), { name: `Remove ${phone.name}`, style: "danger" }),
  );
}

function allow() {
  const detail =
    "Guests will know the Wi-Fi password, so this console moves to HTTPS. Your browser will warn that it does not know the hub’s certificate: go on, and sign in again.";
  confirmOrder("Allow phones?", detail, "Allow", "/api/phones/allow", { allowed: true }, { harmless: true });
}

function refuse() {
  confirmOrder("Stop phones?", "Every phone leaves its game at once.", "Stop", "/api/phones/allow", { allowed: false });
}

function renew() {
  const detail = "Printed cards stop working. Phones that have joined stay.";
  confirmOrder("Renew the code?", detail, "Renew", "/api/phones/renew", {}, { done: "The code is new. Print the table card again." });
}

function remove({ id, name }) {
  const detail = "It leaves its game. It can join again, unless you renew the code.";
  confirmOrder(`Remove ${name}?`, detail, "Remove", "/api/phones/remove", { unit: id }, { done: `${name} is removed.` });
}
