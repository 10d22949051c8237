// Step 1: the pictures as they will print, and what to build from them.

import { post, session } from "../../../web/static/api.js";
import { button, choice, note, upload } from "../../../web/static/controls.js";
import { ask } from "../../../web/static/dialog.js";
import { h } from "../../../web/static/dom.js";
import { explain, order } from "../../../web/static/orders.js";
import { language, t, tn } from "../../../web/static/words.js";
import { editCaptions } from "./captions.js";
import { mend } from "./mending.js";
import { buildButton, options } from "./options.js";
import { nameField } from "./typing.js";

/** @type {[Difficulty | null, string][]} */
export const DIFFICULTIES = [
  [null, t("Any")],
  ["easy", t("Easy")],
  ["medium", t("Medium")],
  ["hard", t("Hard")],
];

/** Why files of the last batch were not added, until the next change. @type {string[]} */
export const refusedFiles = [];

/** Resolves to the ids of those that were added. @param {File[]} files */
export async function addFiles(...files) {
  /** @param {File} file */
  const isDrawing = (file) => Number(/\.svg$/i.test(file.name));
  const ids = [];
  const refusals = [];
  // Drawings go last, so that an image which one links to keeps its name.
  for (const file of files.sort((a, b) => isDrawing(a) - isDrawing(b))) {
    try {
      if (!file.name.includes("."))
        refusals.push(t("{name} is not a picture. If it is a folder, drop the files in it.", file));
      else ids.push(await post(`/pictures?name=${encodeURIComponent(file.name)}`, file));
    } catch (error) {
      refusals.push(explain(error));
    }
    session.changed();
    refusedFiles.push(...refusals);
  }
  return ids;
}

/** @param {Studio.Picture} picture */
export const previewOf = ({ id, preview }) => `/pictures/${id}?v=${preview}`;
/** @param {string[]} lines */
export const warnings = (lines) => lines.map((line) => h("p.warning", line));

/** @param {Studio.Job} job */
export function progress({ words, percent }) {
  return h(".list", h("p", `${words}…`), h("progress", { max: 100, value: percent, "aria-label": words }),
    button(t("Cancel"), () => order("/cancel")));
}

/** @param {Studio.State} state */
export function picturesStep(state) {
  const disabled = Boolean(state.job);
  const drop = h("section.card.drop", { class: !state.pictures.length && "empty" },
    h("h3", t("Drop your pictures here")),
    note(t("Photos, clip art, logos, or drawings on white paper photographed with a phone. One is enough.")),
    upload(t("Choose pictures"), addFiles, { multiple: true }));
  return h(".step",
    h("fieldset.list", { disabled }, drop, state.remarks.length > 0 && h(".list", warnings(state.remarks)),
      h("ul.pictures", state.pictures.map((picture) => pictureCard(picture, state))), removed(state.removed)),
    h("aside.card", h("h3", t("Your board")), state.job ? progress(state.job) : buildButton(state),
      h("fieldset.list", { disabled }, options(state))));
}

/** `files` are pairs of a number and a name, the latest first. @param {Studio.Numbered[]} files */
function removed(files) {
  if (!files.length) return null;
  const buttons = files.map(([number, name]) =>
    button(t("Put back {name}", { name }), () => order(`/removed/${number}`))
  );
  const question = tn("Delete {count} removed picture for good?", "Delete {count} removed pictures for good?",
    files.length);
  const forget = () =>
    ask(question, t("Boards that are built stay as they are."), t("Delete"), () => post("/removed/delete"));
  return h("section.card.removed.small", { "aria-label": t("Removed pictures") }, h(".row", buttons),
    button(t("Delete for good…"), forget, { style: "danger" }));
}

/** @param {Studio.Picture} [picture] */
export function printed(picture) {
  if (picture?.preview == null) return h("p", picture?.refusal ? t("Cannot be used") : t("Reading…"));
  return h("img", { src: previewOf(picture), alt: picture.name, draggable: "false" });
}

/** @type {(picture: Studio.Picture, state: Studio.State) => Child} */
function pictureCard(picture, state) {
  const { id, name, file, preview, refusal, labels } = picture;
  const captioned = labels.filter((label) => label.caption);
  const caption = (captioned.find((label) => label.language === language) ?? captioned[0])?.caption;
  /** @type {(key: string) => (value: unknown) => unknown} */
  const choose = (key) => (value) => order(`/pictures/${id}`, { [key]: value });
  const isWhole = picture.background === "automatic"
    ? preview != null && picture.is_whole
    : picture.background === "whole";
  const background = preview == null && picture.background === "automatic"
    ? null
    : isWhole
    ? "whole"
    : "cut out";
  return h("li.card", { key: id, "aria-label": file }, h(".preview", printed(picture)),
    nameField(t("Name"), name, `/pictures/${id}`, (name) => ({ name })),
    choice(t("Difficulty"), DIFFICULTIES, picture.difficulty, choose("difficulty")),
    choice(t("Background"), [["whole", t("Whole")], ["cut out", t("Cut out")]], background,
      choose("background")), pin(picture, state.forecast),
    h(".list.small", caption && h("p.clip", { dir: "auto" }, caption),
      button(t("Mend…"), () => mend(id, name, state.limits)),
      button(labels.length ? t("Change the caption…") : t("Add a caption…"),
        () => editCaptions(picture, state))),
    h(".row.small", h("span.quiet.clip.grow", file),
      button(t("Remove"), () => order(`/pictures/${id}/remove`), { style: "danger" })),
    refusal && h("p.warning.bad", refusal), warnings(picture.warnings));
}

/** A picture goes where Gaze puts it, until it is pinned. @type {(picture: Studio.Picture, forecast: Studio.Forecast) => Child} */
function pin({ id, board }, { boards, places }) {
  if (boards < 2) return null;
  const free = board || !places[id]
    ? t("Any board")
    : t("Any board (now {number})", { number: places[id] });
  const pins = Array.from({ length: boards }, (_, at) => t("Pinned to board {number}", { number: at + 1 }));
  /** @param {{ target: HTMLSelectElement }} event */
  const onchange = ({ target }) => order(`/pictures/${id}`, { board: target.selectedIndex || null });
  return h(".field.small", { key: `pin ${board}` },
    h("select", { "aria-label": t("Board"), onchange },
      [free, ...pins].map((label, at) => h("option", { selected: at === (board ?? 0) }, label))));
}
