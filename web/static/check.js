// The result of a board's last check.

import { date, note } from "./controls.js";
import { h } from "./dom.js";
import { dotted, pictureName, t } from "./words.js";

/** @type {(check: Check, targets: CheckedTarget[]) => Child} */
export function checkReport(check, targets) {
  const failed = targets.filter((target) => target.failed).map((target) => pictureName(target.name));
  const verdict = check.solids ? walkVerdict(check.solids, failed) : huntVerdict(failed);
  const isSound = failed.length + Object.keys(check.solids ?? {}).length === 0;
  return h("", h("p", { class: isSound ? "good" : "bad" }, verdict),
    note(dotted(t("With {name}", { name: check.by }), date(check.unix_s))));
}

/** @param {string[]} failed */
const huntVerdict = (failed) =>
  failed.length
    ? t("Board check: {number} failed: {names}.", { number: failed.length, names: failed.join(", ") })
    : t("Board check: every target passed.");

/** @type {(solids: Record<string, SolidFault>, spoilt: string[]) => string} */
function walkVerdict(solids, spoilt) {
  const said = Object.entries(solids).map(([solid, fault]) => ({
    turned: t("{solid} is turned.", { solid }),
    slid: t("{solid} is out of place.", { solid }),
    missing: t("{solid} is missing.", { solid }),
    unseen: t("{solid} could not be judged.", { solid }),
  }[fault]));
  if (spoilt.length) said.push(t("Spoilt: {names}.", { names: spoilt.join(", ") }));
  if (!said.length) said.push(t("The board is sound."));
  return t("Board check: {verdict}", { verdict: said.join(" ") });
}
