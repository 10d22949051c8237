import { ask, order } from "./api.js";
import { actions, button, card, note } from "./controls.js";
import { disc, h } from "./dom.js";

export function phones({ phones, joining }) {
  return [
    h("h2", null, "Phones ", joining.allowed && h("span.quiet.small", null, `${phones.length} of at most ${joining.most}`)),
    joining.allowed ? [joiningCard(joining), card("At the table", phones.length ? phones.map(phoneRow) : note("No phone has joined yet."))] : closedCard(),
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

function phoneRow(phone) {
  const where = phone.room ? `In room ${phone.room}` : "In no room";
  return h(
    ".row",
    null,
    disc(phone),
    h(".grow", null, h("p.clip", null, phone.name), note(phone.online ? where : `${where} · away`)),
    button("Remove", () => remove(phone), { name: `Remove ${phone.name}`, style: "danger" }),
  );
}

async function allow() {
  const detail =
    "Guests will know the Wi-Fi password, so this console moves to HTTPS. Your browser will warn that it does not know the hub’s certificate: go on, and sign in again.";
  if (await ask("Allow phones?", detail, "Allow", { harmless: true })) order("/api/phones/allow", { allowed: true });
}

async function refuse() {
  if (await ask("Stop phones?", "Every phone leaves its game at once.", "Stop")) order("/api/phones/allow", { allowed: false });
}

async function renew() {
  const detail = "Printed cards stop working. Phones that have joined stay.";
  if (await ask("Renew the code?", detail, "Renew")) order("/api/phones/renew", {}, "The code is new. Print the table card again.");
}

async function remove({ id, name }) {
  const detail = "It leaves its game. It can join again, unless you renew the code.";
  if (await ask(`Remove ${name}?`, detail, "Remove")) order("/api/phones/remove", { unit: id }, `${name} is removed.`);
}
