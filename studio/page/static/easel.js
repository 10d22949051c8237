// The canvas on which a picture is mended. A place is [x, y], in shares of the original's width and height.

import { h } from "../../../web/static/dom.js";
import { t } from "../../../web/static/words.js";

const SIDE_PX = 900;
const KEY_STEP = 0.02; // Of the canvas.
/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const [BOARD_TINT, SHADE, PEN] = ["#b9cfe0", "#14161fb0", "#c2185b"];

/** @param {HTMLCanvasElement} canvas */
const penOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** A mouse, a finger and the keys all trace a path, which `onTrace` gets when it ends. */
export class Easel {
  /** @type {HTMLCanvasElement} */
  canvas = h("canvas.easel", {
    width: SIDE_PX,
    height: SIDE_PX,
    tabindex: 0,
    role: "application",
    "aria-label": t("The picture to mend"),
    "aria-describedby": "keys",
    onpointerdown: (event) => this.#press(event),
    onpointermove: (event) => event.isPrimary && this.#moveTo(this.#spotOf(event)),
    onpointerup: (event) => event.isPrimary && this.#lift(),
    onpointercancel: () => this.#abandon(),
    onblur: () => this.#abandon(),
    onkeydown: (event) => this.#key(event),
  });
  /** The original, and below it what Gaze keeps of it. @type {ImageBitmap | null} */
  layers = null;
  /** @type {Studio.Place[] | null} */
  #path = null;
  #spot = new DOMPoint(SIDE_PX / 2, SIDE_PX / 2);
  #toCanvas = new DOMMatrix();

  /**
   * @param {(path: Studio.Place[] | null) => Studio.Mends} mendsWith What would be, if this path ended now.
   * @param {(path: Studio.Place[]) => void} onTrace @param {() => number} brushWidth
   */
  constructor(mendsWith, onTrace, brushWidth) {
    this.mendsWith = mendsWith;
    this.onTrace = onTrace;
    this.brushWidth = brushWidth;
  }

  /** What is left out shows faintly, so that it can be found and brought back. */
  draw() {
    if (!this.layers) return;
    const { crop: [left, top, right, bottom], turn_deg, strokes } = this.mendsWith(this.#path);
    const [width, height, pen] = [this.layers.width, this.layers.height / 2, penOf(this.canvas)];
    const view = new DOMMatrix().translate(SIDE_PX / 2, SIDE_PX / 2).rotate(turn_deg)
      .scale(SIDE_PX / Math.max(width, height)).translate(-width / 2, -height / 2);
    this.#toCanvas = view.scale(width, height);
    pen.reset();
    pen.setTransform(view);
    pen.fillStyle = BOARD_TINT;
    pen.fillRect(0, 0, width, height);
    pen.globalAlpha = 0.25;
    pen.drawImage(this.layers, 0, 0, width, height, 0, 0, width, height);
    pen.globalAlpha = 1;
    pen.drawImage(brushed(this.layers, strokes), 0, 0);
    pen.rect(0, 0, width, height);
    pen.rect(left * width, top * height, (right - left) * width, (bottom - top) * height);
    pen.fillStyle = SHADE;
    pen.fill("evenodd");
    pen.resetTransform();
    pen.beginPath();
    pen.arc(this.#spot.x, this.#spot.y, Math.max(6, this.brushWidth() * SIDE_PX / 2), 0, 2 * Math.PI);
    Object.assign(pen, { strokeStyle: PEN, lineWidth: this.#path ? 6 : 3 }).stroke();
  }

  /** @param {PointerEvent} event */
  #spotOf({ offsetX, offsetY }) {
    const scale = SIDE_PX / this.canvas.clientWidth;
    return new DOMPoint(offsetX * scale, offsetY * scale);
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (!event.isPrimary || event.button) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.#path = [];
    this.#moveTo(this.#spotOf(event));
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const arrow = ARROWS[event.key];
    if (arrow) {
      const stepPx = KEY_STEP * SIDE_PX / (event.shiftKey ? 4 : 1);
      const [x, y] = [this.#spot.x, this.#spot.y].map((at, axis) => at + arrow[axis] * stepPx);
      this.#moveTo(new DOMPoint(within(x, SIDE_PX), within(y, SIDE_PX)));
    } else if (event.key === "Escape" && this.#path) this.#abandon();
    else if (event.key !== " " && event.key !== "Enter") return;
    else if (this.#path && !event.repeat) this.#lift();
    else if (!event.repeat) {
      this.#path = [];
      this.#moveTo(this.#spot);
    }
    event.preventDefault();
  }

  /** @param {DOMPoint} spot */
  #moveTo(spot) {
    this.#spot = spot;
    const { x, y } = spot.matrixTransform(this.#toCanvas.inverse());
    this.#path?.push([Number(within(x, 1).toFixed(4)), Number(within(y, 1).toFixed(4))]);
    this.draw();
  }

  #lift() {
    const path = this.#path;
    this.#abandon();
    if (path && this.layers) this.onTrace(path);
  }

  #abandon() {
    this.#path = null;
    this.draw();
  }
}

/** @type {(value: number, most: number) => number} */
const within = (value, most) => Math.min(Math.max(value, 0), most);

/** As `Mends.brushed` does it for the board. @param {ImageBitmap} layers @param {Studio.Stroke[]} strokes */
function brushed(layers, strokes) {
  const [width, height] = [layers.width, layers.height / 2];
  const pen = penOf(h("canvas", { width, height }));
  pen.drawImage(layers, 0, -height);
  Object.assign(pen, { lineCap: "round", lineJoin: "round", strokeStyle: pen.createPattern(layers, null) });
  for (const stroke of strokes) {
    pen.beginPath();
    for (const [x, y] of [stroke.points[0], ...stroke.points]) pen.lineTo(x * width, y * height);
    pen.lineWidth = stroke.width * Math.max(width, height);
    pen.globalCompositeOperation = stroke.tool === "rub out" ? "destination-out" : "source-over";
    pen.stroke();
  }
  return pen.canvas;
}
