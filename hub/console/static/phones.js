import { actions, button, card, note } from "./controls.js";
import { disc, h } from "./dom.js";
import { boxesWarning, confirmOrder } from "./parts.js";
import { dotted, UNKNOWN, whereIs } from "./terms.js";
import { t } from "./words.js";

export function phones({ phones, joining, units, stale }) {
  const row = (phone) => [phoneRow(phone, stale), units.length > 0 && boxesWarning(phone)];
  return [
    h("h2", null, t("Phones"), " ", joining.allowed && h("span.quiet.small", null, t("{number} of at most {most}", { number: phones.length, most: joining.most }))),
    joining.allowed ? [joiningCard(joining), card(t("At the table"), phones.length ? phones.map(row) : note(t("No phone has joined yet.")))] : closedCard(),
  ];
}

function closedCard() {
  return h(
    "section.card.wide",
    null,
    h("p", null, t("Guests can play on their own phones, beside your units, with nothing to install.")),
    actions(button(t("Allow phones"), allow, { style: "primary" })),
  );
}

function joiningCard({ code, url, scoreboard, serving }) {
  const link = (label, href) => h("a.button", { href, target: "_blank" }, label);
  return card(
    t("How to join"),
    !serving && h("p.bad", null, t("The phones’ service is not running. On a Pi hub it takes half a minute to start.")),
    h("img.qr", { src: `/api/join/game.svg?v=${code}`, alt: t("QR code for {url}", { url }) }),
    h("p", null, url),
    note(t("For a television to show the code too, open the scoreboard at this hub’s address followed by {path}", { path: scoreboard })),
    actions(link(t("Scoreboard with the code"), scoreboard), link(t("Table card"), "/card")),
    actions(button(t("Renew the code"), renew), button(t("Stop phones"), refuse, { style: "danger" })),
  );
}

function phoneRow(phone, stale) {
  return h(
    ".row",
    null,
    disc(phone),
    h(".grow", null, h("p", null, phone.name), note(stale ? UNKNOWN : dotted(whereIs(phone), !phone.online && t("Away")))),
    button(t("Remove"), () => remove(phone), { name: t("Remove {name}", phone), style: "danger" }),
  );
}

function allow() {
  const detail =
    t("Guests will know the Wi-Fi password, so this console moves to HTTPS. Your browser will warn that it does not know the hub’s certificate: go on, and sign in again.");
  confirmOrder(t("Allow phones?"), detail, t("Allow"), "/api/phones/allow", { allowed: true }, { harmless: true });
}

function refuse() {
  confirmOrder(t("Stop phones?"), t("Every phone leaves its game at once."), t("Stop"), "/api/phones/allow", { allowed: false });
}

function renew() {
  const detail = t("Printed cards stop working. Phones that have joined stay.");
  confirmOrder(t("Renew the code?"), detail, t("Renew"), "/api/phones/renew", {}, { done: t("The code is new. Print the table card again.") });
}

function remove({ id, name }) {
  const detail = t("It leaves its game. It can join again, unless you renew the code.");
  confirmOrder(t("Remove {name}?", { name }), detail, t("Remove"), "/api/phones/remove", { unit: id }, { done: t("{name} is removed.", { name }) });
}
