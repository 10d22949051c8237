// Step 1: the pictures as they will print, and what to build from them.

import { post, session } from "../../../web/static/api.js";
import { button, choice, either, note, upload } from "../../../web/static/controls.js";
import { ask } from "../../../web/static/dialog.js";
import { h } from "../../../web/static/dom.js";
import { explain, order } from "../../../web/static/orders.js";
import { language, t, tn } from "../../../web/static/words.js";
import { editCaptions } from "./captions.js";
import { mend } from "./mending.js";
import { nameField } from "./typing.js";

/** @type {[Difficulty | null, string][]} */
export const DIFFICULTIES = [
  [null, t("Any")],
  ["easy", t("Easy")],
  ["medium", t("Medium")],
  ["hard", t("Hard")],
];
const SIZES = {
  quick: t("13 pictures on at most 10 sheets of card. About an hour with scissors and a glue stick."),
  classic: t("18 pictures on about 20 sheets of card. Four to six hours with a craft knife and glue."),
};

/** Why files of the last batch were not added. @type {string[]} */
export const refusedFiles = [];

/** Resolves to the ids of those that were added. @param {File[]} files */
export async function addFiles(...files) {
  /** @param {File} file */
  const isDrawing = (file) => Number(/\.svg$/i.test(file.name));
  const ids = [];
  refusedFiles.length = 0;
  // Drawings go last, so that an image which one links to keeps its name.
  for (const file of files.sort((a, b) => isDrawing(a) - isDrawing(b))) {
    try {
      if (!file.name.includes("."))
        refusedFiles.push(t("{name} is not a picture. If it is a folder, drop the files in it.", file));
      else ids.push(await post(`/pictures?name=${encodeURIComponent(file.name)}`, file));
    } catch (error) {
      refusedFiles.push(explain(error));
    }
    session.changed();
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
    h("aside.card", h("h3", t("Your board")), h("fieldset.list", { disabled }, options(state)),
      state.job ? progress(state.job) : buildButton(state)));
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
      choose("background")),
    h(".list.small", caption && h("p.clip", { dir: "auto" }, caption),
      button(t("Mend…"), () => mend(id, name, state.limits)),
      button(labels.length ? t("Change the caption…") : t("Add a caption…"),
        () => editCaptions(picture, state))),
    h(".row.small", h("span.quiet.clip.grow", file),
      button(t("Remove"), () => order(`/pictures/${id}/remove`), { style: "danger" })),
    refusal && h("p.warning.bad", refusal), warnings(picture.warnings));
}

/** @param {Studio.State} state */
function options(state) {
  const { name, size, paper, decoys } = state.options;
  /** @type {(key: string) => (value: unknown) => unknown} */
  const set = (key) => (value) => order("/options", Object.assign(state.options, { [key]: value }));
  /** @type {(label: string, ...controls: Child[]) => Child} */
  const field = (label, ...controls) => h(".field", h("span", label), controls);
  return [
    field(t("Name"),
      nameField(t("The board’s name"), name, "/options", (name) => Object.assign(state.options, { name }))),
    field(t("Size"), choice(t("Size"), [["quick", t("Quick")], ["classic", t("Classic")]], size, set("size")),
      note(SIZES[size])),
    field(t("Paper"), choice(t("Paper"), [["a4", "A4"], ["letter", t("Letter")]], paper, set("paper"))),
    field(t("Mirrored decoys"), either(t("Mirrored decoys"), t("With"), t("Without"), decoys, set("decoys")),
      note(t("Scraps of your pictures that mislead the eye. Turn them off for logos and lettering."))),
  ];
}

/** @param {Studio.State} state */
function buildButton({ pictures, holds, boards, problems, options }) {
  const refused = pictures.filter((one) => one.refusal).length;
  const warned = pictures.filter((one) => one.warnings.length).length;
  const spare = pictures.length - holds;
  async function build() {
    // Building again, after a board or a failure, tries another layout.
    const isAgain = boards.length || problems.length;
    if (!isAgain || (await order("/options", { ...options, seed: options.seed + 1 }))) await order("/build");
  }
  return h(".list",
    spare < 0
      && h("p", pictures.length
        ? tn("Gaze adds {count} picture of its own to make {total}.",
          "Gaze adds {count} of its own pictures to make {total}.", -spare, { total: holds })
        : t("With no pictures of yours, Gaze uses its own.")),
    spare > 0
      && h("p.warning",
        tn("This size holds {total} pictures, so {count} will be left out by lot.",
          "This size holds {total} pictures, so {count} will be left out by lot.", spare, { total: holds })),
    warned > 0
      && h("p.warning",
        tn("{count} picture has a warning. You can still build.",
          "{count} pictures have warnings. You can still build.", warned)),
    refused > 0 && h("p.warning.bad", t("Remove the pictures that cannot be used.")),
    h("button.primary", { onclick: build, disabled: refused > 0 },
      boards.length ? t("Build another board") : t("Build the board")),
    note(
      boards.length
        ? t("It takes up to a minute. Your earlier boards are kept.")
        : t("It takes up to a minute."),
      " ",
      t("The PDF is in the language of this page."),
    ));
}
