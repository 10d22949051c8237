import { order, toast } from "./api.js";
import { actions, button, card, date, note, upload } from "./controls.js";
import { h } from "./dom.js";
import { boxesWarning, confirmOrder } from "./parts.js";
import { count, DIFFICULTIES, dotted } from "./words.js";

const MAX_PACK_MB = 64;

const unfolded = new Set(); // The inactive boards whose targets are shown.

/** They keep their order, so that none takes the place of another under a finger. */
export function boards(status, redraw) {
  return [
    h("h2", null, "Boards"),
    status.boards.map((board) => boardCard(board, redraw)),
    card(
      "Another board",
      note(`Choose the board.gaze that came with the printed board, up to ${MAX_PACK_MB} MB. Then activate it.`),
      actions(upload("Upload a pack", add)),
    ),
  ];
}

function boardCard(board, redraw) {
  const off = board.targets.filter((target) => !target.on).length;
  const about = dotted(count(board.targets.length, "# target", "# targets"), off && `${off} off`, board.built_in && "Built in", board.pack.slice(0, 8));
  return h(
    "section.card.board.wide",
    null,
    h(
      ".row",
      null,
      h(".grow", null, h("h3", null, board.name), note(about)),
      board.active && h("span.tag.good", null, "Active"),
    ),
    board.check && checkReport(board),
    boxesWarning(board),
    !board.active && boardActions(board, redraw),
    (board.active || unfolded.has(board.pack)) && targets(board),
  );
}

function checkReport({ check, targets }) {
  const failed = targets.filter((target) => target.failed).map((target) => target.name);
  const verdict = failed.length ? `Board check: ${failed.length} failed: ${failed.join(", ")}.` : "Board check: every target passed.";
  return h("", null, h("p", { class: failed.length ? "bad" : "good" }, verdict), note(dotted(`With ${check.by}`, date(check.unix_s))));
}

function targets(board) {
  const group = ([difficulty, title]) => [
    h("p.small", null, title),
    h(".targets", null, board.targets.filter((target) => target.difficulty === difficulty).map((target) => tile(target, board))),
  ];
  return [note("Tap a damaged target to switch it off. Whoever is hunting it gets a free new offer."), Object.entries(DIFFICULTIES).map(group)];
}

function tile({ id, name, picture, on, failed }, { pack }) {
  const onclick = () => order("/api/boards/target", { pack, target: id, on: !on }, on ? `${name} is off.` : `${name} is on.`);
  return h(
    "button.target",
    { type: "button", role: "switch", "aria-checked": String(on), "aria-label": name, class: failed && "failed", onclick },
    h("img.picture", { src: picture, alt: "", loading: "lazy" }),
    h("span.clip", null, name),
    h("span.state", { class: on && !failed ? "quiet" : "bad" }, failed ? (on ? "On, failed" : "Off, failed") : on ? "On" : "Off"),
  );
}

function boardActions({ pack, name, built_in }, redraw) {
  const activate = () => order("/api/boards/activate", { pack }, `New games use ${name}. Running games keep their board.`);
  const remove = () => confirmOrder(`Remove ${name}?`, "Its pack is deleted from the hub. Its history stays.", "Remove", "/api/boards/remove", { pack });
  const fold = () => (unfolded.delete(pack) || unfolded.add(pack), redraw());
  return actions(
    h("button", { type: "button", onclick: fold, "aria-expanded": String(unfolded.has(pack)), "aria-label": `Targets of ${name}` }, "Targets"),
    !built_in && button("Remove", remove, { style: "danger", name: `Remove ${name}` }),
    button("Activate", activate, { style: "primary", name: `Activate ${name}` }),
  );
}

function add(file) {
  if (file.size > MAX_PACK_MB * 2 ** 20) return toast(`${file.name} is larger than ${MAX_PACK_MB} MB.`, true);
  order(`/api/boards/upload?name=${encodeURIComponent(file.name)}`, file, `${file.name} is on the hub.`);
}
