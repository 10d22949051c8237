// Putting right what Gaze made of a picture. Each step is saved at once, and the original never changes.

import { get, post, session } from "../../../web/static/api.js";
import { actions, button, choice, note } from "../../../web/static/controls.js";
import { closeDialog, openDialog } from "../../../web/static/dialog.js";
import { h, show } from "../../../web/static/dom.js";
import { explain, toast } from "../../../web/static/orders.js";
import { t } from "../../../web/static/words.js";
import { Easel } from "./easel.js";

/** @type {Studio.Mends} */
const UNMENDED = { crop: [0, 0, 1, 1], turn_deg: 0, strokes: [] };
/** @type {[Studio.Stroke["tool"] | "crop", string][]} */
const TOOLS = [["rub out", t("Rub out")], ["bring back", t("Bring back")], ["crop", t("Crop")]];
/** @type {[number, string][]} */
const BRUSHES = [[0.015, t("Fine")], [0.05, t("Normal")], [0.14, t("Broad")]];
const READING_MS = 60000;

/** Shows the open editor its picture's latest preview. @type {(previews: (id: string) => Child) => void} */
export let showResult = () => {};

/** @param {string} id @param {string} name @param {Studio.State["limits"]} limits */
export async function mend(id, name, limits) {
  const path = `/pictures/${id}`;
  /** The last is the present. @type {Studio.Mends[]} */
  let steps;
  try {
    steps = stepsTo(await get(`${path}/mends`));
  } catch (error) {
    return toast(explain(error), true);
  }
  let [tool, width, trouble, shownCrop] = [TOOLS[0][0], BRUSHES[1][0], "", ""];
  let [saved, queue] = [[...steps], Promise.resolve()];
  const now = () => steps[steps.length - 1];
  const easel = new Easel(mendsWith, trace, () => (tool === "crop" ? 0 : width));
  const [tools, result] = [h(".list"), h(".preview")];

  /** @param {Studio.Place[] | null} points @returns {Studio.Mends} */
  function mendsWith(points) {
    if (!points) return now();
    if (tool !== "crop") {
      const every = Math.ceil(points.length / limits.points);
      const stroke = { tool, width, points: points.filter((_, at) => at % every === 0) };
      return { ...now(), strokes: [...now().strokes, stroke] };
    }
    const [[x, y], [toX, toY]] = [points[0], points[points.length - 1]];
    return { ...now(), crop: [Math.min(x, toX), Math.min(y, toY), Math.max(x, toX), Math.max(y, toY)] };
  }

  /** @param {Studio.Place[]} points */
  function trace(points) {
    const mends = mendsWith(points);
    const [left, top, right, bottom] = mends.crop;
    if (mends.strokes.length > limits.strokes) draw(t("This picture has as many mends as it can hold."));
    else if (Math.min(right - left, bottom - top) < limits.crop)
      draw(t("Drag a box round what you want to keep."));
    else change([...steps, mends]);
  }

  /** @param {Studio.Mends[]} next */
  function change(next) {
    steps = next;
    draw();
    queue = queue.then(catchUp);
  }

  /** One at a time, so that the last step is the last to be saved. What cannot be saved is taken back. */
  async function catchUp() {
    const sent = steps;
    try {
      if (saved.at(-1) !== now()) await post(`${path}/mends`, now());
      saved = sent;
      session.changed();
      const crop = `${sent.at(-1)?.crop}`;
      if (crop !== shownCrop) easel.layers = await createImageBitmap(await get(`${path}/layers`, READING_MS));
      shownCrop = crop;
      draw(trouble);
    } catch (error) {
      steps = saved;
      if (tools.checkVisibility()) draw(explain(error));
      else toast(explain(error), true);
    }
  }

  const undo = () => steps.length > 1 && change(steps.slice(0, -1));
  /** @param {number} byDeg */
  const turn = (byDeg) => () => change([...steps, { ...now(), turn_deg: (now().turn_deg + byDeg) % 360 }]);

  function draw(problem = "") {
    trouble = problem;
    easel.canvas.ariaBusy = `${!easel.layers}`;
    easel.draw();
    /** @type {(label: string, onclick: Act, isOff: boolean) => Child} */
    const backStep = (label, onclick, isOff) =>
      h("button", { onclick: !isOff && onclick, "aria-disabled": `${isOff}` }, label);
    show(tools,
      choice(t("Tool"), TOOLS, tool, (chosen) => {
        tool = chosen;
        draw();
      }),
      tool === "crop"
        ? note(t("Drag a box round what you want to keep."))
        : choice(t("Brush"), BRUSHES, width, (chosen) => {
          width = chosen;
          draw();
        }),
      h(".pairs", { "data-repeats": true }, button(t("Turn left"), turn(270)),
        button(t("Turn right"), turn(90)), backStep(t("Undo"), undo, steps.length === 1),
        backStep(t("Start again"), () => change([...steps, UNMENDED]), now() === UNMENDED)),
      h("p.outcome.bad", { role: "alert" }, trouble));
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key !== "z" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    undo();
  }

  const keys = t(
    "With the keys: the arrows move over the picture, and Space starts and ends a stroke or a box.",
  );
  showResult = (previews) => show(result, previews(id));
  openDialog(
    h(".card.mending", { onkeydown }, h("h3.clip", { id: "question" }, t("Mend {name}", { name })),
      easel.canvas,
      h(".list", tools, h(".field", h("span", t("As it will print")), result),
        h("p.quiet.small", { id: "keys" }, keys),
        actions(button(t("Done"), closeDialog, { style: "primary" })))),
  );
  change(steps);
}

/** So that Undo goes back through the mends of an earlier day too. @param {Studio.Mends} mends */
function stepsTo(mends) {
  const framed = { ...mends, strokes: [] };
  const strokes = mends.strokes.map((_, at) => ({ ...mends, strokes: mends.strokes.slice(0, at + 1) }));
  return [UNMENDED, ...(JSON.stringify(framed) === JSON.stringify(UNMENDED) ? [] : [framed]), ...strokes];
}
