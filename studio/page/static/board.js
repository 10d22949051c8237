// Step 2: looking round a built board, changing a picture, playing it and taking it away.

import { post } from "../../../web/static/api.js";
import {
  actions,
  button,
  card,
  choice,
  download,
  facts,
  note,
  upload,
} from "../../../web/static/controls.js";
import { ask, closeDialog, openDialog } from "../../../web/static/dialog.js";
import { $, h } from "../../../web/static/dom.js";
import { order, orderPage } from "../../../web/static/orders.js";
import { locale, t, tn } from "../../../web/static/words.js";
import { addFiles, DIFFICULTIES, previewOf, progress, warnings } from "./pictures.js";

const STEP_DEG = 20;
/** Where the eye is: at a target's spot or before the whole board, and then moved by so many degrees. */
let eye = { target: "", turn: 0, tilt: 0 };
let redraw = () => {};

/** @type {(state: Studio.State, draw: Act) => Child} */
export function boardStep(state, draw) {
  const { board, job } = state;
  redraw = draw;
  if (!board) {
    const start = h("a.button.primary", { href: "#pictures" }, t("Choose pictures and build one"));
    return card(t("There is no board yet"), job ? progress(job) : actions(start), earlier(state));
  }
  const built = { ...state, board };
  const named = board.targets.map((each) => ({ ...each, ...board.labels[each.id] }));
  const target = named.find(({ id }) => id === eye.target);
  eye.target = target?.id ?? "";
  return h(".step", h(".list", notes(built), viewer(target, built)),
    h("aside.list", share(built), summary(built), workshop(built, named), targets(board, named),
      earlier(state)));
}

/** @type {(target: Studio.Labelled | undefined, state: Studio.Built) => Child} */
function viewer(target, state) {
  const query = new URLSearchParams({
    turn: `${Math.round(eye.turn % 360)}`,
    tilt: `${Math.round(eye.tilt)}`,
    target: eye.target,
    v: state.board.pack,
  });
  // While one view loads, the next waits: a drag would otherwise cancel each before it is seen.
  /** @type {HTMLImageElement | null} */
  const loading = document.querySelector(".view");
  const src = loading?.complete === false ? loading.getAttribute("src") : `/board/view?${query}`;
  const title = !target
    ? t("The whole board")
    : eye.turn || eye.tilt
    ? t("{name}, away from its spot", target)
    : t("{name}, from its spot", target);
  return card(title,
    h("img.view", { src, alt: title, draggable: "false", onload: () => redraw(), onpointerdown: drag }),
    state.job ? progress(state.job) : actions(
      button("←", () => move(-STEP_DEG, 0), { name: t("Walk left") }),
      button("→", () => move(STEP_DEG, 0), { name: t("Walk right") }),
      target && button(t("Whole board"), () => lookAt("")),
      target && button(t("Swap {name}…", target), () => chooseSwap(target, state)),
    ), target?.caption && h("p", { lang: target.language, dir: "auto" }, target.caption),
    target?.credit && note(target.credit),
    note(t("Drag to walk round the board. Choose a picture to see it from its spot, or to swap it.")));
}

/** @param {PointerEvent & { target: HTMLElement }} event */
function drag({ target: view, pointerId, clientX, clientY }) {
  view.setPointerCapture(pointerId);
  view.onlostpointercapture = () => (view.onpointermove = null);
  view.onpointermove = (event) => {
    const degreesPerPx = eye.target ? 0.12 : 0.35;
    move((clientX - event.clientX) * degreesPerPx, (event.clientY - clientY) * degreesPerPx);
    ({ clientX, clientY } = event);
  };
}

/** @type {(turn: number, tilt: number) => void} */
function move(turn, tilt) {
  eye = { ...eye, turn: eye.turn + turn, tilt: Math.max(-45, Math.min(60, eye.tilt + tilt)) };
  redraw();
}

/** @param {string} target */
function lookAt(target) {
  eye = { target, turn: 0, tilt: 0 };
  redraw();
  $(".view").scrollIntoView({ block: "nearest" });
}

/** @param {Studio.Built} state */
function summary({ board, home }) {
  const time = (board.minutes < 120 ? board.minutes : board.minutes / 60).toLocaleString(locale, {
    style: "unit",
    unit: board.minutes < 120 ? "minute" : "hour",
  });
  return card(board.name,
    facts([t("Pages"), board.pages], [t("Sheets of card"), board.sheets], [t("Joints"), board.joints], [
      t("To make"),
      time,
    ]), h("a.button.primary", { href: "/board/files/board.pdf", download: true }, t("Download the PDF")),
    actions(download(t("Download the pack"), "/board/files/board.gaze"), button(t("Play it"), play),
      board.has_lesson && download(t("Download the lesson plan"), "/board/files/lesson.pdf")),
    home
      ? [
        button(t("Play with phones"), () => host(home)),
        note(t("Print the PDF at 100%. Its first pages say what you need, and how to fold and glue.")),
      ]
      : note(t("Print the PDF at 100%. Upload the pack in the console to play on the real board.")));
}

/** @param {Studio.Built} state */
function share({ board, boards, home }) {
  if (!board.share.length) return null;
  /** @type {[number, string][]} */
  const each = boards.filter(([number]) => board.share.includes(number));
  return h("section.card.share", { key: "share" },
    h("h3", tn("Your pictures are on {count} board", "Your pictures are on {count} boards", each.length)),
    choice(t("Board"), each.map(([number], at) => [number, `${at + 1}`]), board.number,
      (number) => order(`/boards/${number}`)), download(t("Download them all"), "/board/share"),
    !home && note(t("Make each one, and upload each pack in the console. Print their table cards there.")));
}

/** @type {(state: Studio.Built, named: Studio.Target[]) => Child} */
function workshop({ board, options: { exhibit } }, named) {
  if (!exhibit) return null;
  const names = named.filter(({ id }) => board.out_of_reach.includes(id)).map(({ name }) => name).join(", ");
  return h("section.card", { key: "workshop" }, h("h3", t("For the workshop")),
    h("p", t("{width_cm} cm wide, on a table {table_cm} cm high.", exhibit)),
    names
      ? warnings([t("Out of reach from a wheelchair: {names}.", { names })])
      : h("p", t("Every spot can be reached from a wheelchair.")),
    download(t("Download the workshop’s files"), "/board/workshop"),
    note(t("Artwork, cutting lines, solids and an answer key at that size. It takes up to a minute.")));
}

/** @param {Studio.Built} state */
function notes({ board: { pack, advice, warnings: lines, has_old_labels: isStale }, job }) {
  const update = [
    h("p", t("Names, captions or credits have changed since this board was built.")),
    actions(button(t("Update the board"), () => order("/board/labels"))),
  ];
  const forget = () =>
    ask(t("Have you printed all these pages?"), t("The list will start afresh with the next change."),
      t("Yes, all of them"), () => post("/board/printed", { pack }), { harmless: true });
  const printed = actions(button(t("I have printed them…"), forget));
  if (!advice.length && !lines.length && !isStale) return null;
  return h("section.card", { key: "notes" }, h("h3", t("Before you print")),
    advice.map((line) => h("p", line)), advice.length > 0 && !job && printed, warnings(lines),
    isStale && !job && update);
}

/** @type {(src: string, name: string, detail: Child, onclick: Act, pressed?: string) => Child} */
function tile(src, name, detail, onclick, pressed) {
  return h("button.target", { key: src, onclick, "aria-pressed": pressed, "aria-label": name, title: name },
    h("img.picture", { src, alt: "", draggable: "false" }), h("span", name), h("span.quiet", detail));
}

/** @type {(board: Studio.Board, named: Studio.Target[]) => Child} */
function targets(board, named) {
  const tiles = named.map(({ id, name, difficulty }) =>
    tile(`/board/pictures/${id}?v=${board.pack}`, name, new Map(DIFFICULTIES).get(difficulty),
      () => lookAt(id), String(id === eye.target))
  );
  return card(t("Pictures"), h(".targets", tiles));
}

/** @param {Studio.State} state */
function earlier({ boards, board }) {
  const others = boards.filter(([number]) => number !== board?.number && !board?.share.includes(number));
  const buttons = others.map(([number, name]) =>
    button(`${number}. ${name}`, () => order(`/boards/${number}`))
  );
  return others.length > 0 && card(t("Your other boards"), actions(buttons));
}

/** @type {(target: Studio.Target, state: Studio.Built) => void} */
function chooseSwap(target, { board, pictures }) {
  const spare = pictures.filter(({ id, preview }) =>
    preview != null && (id === board.sources[target.id] || !Object.values(board.sources).includes(id))
  );
  /** @param {string | undefined} picture */
  async function swap(picture) {
    closeDialog();
    if (picture) await order("/board/swap", { target: target.id, picture });
  }
  openDialog(
    h(".card", h("h3", { id: "question" }, t("What goes in place of {name}?", target)),
      h("p.quiet", t("Every other picture stays where it is, so only a few pages are printed again.")),
      h(".targets",
        spare.map((picture) => tile(previewOf(picture), picture.name, "", () => swap(picture.id)))),
      actions(button(t("Cancel"), closeDialog),
        upload(t("Choose a file"), async (file) => swap((await addFiles(file))[0])))),
  );
}

const play = () => orderPage("/board/play");

/** @param {string} home */
async function host(home) {
  if (await order("/board/host")) location.href = home;
}
