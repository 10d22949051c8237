// What lies on the board in a hunt: the buttons that stand for a wheel, and the guide's gestures.

import { h } from "../../../web/static/dom.js";
import { t } from "../../../web/static/words.js";

const STRIDE = 0.15; // Short enough not to step over the distances that sim/guide.py asks for.

/** @type {(tip: Table.State["tip"], send: Table.Send) => Child} */
export function walkingAids(tip, send) {
  /** @type {(label: string, face: Child, request: Parameters<Table.Send>[0], beckons?: boolean) => Child} */
  const button = (label, face, request, beckons) =>
    h("button.round", {
      class: beckons && "beckons",
      "aria-label": label,
      title: label,
      onclick: () => send(request),
    }, face);
  return [
    h(
      ".strides",
      button(t("Go nearer"), "+", { type: "walk", away: -STRIDE }, tip?.move === "nearer"),
      button(t("Step back"), "−", { type: "walk", away: STRIDE }, tip?.move === "farther"),
    ),
    tip?.step && h(".swipe", { class: tip.step, "aria-hidden": "true" }, h("span.track"), h("span.finger")),
    tip?.ring && h(".ring", { vars: { x: tip.ring[0], y: tip.ring[1] } }, h("span.finger")),
  ];
}
