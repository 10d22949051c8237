import { checkReport } from "../../../web/static/check.js";
import { actions, button, card, note, upload } from "../../../web/static/controls.js";
import { h } from "../../../web/static/dom.js";
import { order, toast } from "../../../web/static/orders.js";
import { dotted, pictureName, t, tn } from "../../../web/static/words.js";
import { boxesWarning, confirmOrder } from "./parts.js";
import { DIFFICULTIES } from "./terms.js";

const MAX_PACK_MB = 64;

const unfolded = new Set(); // The inactive boards whose targets are shown.

/**
 * They keep their order, so that none takes the place of another under a finger.
 * @type {(status: Hub.Status, redraw: Act) => Child}
 */
export function boards(status, redraw) {
  return [
    h("h2", t("Boards")),
    status.boards.length > 1
    && h("p.quiet.small.wide",
      t("New players go to the active board. To play at several tables at once, set out the other boards too.")),
    status.boards.map((board) => boardCard(board, status, redraw)),
    card(
      t("Another board"),
      note(
        t("Choose the board.gaze that came with the printed board, up to {size} MB. Then activate it.", {
          size: MAX_PACK_MB,
        }),
      ),
      actions(upload(t("Upload a pack"), add)),
    ),
  ];
}

/** @type {(board: Hub.Board, status: Hub.Status, redraw: Act) => Child} */
function boardCard(board, { boards, joining }, redraw) {
  const hasOwnCard = board.out && joining.allowed && boards.filter(({ out }) => out).length > 1;
  const off = board.targets.filter((target) => !target.on).length;
  const about = dotted(tn("{count} target", "{count} targets", board.targets.length),
    off && t("{number} off", { number: off }), board.built_in && t("Built in"), board.pack.slice(0, 8));
  return h(
    "section.card.board.wide",
    { key: board.pack },
    h(
      ".row",
      h(".grow", h("h3", board.name), note(about)),
      board.out && h("span.tag.good", board.active ? t("Active") : t("On a table")),
    ),
    board.check && checkReport(board.check, board.targets),
    boxesWarning(board),
    !board.active && boardActions(board, redraw),
    hasOwnCard && actions(h("a.button", {
      href: `/card?board=${board.pack}`,
      target: "_blank",
      "aria-label": t("Table card of {name}", board),
    }, t("Table card"))),
    (board.active || unfolded.has(board.pack)) && targets(board),
  );
}

/** @param {Hub.Board} board */
function targets(board) {
  const groups = Object.entries(DIFFICULTIES).map(([difficulty, title]) => {
    const tiles = board.targets.filter((one) => one.difficulty === difficulty).map((one) => tile(one, board));
    return [h("p.small", title), h(".targets", tiles)];
  });
  return [
    note(t("Tap a damaged target to switch it off. Whoever is hunting it gets a free new offer.")),
    groups,
  ];
}

/** @type {(target: Hub.Target, board: Hub.Board) => Child} */
function tile({ id, picture, on, failed, ...target }, { pack }) {
  const name = pictureName(target.name);
  const onclick = () =>
    order("/api/boards/target", { pack, target: id, on: !on },
      on ? t("{name} is off.", { name }) : t("{name} is on.", { name }));
  return h(
    "button.target",
    {
      key: id,
      role: "switch",
      "aria-checked": String(on),
      "aria-label": name,
      class: failed && "failed",
      onclick,
    },
    h("img.picture", { src: picture, alt: "", loading: "lazy" }),
    h("span.clip", name),
    h("span.state", { class: on && !failed ? "quiet" : "bad" },
      failed ? (on ? t("On, failed") : t("Off, failed")) : on ? t("On") : t("Off")),
  );
}

/** @type {(board: Hub.Board, redraw: Act) => Child} */
function boardActions({ pack, name, built_in, out }, redraw) {
  const activate = () =>
    order("/api/boards/activate", { pack },
      t("New games use {name}. Running games keep their board.", { name }));
  const setOut = () =>
    order("/api/boards/set-out", { pack, out: !out },
      out
        ? t("{name} is put away. Running games keep it.", { name })
        : t("Players can now go to {name}.", { name }));
  const remove = () =>
    confirmOrder(t("Remove {name}?", { name }), t("Its pack is deleted from the hub. Its history stays."),
      t("Remove"), "/api/boards/remove", { pack });
  function fold() {
    if (!unfolded.delete(pack)) unfolded.add(pack);
    redraw();
  }
  return actions(
    h("button", {
      onclick: fold,
      "aria-expanded": String(unfolded.has(pack)),
      "aria-label": t("Targets of {name}", { name }),
    }, t("Targets")),
    !built_in && button(t("Remove"), remove, { style: "danger", name: t("Remove {name}", { name }) }),
    out
      ? button(t("Put away"), setOut, { name: t("Put away {name}", { name }) })
      : button(t("Set out"), setOut, { name: t("Set out {name}", { name }) }),
    button(t("Activate"), activate, { style: "primary", name: t("Activate {name}", { name }) }),
  );
}

/** @param {File} file */
function add(file) {
  if (file.size > MAX_PACK_MB * 2 ** 20)
    return toast(t("{name} is larger than {size} MB.", { name: file.name, size: MAX_PACK_MB }), true);
  order(`/api/boards/upload?name=${encodeURIComponent(file.name)}`, file, t("{name} is on the hub.", file));
}
