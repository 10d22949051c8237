// The board from above, as a check marks it.

/** @type {(tag: string, attributes: Record<string, unknown>, ...children: (Node | string)[]) => SVGElement} */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** @param {Phone.Shape} shape */
function drawn({ kind, points, letter }) {
  const [x, y] = [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  if (points.length === 1)
    return svg("circle", { class: `plan-${kind}`, cx: x, cy: y, r: kind === "next" ? 5 : 3 });
  const outline = svg(kind === "arrow" ? "polyline" : "polygon", { points: points.join(" ") });
  return svg("g", { class: `plan-${kind}` }, outline, letter ? svg("text", { x, y }, letter) : "");
}

/** @param {Phone.Plan} plan */
export const planFigure = ({ about, shapes }) =>
  svg("svg", { class: "plan", viewBox: "0 0 100 100", role: "img", "aria-label": about },
    ...shapes.map(drawn));
