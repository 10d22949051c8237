import { ask, order, session, toast } from "./api.js";
import { actions, button, card, download, facts, note, upload } from "./controls.js";
import { h } from "./dom.js";
import { capital } from "./words.js";

const megabytes = (bytes) => `${(bytes / 1e6).toLocaleString(undefined, { maximumFractionDigits: 1 })} MB`;

export function system(status) {
  const dropped = Object.entries(status.dropped).map(([why, number]) => [capital(why.replace(/_/g, " ")), number]);
  return [
    h("h2", null, "Hub"),
    card(
      "Health",
      facts(
        ["Version", status.version],
        ["Broker", status.broker_connected ? "Connected" : ["Not connected"]],
        ["Free on the card", megabytes(status.free_bytes)],
      ),
      note("Messages dropped since the hub started"),
      facts(...dropped),
    ),
    card(
      "Backup",
      note("Units, house rules, boards and history. It holds no password: keep the kit’s gaze.toml files too."),
      actions(download("Download a backup", "/api/backup.zip"), upload("Restore a backup", restore)),
    ),
    status.kept.length > 0 &&
      card(
        "Files put by",
        note("Damaged files, and the hub as it was before each of its last restores. To undo a restore, restore its file."),
        status.kept.map(({ name, bytes }) => h("p", null, h("a", { href: `/api/kept/${name}`, download: true }, name), ` ${megabytes(bytes)}`)),
      ),
    card(
      "Support",
      note("The hub’s state and recent log, without secrets, to send to whoever helps you."),
      actions(download("Download a support bundle", "/api/support.zip")),
    ),
    status.outside_broker &&
      card(
        "Outside broker",
        note(`Mosquitto’s files for ${status.outside_broker}. Install them again after adding or revoking a unit.`),
        actions(download("Download the broker files", "/api/broker.zip")),
      ),
    card(
      "End of the day",
      note("Games in progress go on when the hub is next switched on."),
      actions(button("Sign out", signOut), button("Shut down", shutDown, { style: "danger" })),
    ),
  ];
}

async function restore(file) {
  const detail = "History and house rules go back to those in the file. Running games go on, and revoked units stay revoked.";
  if (!(await ask(`Restore ${file.name}?`, detail, "Restore"))) return;
  toast("Restoring…");
  order("/api/restore", file, "The backup is restored.");
}

async function shutDown() {
  if (await ask("Shut the hub down?", "To start it again, unplug it and plug it back in.", "Shut down")) {
    order("/api/shutdown", {}, "The hub is shutting down. Unplug it when its green light stays off.");
  }
}

async function signOut() {
  if (await order("/api/logout")) session.csrf = null;
  session.changed();
}
