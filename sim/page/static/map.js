// The table from above: where everyone stands, and what they look at.

const RADIUS_MM = 650;

/** @type {(canvas: HTMLCanvasElement, state: Table.State) => void} */
export function drawMap(canvas, { units, base_mm }) {
  const pen = canvas.getContext("2d");
  if (!pen || !base_mm) return;
  const middle = canvas.width / 2;
  const scale = (0.85 * middle) / RADIUS_MM;
  /** @type {(point: number[]) => [number, number]} */
  const place = ([x, y]) => {
    const fit = scale * Math.min(1, RADIUS_MM / Math.hypot(x, y));
    return [middle + x * fit, middle - y * fit];
  };
  const side = base_mm * scale;
  pen.clearRect(0, 0, canvas.width, canvas.height);
  Object.assign(pen, {
    fillStyle: "#d9d2c0",
    lineWidth: 4,
    font: "bold 26px system-ui",
    textAlign: "center",
    textBaseline: "middle",
  });
  pen.fillRect(middle - side / 2, middle - side / 2, side, side);
  for (const { name, colour, eye_mm, look_at_mm } of units) {
    const eye = place(eye_mm);
    pen.strokeStyle = pen.fillStyle = colour;
    pen.stroke(new Path2D(`M${eye}L${place(look_at_mm)}`));
    pen.beginPath();
    pen.arc(...eye, 19, 0, 2 * Math.PI);
    pen.fill();
    pen.fillStyle = "black";
    pen.fillText([...name][0], ...eye);
  }
}
