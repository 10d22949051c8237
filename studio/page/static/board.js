// Step 2: looking round a built board, changing a picture, playing it and taking it away.

import { order } from "./api.js";
import { actions, button, card, download, facts, note, upload } from "./controls.js";
import { h } from "./dom.js";
import { addFiles, previewOf, progress, warnings } from "./pictures.js";

const STEP_DEG = 20;
const dialog = document.querySelector("dialog");
/** Where the eye is: at a target's spot or before the whole board, and then moved by so many degrees. */
let eye = { target: null, turn: 0, tilt: 0 };
let redraw = () => {};

export function boardStep(state, draw) {
  const { board, job } = state;
  redraw = draw;
  if (!board) {
    const start = h("a.button.primary", { href: "#pictures" }, "Choose pictures and build one");
    return card("There is no board yet", job ? progress(job) : actions(start));
  }
  const target = board.targets.find(({ id }) => id === eye.target);
  eye.target = target?.id ?? null;
  return h(".step", null, h(".list", null, notes(board), viewer(board, target, state)), h("aside.list", null, summary(state), targets(board), earlier(state)));
}

function viewer(board, target, state) {
  const query = new URLSearchParams({ turn: Math.round(eye.turn % 360), tilt: Math.round(eye.tilt), target: eye.target ?? "", v: board.pack });
  // While one view loads, the next waits: a drag would otherwise cancel each before it is seen.
  const loading = document.querySelector(".view");
  const src = loading?.complete === false ? loading.getAttribute("src") : `/board/view?${query}`;
  const title = target ? `${target.name}, ${eye.turn || eye.tilt ? "away from" : "from"} its spot` : "The whole board";
  return card(title,
    h("img.view", { src, alt: title, draggable: "false", onload: () => redraw(), onpointerdown: drag }),
    state.job ? progress(state.job) : actions(
      button("←", () => move(-STEP_DEG, 0), { name: "Walk left" }),
      button("→", () => move(STEP_DEG, 0), { name: "Walk right" }),
      target && button("Whole board", () => lookAt(null)),
      target && button(`Swap ${target.name}…`, () => chooseSwap(target, state))),
    note("Drag to walk round the board. Choose a picture to see it from its spot, or to swap it."));
}

function drag({ currentTarget: view, pointerId, clientX, clientY }) {
  view.setPointerCapture(pointerId);
  view.onlostpointercapture = () => (view.onpointermove = null);
  view.onpointermove = (event) => {
    const degreesPerPx = eye.target ? 0.12 : 0.35;
    move((clientX - event.clientX) * degreesPerPx, (event.clientY - clientY) * degreesPerPx);
    ({ clientX, clientY } = event);
  };
}

function move(turn, tilt) {
  eye = { ...eye, turn: eye.turn + turn, tilt: Math.max(-45, Math.min(60, eye.tilt + tilt)) };
  redraw();
}

function lookAt(target) {
  eye = { target, turn: 0, tilt: 0 };
  redraw();
}

function summary({ board }) {
  const time = board.minutes < 120 ? `${board.minutes} min` : `${board.minutes / 60} hours`;
  return card(board.name,
    facts(["Pages", board.pages], ["Sheets of card", board.sheets], ["Joints", board.joints], ["To make", time]),
    h("a.button.primary", { href: "/board/files/board.pdf", download: true }, "Download the PDF"),
    actions(download("Download the pack", "/board/files/board.gaze"), button("Play it", play)),
    note("Print the PDF at 100%. Upload the pack in the console to play on the real board."));
}

/** Hidden when empty, and not left out, so that the view after it stays the same element. */
function notes({ advice, warnings: lines }) {
  return h("section.card", { hidden: !advice.length && !lines.length }, h("h3", null, "Before you print"),
    advice.map((line) => h("p", null, line)), warnings(lines));
}

function tile(src, name, detail, onclick, pressed = null) {
  return h("button.target", { type: "button", onclick, "aria-pressed": pressed, "aria-label": name, title: name },
    h("img.picture", { src, alt: "", draggable: "false" }), h("span.clip", null, name), h("span.quiet", null, detail));
}

function targets(board) {
  const each = ({ id, name, difficulty }) =>
    tile(`/board/pictures/${id}?v=${board.pack}`, name, difficulty, () => lookAt(id), String(id === eye.target));
  return card("Pictures", h(".targets", null, board.targets.map(each)));
}

function earlier({ boards, board }) {
  const others = boards.filter(([number]) => number !== board.number);
  const each = ([number, name]) => button(`${number}. ${name}`, () => order(`/boards/${number}`));
  return others.length > 0 && card("Your other boards", actions(others.map(each)));
}

function chooseSwap(target, { board, pictures }) {
  const spare = pictures.filter(({ id, preview }) => preview != null && (id === target.id || !board.targets.some((each) => each.id === id)));
  async function swap(picture) {
    dialog.close();
    if (picture) await order("/board/swap", { target: target.id, picture });
  }
  dialog.replaceChildren(h(".card", null,
    h("h3", { id: "question" }, `What goes in place of ${target.name}?`),
    h("p.quiet", null, "Every other picture stays where it is, so only a few pages are printed again."),
    h(".targets", null, spare.map((picture) => tile(previewOf(picture), picture.name, "", () => swap(picture.id)))),
    actions(button("Cancel", () => dialog.close()), upload("Choose a file", async (file) => swap((await addFiles([file]))[0])))));
  dialog.showModal();
}

async function play() {
  const tab = window.open(); // Now, while the click still allows it.
  tab?.document.body.append("Laying the table…");
  const address = await (await order("/board/play"))?.json();
  if (address) (tab ?? window).location = address;
  else tab?.close();
}
