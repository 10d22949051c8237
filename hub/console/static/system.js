import { session } from "../../../web/static/api.js";
import { actions, button, card, date, download, facts, note, upload } from "../../../web/static/controls.js";
import { ask } from "../../../web/static/dialog.js";
import { h } from "../../../web/static/dom.js";
import { order } from "../../../web/static/orders.js";
import { dotted, locale, t } from "../../../web/static/words.js";
import { confirmOrder, dated } from "./parts.js";
import { UNKNOWN } from "./terms.js";
import { updates } from "./updates.js";

/** @type {Record<string, string>} */
const DROPPED = {
  malformed: t("Malformed"),
  oversized: t("Oversized"),
  out_of_turn: t("Out of turn"),
  flooding: t("Flooding"),
  unpaired: t("Unpaired"),
};

/** @param {number} bytes */
function size(bytes) {
  const [unit, worth] = bytes >= 1e9
    ? ["gigabyte", 1e9]
    : bytes >= 1e6
    ? ["megabyte", 1e6]
    : bytes >= 1e3
    ? ["kilobyte", 1e3]
    : ["byte", 1];
  return (bytes / worth).toLocaleString(locale, { style: "unit", unit, maximumFractionDigits: 1 });
}

/** @param {Hub.Shown} status */
export function system(status) {
  const { on_laptop: onLaptop, home } = status.joining;
  return [
    h("h2", t("Hub")),
    card(
      t("Health"),
      facts(
        [t("Version"), status.version],
        ...(onLaptop ? [] : [[
          t("Broker"),
          status.stale ? UNKNOWN : status.broker_connected ? t("Connected") : [t("Not connected")],
        ]]),
        [onLaptop ? t("Free on the disk") : t("Free on the card"), size(status.free_bytes)],
      ),
      note(t("Messages dropped since the hub started")),
      facts(...Object.entries(status.dropped).map(([why, number]) => [DROPPED[why], number])),
    ),
    updates(status),
    card(
      t("Backup"),
      note(
        onLaptop
          ? t("House rules, hosted boards, the join code, and history with its names.")
          : t(
            "Units, house rules, boards, the join code, and history with its names. It holds no password: keep the kit’s gaze.toml files too.",
          ),
      ),
      actions(download(t("Download a backup"), dated("/api/backup.zip")),
        upload(t("Restore a backup"), (file) => restore(file, status.outside_broker))),
    ),
    status.kept.length > 0
    && card(
      t("Files put by"),
      note(
        t("Damaged files, and the hub as it was before each of its last restores. To undo a restore, restore its file."),
      ),
      status.kept.map(keptFile),
    ),
    card(
      t("Support"),
      note(t("The hub’s state and recent log, without secrets or names, to send to whoever helps you.")),
      actions(download(t("Download a support bundle"), dated("/api/support.zip"))),
    ),
    status.outside_broker
    && card(
      t("Outside broker"),
      note(
        t(
          "Mosquitto’s files for {broker}. After adding or revoking a unit, or restoring a backup, install them again and send Mosquitto SIGHUP.",
          { broker: status.outside_broker },
        ),
      ),
      actions(download(t("Download the broker files"), "/api/broker.zip")),
    ),
    !home && card(
      t("End of the day"),
      note(t("Games in progress go on when the hub is next switched on.")),
      actions(button(t("Sign out"), signOut),
        !onLaptop && button(t("Shut down"), shutDown, { style: "danger" })),
    ),
  ];
}

/** @param {Hub.Kept} file */
function keptFile({ name, bytes, unix_s }) {
  return h("a.button.kept", { key: name, href: `/api/kept/${name}`, download: true }, name,
    h("span.quiet.small", dotted(date(unix_s), size(bytes))));
}

/** @type {(file: File, outsideBroker: string | null) => void} */
function restore(file, outsideBroker) {
  const detail = t(
    "History, house rules and the join code go back to those in the file. Running games go on, and revoked units stay revoked.",
  );
  /** @param {{ left_out?: string[], not_back?: string[] }} answer */
  const done = ({ left_out, not_back = [] }) =>
    [
      t("The backup is restored."),
      left_out
      && t("It had no pack for these boards, so upload them again: {names}.", { names: left_out.join(", ") }),
      ...not_back,
      outsideBroker
      && t("Give {broker} the new broker files, and send it SIGHUP.", { broker: outsideBroker }),
    ].filter(Boolean).join(" ");
  ask(t("Restore {name}?", file), detail, t("Restore"), () => void order("/api/restore", file, done));
}

function shutDown() {
  const done = t("The hub is shutting down. Unplug it when its green light stays off.");
  confirmOrder(t("Shut the hub down?"), t("To start it again, unplug it and plug it back in."),
    t("Shut down"), "/api/shutdown", {}, { done });
}

async function signOut() {
  if (await order("/api/logout")) session.csrf = "";
  session.changed();
}
