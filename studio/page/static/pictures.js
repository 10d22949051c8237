// Step 1: the pictures as they will print, and what to build from them.

import { explain, order, post, session } from "./api.js";
import { editCaptions } from "./captions.js";
import { button, choice, note, upload } from "./controls.js";
import { ask } from "./dialog.js";
import { h } from "./dom.js";
import { nameField } from "./typing.js";
import { language, t, tn } from "./words.js";

export const DIFFICULTIES = [[null, t("Any")], ["easy", t("Easy")], ["medium", t("Medium")], ["hard", t("Hard")]];
const SIZES = {
  quick: t("13 pictures on at most 10 sheets of card. About an hour with scissors and a glue stick."),
  classic: t("18 pictures on about 20 sheets of card. Four to six hours with a craft knife and glue."),
};

/** Why files of the last batch were not added. */
export const refusedFiles = [];

/** Resolves to the ids of those that were added. */
export async function addFiles(files) {
  const isDrawing = (file) => /\.svg$/i.test(file.name);
  const ids = [];
  refusedFiles.length = 0;
  // Drawings go last, so that an image which one links to keeps its name.
  for (const file of [...files].sort((a, b) => isDrawing(a) - isDrawing(b))) {
    try {
      if (!file.name.includes(".")) refusedFiles.push(t("{name} is not a picture. If it is a folder, drop the files in it.", file));
      else ids.push(await (await post(`/pictures?name=${encodeURIComponent(file.name)}`, file)).json());
    } catch (error) {
      refusedFiles.push(explain(error));
    }
    session.changed();
  }
  return ids;
}

export const previewOf = ({ id, preview }) => `/pictures/${id}?v=${preview}`;
export const warnings = (lines) => lines.map((line) => h("p.warning", null, line));

export function progress({ words, percent }) {
  return h(".list", null, h("p", null, `${words}…`), h("progress", { max: 100, value: percent, "aria-label": words }),
    button(t("Cancel"), () => order("/cancel")));
}

export function picturesStep(state) {
  const disabled = Boolean(state.job);
  const drop = h("section.card.drop", { class: !state.pictures.length && "empty" },
    h("h3", null, t("Drop your pictures here")),
    note(t("Photos, clip art, logos, or drawings on white paper photographed with a phone. One is enough.")),
    upload(t("Choose pictures"), addFiles, { multiple: true }));
  return h(".step", null,
    h("fieldset.list", { disabled }, drop,
      h(".list", { hidden: !state.remarks.length }, warnings(state.remarks)),
      h("ul.pictures", null, state.pictures.map((picture) => pictureCard(picture, state))),
      removed(state.removed)),
    h("aside.card", null, h("h3", null, t("Your board")), h("fieldset.list", { disabled }, options(state)),
      state.job ? progress(state.job) : buildButton(state)));
}

/** `files` are pairs of a number and a name, the latest first. */
function removed(files) {
  if (!files.length) return null;
  const each = ([number, name]) => button(t("Put back {name}", { name }), () => order(`/removed/${number}`));
  const question = tn("Delete {count} removed picture for good?", "Delete {count} removed pictures for good?", files.length);
  const forget = () => ask(question, t("Boards that are built stay as they are."), t("Delete"), () => post("/removed/delete"));
  return h("section.card.removed.small", { "aria-label": t("Removed pictures") },
    h(".row", null, files.map(each)), button(t("Delete for good…"), forget, { style: "danger" }));
}

function pictureCard(picture, state) {
  const { id, name, file, preview, refusal, labels } = picture;
  const captioned = labels.filter((label) => label.caption);
  const caption = (captioned.find((label) => label.language === language) ?? captioned[0])?.caption;
  const choose = (key) => (value) => order(`/pictures/${id}`, { [key]: value });
  const isWhole = picture.background === "automatic" ? preview != null && picture.is_whole : picture.background === "whole";
  const background = preview == null && picture.background === "automatic" ? null : isWhole ? "whole" : "cut out";
  const image = preview == null ? h("p", null, refusal ? t("Cannot be used") : t("Reading…")) : h("img", { src: previewOf(picture), alt: name, draggable: "false" });
  return h("li.card", { "aria-label": file },
    h(".preview", null, image),
    nameField(t("Name"), name, (typed) => [`/pictures/${id}`, { name: typed }]),
    choice(t("Difficulty"), DIFFICULTIES, picture.difficulty, choose("difficulty")),
    choice(t("Background"), [["whole", t("Whole")], ["cut out", t("Cut out")]], background, choose("background")),
    h(".list.small", null, caption && h("p.clip", { dir: "auto" }, caption),
      button(labels.length ? t("Change the caption…") : t("Add a caption…"), () => editCaptions(picture, state))),
    h(".row.small", null, h("span.quiet.clip.grow", null, file), button(t("Remove"), () => order(`/pictures/${id}/remove`), { style: "danger" })),
    refusal && h("p.warning.bad", null, refusal),
    warnings(picture.warnings));
}

function options(state) {
  const { name, size, paper, decoys } = state.options;
  const set = (key) => (value) => order("/options", Object.assign(state.options, { [key]: value }));
  const field = (label, ...controls) => h(".field", null, h("span", null, label), controls);
  return [
    field(t("Name"), nameField(t("The board’s name"), name, (typed) => ["/options", Object.assign(state.options, { name: typed })])),
    field(t("Size"), choice(t("Size"), [["quick", t("Quick")], ["classic", t("Classic")]], size, set("size")), note(SIZES[size])),
    field(t("Paper"), choice(t("Paper"), [["a4", "A4"], ["letter", t("Letter")]], paper, set("paper"))),
    field(t("Mirrored decoys"), choice(t("Mirrored decoys"), [[true, t("With")], [false, t("Without")]], decoys, set("decoys")),
      note(t("Scraps of your pictures that mislead the eye. Turn them off for logos and lettering."))),
  ];
}

function buildButton({ pictures, holds, boards, problems, options }) {
  const count = (test) => pictures.filter(test).length;
  const [refused, warned, spare] = [count((p) => p.refusal), count((p) => p.warnings.length), pictures.length - holds];
  async function build() {
    // Building again, after a board or a failure, tries another layout.
    const isAgain = boards.length || problems.length;
    if (!isAgain || (await order("/options", { ...options, seed: options.seed + 1 }))) await order("/build");
  }
  return h(".list", null,
    spare < 0 && h("p", null, pictures.length ? tn("Gaze adds {count} picture of its own to make {total}.", "Gaze adds {count} of its own pictures to make {total}.", -spare, { total: holds }) : t("With no pictures of yours, Gaze uses its own.")),
    spare > 0 && h("p.warning", null, tn("This size holds {total} pictures, so {count} will be left out by lot.", "This size holds {total} pictures, so {count} will be left out by lot.", spare, { total: holds })),
    warned > 0 && h("p.warning", null, tn("{count} picture has a warning. You can still build.", "{count} pictures have warnings. You can still build.", warned)),
    refused > 0 && h("p.warning.bad", null, t("Remove the pictures that cannot be used.")),
    h("button.primary", { type: "button", onclick: build, disabled: refused > 0 }, boards.length ? t("Build another board") : t("Build the board")),
    note(boards.length ? t("It takes up to a minute. Your earlier boards are kept.") : t("It takes up to a minute."), " ", t("The PDF is in the language of this page.")));
}
