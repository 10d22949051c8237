import { order, session } from "./api.js";
import { actions, button, card, date, download, facts, note, upload } from "./controls.js";
import { ask } from "./dialog.js";
import { h } from "./dom.js";
import { confirmOrder, dated } from "./parts.js";
import { dotted, UNKNOWN } from "./words.js";

const DROPPED = { malformed: "Malformed", oversized: "Oversized", out_of_turn: "Out of turn", flooding: "Flooding", unpaired: "Unpaired" };

function size(bytes) {
  const [unit, worth] = bytes >= 1e9 ? ["gigabyte", 1e9] : bytes >= 1e6 ? ["megabyte", 1e6] : bytes >= 1e3 ? ["kilobyte", 1e3] : ["byte", 1];
  return (bytes / worth).toLocaleString(undefined, { style: "unit", unit, maximumFractionDigits: 1 });
}

export function system(status) {
  const dropped = Object.entries(status.dropped).map(([why, number]) => [DROPPED[why], number]);
  return [
    h("h2", null, "Hub"),
    card(
      "Health",
      facts(
        ["Version", status.version],
        ["Broker", status.stale ? UNKNOWN : status.broker_connected ? "Connected" : ["Not connected"]],
        ["Free on the card", size(status.free_bytes)],
      ),
      note("Messages dropped since the hub started"),
      facts(...dropped),
    ),
    card(
      "Backup",
      note("Units, house rules, boards and history. It holds no password: keep the kit’s gaze.toml files too."),
      actions(download("Download a backup", dated("/api/backup.zip")), upload("Restore a backup", (file) => restore(file, status.outside_broker))),
    ),
    status.kept.length > 0 &&
      card(
        "Files put by",
        note("Damaged files, and the hub as it was before each of its last restores. To undo a restore, restore its file."),
        status.kept.map(keptFile),
      ),
    card(
      "Support",
      note("The hub’s state and recent log, without secrets, to send to whoever helps you."),
      actions(download("Download a support bundle", dated("/api/support.zip"))),
    ),
    status.outside_broker &&
      card(
        "Outside broker",
        note(`Mosquitto’s files for ${status.outside_broker}. After adding or revoking a unit, or restoring a backup, install them again and send Mosquitto SIGHUP.`),
        actions(download("Download the broker files", "/api/broker.zip")),
      ),
    card(
      "End of the day",
      note("Games in progress go on when the hub is next switched on."),
      actions(button("Sign out", signOut), button("Shut down", shutDown, { style: "danger" })),
    ),
  ];
}

function keptFile({ name, bytes, unix_s }) {
  return h("a.button.kept", { href: `/api/kept/${name}`, download: true }, name, h("span.quiet.small", null, dotted(date(unix_s), size(bytes))));
}

function restore(file, outsideBroker) {
  const detail = "History and house rules go back to those in the file. Running games go on, and revoked units stay revoked.";
  const done = ({ left_out }) =>
    [
      "The backup is restored.",
      left_out && `It had no pack for these boards, so upload them again: ${left_out.join(", ")}.`,
      outsideBroker && `Give ${outsideBroker} the new broker files, and send it SIGHUP.`,
    ].filter(Boolean).join(" ");
  ask(`Restore ${file.name}?`, detail, "Restore", () => void order("/api/restore", file, done));
}

function shutDown() {
  const done = "The hub is shutting down. Unplug it when its green light stays off.";
  confirmOrder("Shut the hub down?", "To start it again, unplug it and plug it back in.", "Shut down", "/api/shutdown", {}, { done });
}

async function signOut() {
  if (await order("/api/logout")) session.csrf = null;
  session.changed();
}
