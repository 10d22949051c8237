import { $, h, repeat, show } from "../../../web/static/dom.js";
import { languageChoice, t } from "../../../web/static/words.js";
import { fetchJoining, fetchJoiningNow, joinSteps } from "./join.js";

const main = $("main");
let shownCode = "";

document.title = t("Gaze table card");
repeat(1000, refresh);
addEventListener("beforeprint", withdrawOldCode);

async function refresh() {
  try {
    draw(await fetchJoining());
  } catch {
    draw(null, t("Waiting for the hub…"));
  }
}

/** The browser's own Print waits for nothing, so there is no time to fetch a new QR code. */
function withdrawOldCode() {
  if (shownCode && fetchJoiningNow()?.code !== shownCode)
    draw(null, t("The code may have changed. Print the card again."));
}

async function printFresh() {
  await refresh();
  await Promise.all([...document.images].map((image) => image.decode()));
  if (shownCode) print();
}

/** @param {Hub.Invitation | null} joining */
function draw(joining, trouble = t("Allow phones in the console, and open the card from there.")) {
  shownCode = joining?.code ?? "";
  show(
    main,
    h("h1.brand", t("Play Gaze on your phone")),
    joining
      ? [
        h("h2",
          t("Every picture on the board comes together from one spot only. Find it, and take the photo.")),
        joinSteps(joining),
        h("p",
          joining.wifi
            ? t("If your phone says that the Wi-Fi has no internet, choose to stay on it.")
            : t("Your phone must be on the same Wi-Fi as the scoreboard.")),
        h("p", t("There is nothing to install, and no photo is kept.")),
        h("button.primary", { onclick: printFresh }, t("Print")),
      ]
      : [h("p", trouble), h("a.button.primary", { href: "/console#phones" }, t("Open the console"))],
    languageChoice(),
  );
}
