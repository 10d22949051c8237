// What has gone wrong, at the top of the page, until it is closed or no longer true.

import { post } from "../../../web/static/api.js";
import { button } from "../../../web/static/controls.js";
import { $, h, show } from "../../../web/static/dom.js";
import { t } from "../../../web/static/words.js";

/** Each is forgotten once its trouble has gone, so that it shows if that comes back. @type {string[]} */
let closed = [];

/** @param {string[]} lines */
export function showBanners(lines) {
  closed = closed.filter((line) => lines.includes(line));
  /** @param {string} line */
  function close(line) {
    closed.push(line);
    showBanners(lines);
    post("/dismiss", { line }).catch(() => {}); // Else a reload would bring a failed build's back.
  }
  const open = [...new Set(lines)].filter((line) => !closed.includes(line));
  show($("#alerts"),
    open.map((line) =>
      h(".alert", { key: line }, h("p", line), button("×", () => close(line), { name: t("Close") }))
    ));
}
