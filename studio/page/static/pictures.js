// Step 1: the pictures as they will print, and what to build from them.

import { explain, order, post, session } from "./api.js";
import { button, choice, note, upload } from "./controls.js";
import { h } from "./dom.js";

const DIFFICULTIES = [[null, "Any"], ["easy", "Easy"], ["medium", "Medium"], ["hard", "Hard"]];
const SIZES = {
  quick: "13 pictures on at most 10 sheets of card. About an hour with scissors and a glue stick.",
  classic: "18 pictures on about 20 sheets of card. Four to six hours with a craft knife and glue.",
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
      if (!file.name.includes(".")) refusedFiles.push(`${file.name} is not a picture. If it is a folder, drop the files in it.`);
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
    button("Cancel", () => order("/cancel")));
}

export function picturesStep(state) {
  const disabled = Boolean(state.job);
  const drop = h("section.card.drop", { class: !state.pictures.length && "empty" },
    h("h3", null, "Drop your pictures here"),
    note("Photos, clip art, logos, or drawings on white paper photographed with a phone. One is enough."),
    upload("Choose pictures", addFiles, { multiple: true }));
  return h(".step", null,
    h("fieldset.list", { disabled }, drop, h("ul.pictures", null, state.pictures.map(pictureCard))),
    h("aside.card", null, h("h3", null, "Your board"), h("fieldset.list", { disabled }, options(state)),
      state.job ? progress(state.job) : buildButton(state)));
}

function pictureCard(picture) {
  const { id, name, file, preview, refusal } = picture;
  const choose = (key) => (value) => order(`/pictures/${id}`, { [key]: value });
  const isWhole = picture.background === "automatic" ? preview != null && picture.is_whole : picture.background === "whole";
  const background = preview == null && picture.background === "automatic" ? null : isWhole ? "whole" : "cut out";
  const image = preview == null ? h("p", null, refusal ? "Cannot be used" : "Reading…") : h("img", { src: previewOf(picture), alt: name, draggable: "false" });
  return h("li.card", { "aria-label": file },
    h(".preview", null, image),
    h("input", { value: name, maxlength: 80, "aria-label": "Name", onchange: ({ target }) => choose("name")(target.value) }),
    choice("Difficulty", DIFFICULTIES, picture.difficulty, choose("difficulty")),
    choice("Background", [["whole", "Whole"], ["cut out", "Cut out"]], background, choose("background")),
    h(".row.small", null, h("span.quiet.clip.grow", null, file), button("Remove", () => order(`/pictures/${id}/remove`), { style: "danger" })),
    refusal && h("p.warning.bad", null, refusal),
    warnings(picture.warnings));
}

function options(state) {
  const { name, size, paper, decoys } = state.options;
  const set = (key) => (value) => order("/options", Object.assign(state.options, { [key]: value }));
  const field = (label, ...controls) => h(".field", null, h("span", null, label), controls);
  const onchange = ({ target }) => target.value.trim() && set("name")(target.value);
  return [
    field("Name", h("input", { value: name, maxlength: 80, "aria-label": "The board’s name", onchange })),
    field("Size", choice("Size", [["quick", "Quick"], ["classic", "Classic"]], size, set("size")), note(SIZES[size])),
    field("Paper", choice("Paper", [["a4", "A4"], ["letter", "Letter"]], paper, set("paper"))),
    field("Mirrored decoys", choice("Mirrored decoys", [[true, "On"], [false, "Off"]], decoys, set("decoys")),
      note("Scraps of your pictures that mislead the eye. Turn them off for logos and lettering.")),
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
    spare < 0 && h("p", null, pictures.length ? `Gaze adds ${-spare} of its own pictures to make ${holds}.` : "With no pictures of yours, Gaze uses its own."),
    spare > 0 && h("p.warning", null, `This size holds ${holds} pictures, so ${spare} will be left out by lot.`),
    warned > 0 && h("p.warning", null, `${warned} ${warned > 1 ? "pictures have warnings" : "picture has a warning"}. You can still build.`),
    refused > 0 && h("p.warning.bad", null, "Remove the pictures that cannot be used."),
    h("button.primary", { type: "button", onclick: build, disabled: refused > 0 }, boards.length ? "Build another board" : "Build the board"),
    note(boards.length ? "It takes up to a minute. Your earlier boards are kept." : "It takes up to a minute."));
}
