// Joining: a name, and the code unless the QR code has brought it.

import { h, show } from "./dom.js";
import { ask, Refusal } from "./line.js";
import { languageChoice, t } from "./words.js";

const WRONG_CODE = 403;

/** Resolves once this browser has a seat. `notice` says why an earlier one has ended. */
export function welcome(root, { name }, notice = "") {
  const code = new URLSearchParams(location.search).get("code") ?? "";
  const field = (label, input) => h("label", null, label, input);
  const nameInput = h("input", { value: localStorage.getItem("gaze-name") ?? name, maxlength: 16, required: true, autocomplete: "nickname", enterkeyhint: "go" });
  const codeInput = h("input", { value: code, maxlength: 20, required: true, autocomplete: "off", autocapitalize: "characters", spellcheck: "false" });
  const codeField = field(t("The code on the scoreboard"), codeInput);
  const refusal = h("p.refusal", { role: "alert" }, notice);
  const button = h("button.main", null, t("Join the table"));
  codeField.hidden = Boolean(code);
  nameInput.onfocus = () => nameInput.select();

  return new Promise((resolve) => {
    async function onsubmit(event) {
      event.preventDefault();
      button.disabled = true;
      try {
        await ask("/api/join", { code: codeInput.value, name: nameInput.value });
        if (nameInput.value !== name) localStorage.setItem("gaze-name", nameInput.value);
        resolve();
      } catch (error) {
        show(refusal, error instanceof Refusal ? error.message : t("The table does not answer. Check the Wi-Fi."));
        if (error.status === WRONG_CODE) codeField.hidden = false;
        button.disabled = false;
      }
    }
    root.replaceChildren(
      h(
        "form.poster.welcome",
        { onsubmit },
        h("header", null, languageChoice(), h("h1", null, "Gaze"), h("p.above", null, t("It depends where you stand"))),
        h(".art", null, h("img.logo", { src: "/static/icon.svg", alt: "" }), h("p.line", null, t("Every picture on the board comes together from one spot only. Find it, and take the photo."))),
        h("footer", null, refusal, field(t("Your name"), nameInput), codeField, button, h("small", null, t("Nothing to install. No photo is kept."))),
      ),
    );
  });
}
