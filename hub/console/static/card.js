import { h, show } from "./dom.js";
import { fetchJoining, joinSteps } from "./join.js";
import { languageChoice, t } from "./words.js";

document.title = t("Gaze table card");
const joining = await fetchJoining();
show(
  document.querySelector("main"),
  h("h1.brand", null, t("Play Gaze on your phone")),
  joining
    ? [
        h("h2", null, t("Every picture on the board comes together from one spot only. Find it, and take the photo.")),
        joinSteps(joining),
        h("p", null, joining.wifi ? t("If your phone says that the Wi-Fi has no internet, choose to stay on it.") : t("Your phone must be on the same Wi-Fi as the scoreboard.")),
        h("p", null, t("There is nothing to install, and no photo is kept.")),
        h("button.primary", { onclick: () => print() }, t("Print")),
      ]
    : [h("p", null, t("Allow phones in the console, and open the card from there.")), h("a.button.primary", { href: "/console#phones" }, t("Open the console"))],
  languageChoice(),
);
