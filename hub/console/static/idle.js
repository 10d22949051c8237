// What the television shows while nobody plays.

import { h } from "../../../web/static/dom.js";
import { dotted, t, tn } from "../../../web/static/words.js";
import { DIFFICULTIES, entries, minutes, names } from "./terms.js";

/** @param {Hub.BestTimes} list */
export const goal = ({ whole_board }) => whole_board && t("The whole board");

/**
 * The picture is on no board, so it gives nothing away.
 * @type {(board: Hub.Scoreboard, best: Hub.BestTimes | undefined, withPhones: boolean) => Child}
 */
export function invitation(board, best, withPhones) {
  const steps = [
    withPhones ? t("Scan the code and choose a picture.") : t("Pick up a camera and choose a picture."),
    t("Walk round the board until its pieces join."),
    tn("Photograph it. {count} find ends the game.", "Photograph it. {count} finds end the game.",
      board.finds_to_end),
  ];
  const points = entries(board.points).map(([kind, worth]) =>
    tn("{kind}: {count} point", "{kind}: {count} points", worth, { kind: DIFFICULTIES[kind] })
  );
  return h(
    "section.invitation",
    h(".lure", h("img", { src: "/static/invitation.svg", alt: "" }),
      h("", h("h2", t("It depends where you stand")),
        h("p.quiet", t("Every picture on the board comes together from one spot only.")))),
    h(".sides", { class: best && "with-times" },
      h("ol.steps", steps.map((step, index) => h("li", h("b", index + 1), step))), best && bestTimes(best)),
    h("p", dotted(...points)),
    h("p", t("Race your friends for points, or the clock, alone or together.")),
  );
}

/** @param {Hub.BestTimes} list */
function bestTimes(list) {
  const rows = list.games.map(({ players, duration_s }) =>
    h("li", h("b", minutes(duration_s)), h("p.name", h("span", names(players, 2))))
  );
  return h("section.times", h("h3", t("Best today")), h("p.quiet.clip", dotted(goal(list), list.board)),
    h("ol", rows));
}
