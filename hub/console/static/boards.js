import { ask, order, toast } from "./api.js";
import { actions, button, card, date, note, upload } from "./controls.js";
import { h } from "./dom.js";
import { capital, count } from "./words.js";

const DIFFICULTIES = ["easy", "medium", "hard"];
const MAX_PACK_MB = 64;

export function boards(status) {
  const activeFirst = [...status.boards].sort((a, b) => b.active - a.active);
  return [
    h("h2", null, "Boards"),
    activeFirst.map(boardCard),
    card(
      "Another board",
      note(`Choose the board.gaze that came with the printed board, up to ${MAX_PACK_MB} MB. Then activate it.`),
      actions(upload("Upload a pack", add)),
    ),
  ];
}

function boardCard(board) {
  const off = board.targets.filter((target) => !target.on).length;
  const about = [count(board.targets.length, "target"), off && `${off} off`, board.built_in && "built in", board.pack.slice(0, 8)];
  return h(
    "section.card.board.wide",
    null,
    h(
      ".row",
      null,
      h(".grow", null, h("h3", null, board.name), note(about.filter(Boolean).join(" · "))),
      board.active && h("span.tag.good", null, "Active"),
    ),
    board.check && checkReport(board),
    board.active ? targets(board) : boardActions(board),
  );
}

function checkReport({ check, targets }) {
  const failed = targets.filter((target) => target.failed).map((target) => target.name);
  const verdict = failed.length ? `${failed.length} failed: ${failed.join(", ")}.` : "every target passed.";
  return h("", null, h("p", { class: failed.length ? "bad" : "good" }, `Board check: ${verdict}`), note(`With ${check.by} · ${date(check.unix_s)}`));
}

function targets(board) {
  const group = (difficulty) => [
    h("p.small", null, capital(difficulty)),
    h(".targets", null, board.targets.filter((target) => target.difficulty === difficulty).map((target) => tile(target, board))),
  ];
  return [note("Tap a damaged target to switch it off. Whoever is hunting it gets a free new offer."), DIFFICULTIES.map(group)];
}

function tile({ id, name, picture, on, failed }, { pack }) {
  const onclick = () => order("/api/boards/target", { pack, target: id, on: !on }, `${name} is ${on ? "off" : "on"}.`);
  return h(
    "button.target",
    { type: "button", role: "switch", "aria-checked": String(on), "aria-label": name, class: failed && "failed", onclick },
    h("img.picture", { src: picture, alt: "", loading: "lazy" }),
    h("span.clip", null, name),
    h("span.state", { class: on && !failed ? "quiet" : "bad" }, on ? "On" : "Off", failed && ", failed"),
  );
}

function boardActions({ pack, name, built_in }) {
  const activate = () => order("/api/boards/activate", { pack }, `New games use ${name}. Running games keep their board.`);
  async function remove() {
    if (await ask(`Remove ${name}?`, "Its pack is deleted from the hub. Its history stays.", "Remove")) order("/api/boards/remove", { pack });
  }
  return actions(
    !built_in && button("Remove", remove, { style: "danger", name: `Remove ${name}` }),
    button("Activate", activate, { style: "primary", name: `Activate ${name}` }),
  );
}

function add(file) {
  if (file.size > MAX_PACK_MB * 2 ** 20) return toast(`${file.name} is larger than ${MAX_PACK_MB} MB.`, true);
  toast(`Uploading ${file.name}…`);
  order(`/api/boards/upload?name=${encodeURIComponent(file.name)}`, file, `${file.name} is on the hub.`);
}
