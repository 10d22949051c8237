import { $, h, repeat, show } from "../../../web/static/dom.js";
import { languageChoice, t } from "../../../web/static/words.js";
import { fetchJoining, fetchJoiningNow, joinSteps } from "./join.js";

const main = $("main");
const only = new URLSearchParams(location.search).get("board");
let shownCode = "";

document.title = t("Gaze table card");
repeat(1000, refresh);
addEventListener("beforeprint", withdrawOldCode);

async function refresh() {
  try {
    draw(await fetchJoining());
  } catch {
    draw(null, t("Waiting for the hub…"));
  }
}

/** The browser's own Print waits for nothing, so there is no time to fetch a new QR code. */
function withdrawOldCode() {
  if (shownCode && fetchJoiningNow()?.code !== shownCode)
    draw(null, t("The code may have changed. Print the card again."));
}

async function printFresh() {
  await refresh();
  await Promise.all([...document.images].map((image) => image.decode()));
  if (shownCode) print();
}

/** @param {Hub.Invitation | null} joining */
function draw(joining, trouble = t("Allow phones in the console, and open the card from there.")) {
  const out = joining?.boards ?? [];
  const wanted = out.filter(({ pack }) => !only || pack === only);
  if (!joining) refuse(trouble, "phones");
  else if (only && !wanted.length) refuse(t("That board is not on a table. Set it out first."), "boards");
  else {
    shownCode = joining.code;
    const cards = out.length > 1 ? wanted.map((board) => card(joining, board)) : [card(joining)];
    show(main, cards,
      h("button.primary", { onclick: printFresh },
        cards.length > 1 ? t("Print all {number}", { number: cards.length }) : t("Print")), languageChoice());
  }
}

/** @type {(why: string, section: string) => void} */
function refuse(why, section) {
  shownCode = "";
  show(main, h("h1.brand", t("Play Gaze on your phone")), h("p", why),
    h("a.button.primary", { href: `/console#${section}` }, t("Open the console")), languageChoice());
}

/**
 * A table's only card names no board, and so outlasts a change of board.
 * @type {(joining: Hub.Invitation, board?: Hub.BoardName) => Child}
 */
function card(joining, board) {
  return h(
    "section.sheet",
    { key: board?.pack },
    h("h1.brand", t("Play Gaze on your phone")),
    board && h("p.board", board.name),
    h("h2", t("Every picture on the board comes together from one spot only. Find it, and take the photo.")),
    joinSteps(joining, board?.pack),
    h("p", !joining.wifi && [t("Your phone must be on the same Wi-Fi as the scoreboard."), " "],
      t("If the phone says that the Wi-Fi has no internet, choose to stay, or turn off mobile data.")),
    h("p", t("There is nothing to install, and photos are kept on your phone only.")),
    board && !only && h("a.button", { href: `?board=${board.pack}` }, t("Only this card")),
  );
}
