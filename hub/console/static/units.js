import { get, post } from "../../../web/static/api.js";
import { actions, button, facts, note } from "../../../web/static/controls.js";
import { ask } from "../../../web/static/dialog.js";
import { disc, h } from "../../../web/static/dom.js";
import { order, toast } from "../../../web/static/orders.js";
import { dotted, t, tn } from "../../../web/static/words.js";
import { nameField } from "./names.js";
import { boxesWarning, confirmOrder } from "./parts.js";
import { levelButton } from "./players.js";
import { minutes, UNKNOWN, whereIs } from "./terms.js";

const LOW_BATTERY_PERCENT = 20;
const WEAK_SIGNAL_DBM = -75;
/** @type {Record<string, Child>} */
const CAMERA = { ok: t("OK"), starting: t("Starting"), fault: [t("Fault")] };
/** @type {Record<string, string>} */
const COLOURS = {
  red: t("Red"),
  blue: t("Blue"),
  yellow: t("Yellow"),
  green: t("Green"),
  orange: t("Orange"),
  purple: t("Purple"),
  pink: t("Pink"),
  white: t("White"),
};
const NONE = "–";
const ADDED = t("A unit was added. Revoke it if you do not use its file.");

/** @param {Hub.Shown} status */
export function units(status) {
  const online = status.units.filter((unit) => unit.online).length;
  return [
    h("h2", t("Units"), " ",
      !status.stale
        && h("span.quiet.small", t("{online} of {all} online", { online, all: status.units.length }))),
    pairingCard(status),
    status.units.map((unit) => unitCard(unit, status)),
  ];
}

/** @type {(unit: Hub.Unit, status: Hub.Shown) => Child} */
function unitCard(unit, status) {
  const { version: hubVersion, outside_broker, stale } = status;
  const { name } = unit;
  const online = unit.online && !stale;
  return h(
    "section.card.unit",
    { key: unit.id, class: !online && "offline" },
    h(
      ".row",
      disc(unit, status.units),
      h(".grow", h("h3", name), note(dotted(COLOURS[unit.colour_name], !stale && whereIs(unit)))),
      h("span.tag", { class: online ? "good" : "quiet" },
        stale ? UNKNOWN : online ? t("Online") : t("Offline")),
    ),
    boxesWarning(unit),
    !online && unit.camera && note(t("When it was last heard:")),
    vitals(unit, hubVersion),
    unit.id !== name.toLowerCase() && note(t("Its id in logs and settings: {id}", unit)),
    unit.first_use
      && note(
        t("Its settings do not name this hub's key, so it trusted the first hub that it met. To settle that, refresh the kit or pair it again."),
      ),
    unit.shut_out && h("p.bad", t("Shut out for a minute: it flooded the hub. Restart it, or revoke it.")),
    unit.dropped > 0
      && note(
        tn("{count} message was dropped since the hub started.",
          "{count} messages were dropped since the hub started.", unit.dropped),
      ),
    actions(
      button(t("Identify"), () => identify(unit), { name: t("Identify {name}", unit) }),
      button(t("Rename"), () => rename(unit), { name: t("Rename {name}", unit) }),
      levelButton(unit, status),
      button(t("Revoke"), () => revoke(unit, outside_broker), {
        name: t("Revoke {name}", unit),
        style: "danger",
      }),
    ),
  );
}

/** @type {(unit: Hub.Unit, hubVersion: string) => Child} */
function vitals({ battery_percent: percent, signal_dbm: signal, camera, version }, hubVersion) {
  const low = percent != null && percent <= LOW_BATTERY_PERCENT && [t("{percent}% low", { percent })];
  const weak = signal != null && signal <= WEAK_SIGNAL_DBM && [t("{signal} dBm weak", { signal })];
  const other = version !== hubVersion && [t("{version} ≠ hub", { version })];
  return facts(
    [t("Battery"), percent == null ? NONE : low || t("{percent}%", { percent })],
    [t("Signal"), signal == null ? NONE : weak || `${signal} dBm`],
    [t("Camera"), CAMERA[camera] ?? NONE],
    [t("Version"), version ? other || version : NONE],
  );
}

/** @param {Hub.Unit} unit */
function identify({ id, name, online }) {
  const done = online
    ? t("{name} shows its name for ten seconds.", { name })
    : t("{name} is offline, so it cannot answer.", { name });
  order("/api/units/identify", { unit: id }, done);
}

/** @param {Hub.Unit} unit */
function rename({ id, name }) {
  const field = nameField(name);
  async function act() {
    await post("/api/units/rename", { unit: id, name: field.value });
    /** @type {Hub.Status} */
    const { units } = await get("/api/status");
    const undrawable = units.find((unit) => unit.id === id)?.undrawable;
    if (undrawable)
      toast(
        t("It is renamed, but a unit cannot draw these characters, and shows a box for each: {undrawable}", {
          undrawable,
        }),
        true,
      );
  }
  const detail = t(
    "Players see this name. It can have up to 16 characters, in Latin, Greek or Cyrillic script.",
  );
  ask(t("Rename {name}", { name }), detail, t("Rename"), act, { field, harmless: true });
}

/** @type {(unit: Hub.Unit, outsideBroker: string | null) => void} */
function revoke({ id, name }, outsideBroker) {
  const detail = outsideBroker
    ? t(
      "The hub ignores it at once, and {broker} needs the new broker files. It leaves its game. To use it again, pair it afresh.",
      { broker: outsideBroker },
    )
    : t("It is locked out at once, and leaves its game. To use it again, pair it afresh.");
  confirmOrder(t("Revoke {name}?", { name }), detail, t("Revoke"), "/api/units/revoke", { unit: id }, {
    done: t("{name} is revoked.", { name }),
  });
}

/** @param {Hub.Status} status */
function pairingCard({ pairing, outside_broker }) {
  return h(
    "section.card.wide",
    pairing.note && h("p", { class: pairing.stage === "unavailable" && "bad" }, pairing.note),
    pairingStep(pairing),
    outside_broker
      && note(
        t("After adding a unit, give {broker} the new broker files, from Hub.", { broker: outside_broker }),
      ),
  );
}

/** @param {Hub.Pairing} pairing */
function pairingStep({ stage, code, closes_in_s, unit }) {
  /** @type {(verb: string, body?: object) => Act} */
  const step = (verb, body) => () => order(`/api/pairing/${verb}`, body);
  const cancel = actions(button(t("Cancel ({time})", { time: minutes(closes_in_s) }), step("close")));
  const shown = code && h("p.code", `${code.slice(0, 3)} ${code.slice(3)}`);
  switch (stage) {
    case "open":
      return [h("p", t("Looking for a unit that says “Pair me”. Keep it close to the hub.")), cancel];
    case "compare":
      return [
        h("p", t("Does the unit in your hand show this code?")),
        shown,
        actions(button(t("Different"), step("reject", { code })),
          button(t("Same code"), step("confirm", { code }), { style: "primary" })),
      ];
    case "confirmed":
      return [h("p", t("Now confirm it on the unit.")), shown, cancel];
    case "unavailable":
      return actions(button(t("Try again"), step("open")),
        button(t("Download a new gaze.toml"), downloadSettings, { style: "primary" }));
    default:
      return [
        stage === "paired" && h("p.good", t("{name} is paired.", { name: unit })),
        actions(button(t("Pair a unit"), step("open"), { style: "primary" }),
          button(t("By file"), offerSettings)),
      ];
  }
}

function offerSettings() {
  const detail = t("You get its gaze.toml. Copy that onto the boot partition of a freshly flashed card.");
  const act = () => post("/api/units/new").then(saveSettings).then(() => ADDED);
  ask(t("Add a unit without Bluetooth?"), detail, t("Add and download"), act, { harmless: true });
}

async function downloadSettings() {
  const file = await order("/api/units/new", {}, ADDED);
  if (file) saveSettings(file);
}

/** @param {Blob} file */
function saveSettings(file) {
  const href = URL.createObjectURL(file);
  h("a", { href, download: "gaze.toml" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
