import { get, order, post, toast } from "./api.js";
import { actions, button, card, facts, note } from "./controls.js";
import { ask } from "./dialog.js";
import { disc, h } from "./dom.js";
import { boxesWarning, confirmOrder } from "./parts.js";
import { count, dotted, minutes, UNKNOWN } from "./words.js";

const LOW_BATTERY_PERCENT = 20;
const WEAK_SIGNAL_DBM = -75;
const CAMERA = { ok: "OK", starting: "Starting", fault: ["Fault"] };
const COLOURS = { red: "Red", blue: "Blue", yellow: "Yellow", green: "Green", orange: "Orange", purple: "Purple", pink: "Pink", white: "White" };
const NONE = "–";
const ADDED = "A unit was added. Revoke it if you do not use its file.";

export function units(status) {
  const online = status.units.filter((unit) => unit.online).length;
  return [
    h("h2", null, "Units ", !status.stale && h("span.quiet.small", null, `${online} of ${status.units.length} online`)),
    pairingCard(status),
    status.units.map((unit) => unitCard(unit, status)),
  ];
}

function unitCard(unit, { version: hubVersion, outside_broker, stale }) {
  const { battery_percent: battery, signal_dbm: signal, version, name } = unit;
  const online = unit.online && !stale;
  const where = unit.room ? `In room ${unit.room}` : "In no room";
  return h(
    "section.card.unit",
    { class: !online && "offline" },
    h(
      ".row",
      null,
      disc(unit),
      h(".grow", null, h("h3", null, name), note(dotted(COLOURS[unit.colour_name], !stale && where))),
      h("span.tag", { class: online ? "good" : "quiet" }, stale ? UNKNOWN : online ? "Online" : "Offline"),
    ),
    boxesWarning(unit),
    !online && unit.camera && note("When it was last heard:"),
    facts(
      ["Battery", battery == null ? NONE : battery <= LOW_BATTERY_PERCENT ? [`${battery}% low`] : `${battery}%`],
      ["Signal", signal == null ? NONE : signal <= WEAK_SIGNAL_DBM ? [`${signal} dBm weak`] : `${signal} dBm`],
      ["Camera", CAMERA[unit.camera] ?? NONE],
      ["Version", !version ? NONE : version === hubVersion ? version : [`${version} ≠ hub`]],
    ),
    unit.id !== name.toLowerCase() && note(`Its id in logs and settings: ${unit.id}`),
    unit.shut_out && h("p.bad", null, "Shut out for a minute: it flooded the hub. Restart it, or revoke it."),
    unit.dropped > 0 && note(count(unit.dropped, "# message was dropped since the hub started.", "# messages were dropped since the hub started.")),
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

function rename({ id, name }) {
  const field = h("input", { value: name, maxlength: 16, required: true, "aria-label": "Name" });
  async function act() {
    await post("/api/units/rename", { unit: id, name: field.value });
    const undrawable = (await get("/api/status")).units.find((unit) => unit.id === id)?.undrawable;
    if (undrawable) toast(`It is renamed, but a unit cannot draw these characters, and shows a box for each: ${undrawable}`, true);
  }
  const detail = "Players see this name. It can have up to 16 characters, in Latin, Greek or Cyrillic script.";
  ask(`Rename ${name}`, detail, "Rename", act, { field, harmless: true });
}

function revoke({ id, name }, outsideBroker) {
  const detail = outsideBroker
    ? `The hub ignores it at once, and ${outsideBroker} needs the new broker files. It leaves its game. To use it again, pair it afresh.`
    : "It is locked out at once, and leaves its game. To use it again, pair it afresh.";
  confirmOrder(`Revoke ${name}?`, detail, "Revoke", "/api/units/revoke", { unit: id }, { done: `${name} is revoked.` });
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

function offerSettings() {
  const detail = "You get its gaze.toml. Copy that onto the boot partition of a freshly flashed card.";
  const act = () => post("/api/units/new").then(saveSettings).then(() => ADDED);
  ask("Add a unit without Bluetooth?", detail, "Add and download", act, { harmless: true });
}

async function downloadSettings() {
  const response = await order("/api/units/new", {}, ADDED);
  if (response) saveSettings(response);
}

async function saveSettings(response) {
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: "gaze.toml" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
