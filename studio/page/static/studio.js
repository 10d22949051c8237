// The studio's two steps. All that matters is kept by the server, so the page only shows its state.

import { explain, get, session } from "./api.js";
import { boardStep } from "./board.js";
import { resumeCaptions } from "./captions.js";
import { h, repeat, show } from "./dom.js";
import { addFiles, picturesStep, refusedFiles } from "./pictures.js";
import { ignoreDoubleTaps } from "./taps.js";
import { languageChoice, t } from "./words.js";

const STEPS = { "#pictures": [`1. ${t("Pictures")}`, picturesStep], "#board": [`2. ${t("Board")}`, boardStep] };
const part = (selector) => document.querySelector(selector);
let state = null;
let trouble = null;
let asked = 0;

async function refresh() {
  const turn = ++asked;
  try {
    const fresh = await get("/state");
    if (turn !== asked) return;
    if (state && fresh.boards.length > state.boards.length) location.hash = "#board";
    if (!state) resumeCaptions(fresh);
    [state, trouble] = [fresh, null];
  } catch (error) {
    trouble = explain(error);
  }
  draw();
}

function draw() {
  const problems = [trouble, ...(state?.problems ?? []), ...refusedFiles].filter(Boolean);
  show(part("#alerts"), problems.map((line) => h("p.alert", null, line)));
  if (!state) return;
  const current = location.hash in STEPS ? location.hash : "#pictures";
  const link = ([href, [label]]) => h("a", { href, "aria-current": href === current && "step" }, label);
  show(part("nav"), Object.entries(STEPS).map(link));
  if (part("main").dataset.step !== current) {
    part("main").replaceChildren();
    scrollTo(0, 0);
  }
  part("main").dataset.step = current;
  const [title, step] = STEPS[current];
  show(part("main"), h("h2.unseen", null, title), step(state, draw));
  show(part("footer"), t("Your work is saved as you go, in {folder}", state));
  // A field that has been typed in no longer follows its attribute.
  for (const field of document.querySelectorAll("input[value]:not(:focus)")) field.value = field.defaultValue;
}

session.changed = refresh;
session.unreachable = t("The studio does not answer. Start it again with: {command}", { command: "gaze studio" });
part("nav").ariaLabel = t("Steps");
part("header").append(languageChoice());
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
  addFiles(event.dataTransfer.files);
};
ignoreDoubleTaps();
repeat(400, refresh);
