// Whether any phone has got through to a laptop, and the next thing to try.

import { h } from "./dom.js";
import { t } from "./words.js";

/** @param {Reach} reach */
export function reachReport({ reached, to_try, warnings }) {
  const [next, ...later] = to_try;
  const rest = reached ? to_try : later;
  return h(".list.reach",
    h("p", { role: "status", class: reached && "good" },
      h("b",
        reached ? t("A phone has reached this computer.") : t("No phone has reached this computer yet.")),
      !reached && ` ${next}`),
    rest.length > 0
      && h("details", h("summary", reached ? t("If another phone cannot") : t("If that does not help")),
        h("ol", rest.map((line) => h("li", line)))), warnings.map((line) => h("p.quiet.small", line)));
}
