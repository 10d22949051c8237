// The studio's two steps. All that matters is kept by the server, so the page only shows its state.

import { get, session } from "../../../web/static/api.js";
import { $, h, repeat, show } from "../../../web/static/dom.js";
import { explain } from "../../../web/static/orders.js";
import { ignoreDoubleTaps } from "../../../web/static/taps.js";
import { languageChoice, t } from "../../../web/static/words.js";
import { showBanners } from "./banners.js";
import { boardStep } from "./board.js";
import { resumeCaptions } from "./captions.js";
import { showResult } from "./mending.js";
import { addFiles, picturesStep, printed, refusedFiles } from "./pictures.js";

const TITLES = { "#pictures": `1. ${t("Pictures")}`, "#board": `2. ${t("Board")}` };
/** @type {Studio.State | null} */
let state = null;
let trouble = "";
let asked = 0;

async function refresh() {
  const turn = ++asked;
  try {
    const fresh = await get("/state");
    if (turn !== asked) return;
    if (state && fresh.boards.length > state.boards.length) location.hash = "#board";
    if (!state) resumeCaptions(fresh);
    [state, trouble] = [fresh, ""];
  } catch (error) {
    trouble = explain(error);
  }
  draw();
}

function draw() {
  showBanners([trouble, ...(state?.problems ?? []), ...refusedFiles].filter(Boolean));
  if (!state) return;
  const current = location.hash === "#board" ? "#board" : "#pictures";
  const links = Object.entries(TITLES).map(([href, label]) =>
    h("a", { href, "aria-current": href === current && "step" }, label)
  );
  const shown = state.board ? `#board-${state.board.share[0] ?? state.board.number}` : "";
  show($("nav"), state.home && h("a", { href: state.home + shown }, t("Home")), links);
  if (state.home) session.unreachable = t("Gaze does not answer. Start it again.");
  if ($("main").dataset.step !== current) {
    $("main").replaceChildren();
    scrollTo(0, 0);
  }
  $("main").dataset.step = current;
  const step = current === "#board" ? boardStep(state, draw) : picturesStep(state);
  show($("main"), h("h2.unseen", TITLES[current]), step);
  showResult((id) => printed(state?.pictures.find((picture) => picture.id === id)));
  show($("footer"), t("Your work is saved as you go, in {folder}", state));
}

session.changed = () => {
  refusedFiles.length = 0;
  refresh();
};
session.unreachable = t("The studio does not answer. Start it again with: {command}", {
  command: "gaze studio",
});
$("nav").ariaLabel = t("Steps");
$("header").append(languageChoice());
window.onhashchange = draw;
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
};
document.ondragleave = () => document.body.classList.remove("dropping");
document.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  location.hash = "#pictures";
  addFiles(...(event.dataTransfer?.files ?? []));
};
ignoreDoubleTaps();
repeat(400, refresh);
