import { ask, order } from "./api.js";
import { actions, button, card, facts, note } from "./controls.js";
import { disc, h } from "./dom.js";
import { capital, count, minutes } from "./words.js";

const LOW_BATTERY_PERCENT = 20;
const WEAK_SIGNAL_DBM = -75;
const CAMERA = { ok: "OK", starting: "Starting", fault: ["Fault"] };
const UNKNOWN = "–";

export function units(status) {
  const online = status.units.filter((unit) => unit.online).length;
  return [
    h("h2", null, "Units ", h("span.quiet.small", null, `${online} of ${status.units.length} online`)),
    pairingCard(status),
    status.units.map((unit) => unitCard(unit, status)),
  ];
}

function unitCard(unit, { version: hubVersion, outside_broker }) {
  const { battery_percent: battery, signal_dbm: signal, version, name } = unit;
  const where = unit.room ? `in room ${unit.room}` : "in no room";
  return h(
    "section.card.unit",
    { class: !unit.online && "offline" },
    h(
      ".row",
      null,
      disc(unit),
      h(".grow", null, h("h3.clip", null, name), note(`${capital(unit.colour_name)} · ${where}`)),
      h("span.tag", { class: unit.online ? "good" : "quiet" }, unit.online ? "Online" : "Offline"),
    ),
    !unit.online && unit.camera && note("When it was last heard:"),
    facts(
      ["Battery", battery == null ? UNKNOWN : battery <= LOW_BATTERY_PERCENT ? [`${battery}% low`] : `${battery}%`],
      ["Signal", signal == null ? UNKNOWN : signal <= WEAK_SIGNAL_DBM ? [`${signal} dBm weak`] : `${signal} dBm`],
      ["Camera", CAMERA[unit.camera] ?? UNKNOWN],
      ["Version", !version ? UNKNOWN : version === hubVersion ? version : [`${version} ≠ hub`]],
    ),
    unit.id !== name.toLowerCase() && note(`Its id in logs and settings: ${unit.id}`),
    unit.shut_out && h("p.bad", null, "Shut out for a minute: it flooded the hub. Restart it, or revoke it."),
    unit.dropped > 0 && note(`${count(unit.dropped, "message")} dropped since the hub started.`),
    actions(
      button("Identify", () => identify(unit), { name: `Identify ${name}` }),
      button("Rename", () => rename(unit), { name: `Rename ${name}` }),
      button("Revoke", () => revoke(unit, outside_broker), { name: `Revoke ${name}`, style: "danger" }),
    ),
  );
}

function identify({ id, name, online }) {
  const done = online ? `${name} shows its name for ten seconds.` : `${name} is offline, so it cannot answer.`;
  order("/api/units/identify", { unit: id }, done);
}

async function rename({ id, name }) {
  const field = h("input", { value: name, maxlength: 16, required: true, "aria-label": "Name" });
  if (await ask(`Rename ${name}`, "Players see this name. Up to 16 characters, in Latin, Greek or Cyrillic script.", "Rename", { field, harmless: true })) {
    order("/api/units/rename", { unit: id, name: field.value });
  }
}

async function revoke({ id, name }, outsideBroker) {
  const lock = outsideBroker ? `The hub ignores it at once, and ${outsideBroker} needs the new broker files.` : "It is locked out at once.";
  const detail = `${lock} It leaves its game. To use it again, pair it afresh.`;
  if (await ask(`Revoke ${name}?`, detail, "Revoke")) order("/api/units/revoke", { unit: id }, `${name} is revoked.`);
}

function pairingCard({ pairing, outside_broker }) {
  return h(
    "section.card.wide",
    null,
    pairing.note && h("p", { class: pairing.stage === "unavailable" && "bad" }, pairing.note),
    pairingStep(pairing),
    outside_broker && note(`After adding a unit, give ${outside_broker} the new broker files, from Hub.`),
  );
}

function pairingStep({ stage, code, closes_in_s, unit }) {
  const step = (verb, body) => () => order(`/api/pairing/${verb}`, body);
  const cancel = actions(button(`Cancel (${minutes(closes_in_s)})`, step("close")));
  const shown = code && h("p.code", null, `${code.slice(0, 3)} ${code.slice(3)}`);
  switch (stage) {
    case "open":
      return [h("p", null, "Looking for a unit that says “Pair me”. Keep it close to the hub."), cancel];
    case "compare":
      return [
        h("p", null, "Does the unit in your hand show this code?"),
        shown,
        actions(button("Different", step("reject", { code })), button("Same code", step("confirm", { code }), { style: "primary" })),
      ];
    case "confirmed":
      return [h("p", null, "Now confirm it on the unit."), shown, cancel];
    case "unavailable":
      return actions(button("Try again", step("open")), button("Download a new gaze.toml", downloadSettings, { style: "primary" }));
    default:
      return [
        stage === "paired" && h("p.good", null, `${unit} is paired.`),
        actions(button("Pair a unit", step("open"), { style: "primary" }), button("By file", offerSettings)),
      ];
  }
}

async function offerSettings() {
  const detail = "You get its gaze.toml. Copy that onto the boot partition of a freshly flashed card.";
  if (await ask("Add a unit without Bluetooth?", detail, "Add and download", { harmless: true })) downloadSettings();
}

async function downloadSettings() {
  const response = await order("/api/units/new", {}, "A unit was added. Revoke it if you do not use its file.");
  if (!response) return;
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: "gaze.toml" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
