// Joining: a name, and the code unless the QR code has brought it.

import { h, show } from "./dom.js";
import { ask, Refusal } from "./line.js";

const WRONG_CODE = 403;

/** Resolves once this browser has a seat. `notice` says why an earlier one has ended. */
export function welcome(root, { words, name }, notice = "") {
  const code = new URLSearchParams(location.search).get("code") ?? "";
  const field = (label, input) => h("label", null, label, input);
  const nameInput = h("input", { value: localStorage.getItem("gaze-name") ?? name, maxlength: 16, required: true, autocomplete: "nickname", enterkeyhint: "go" });
  const codeInput = h("input", { value: code, maxlength: 20, required: true, autocomplete: "off", autocapitalize: "characters", spellcheck: "false" });
  const codeField = field(words.code, codeInput);
  const refusal = h("p.refusal", { role: "alert" }, notice);
  const button = h("button.main", null, words.join);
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
        show(refusal, error instanceof Refusal ? error.message : words.no_table);
        if (error.status === WRONG_CODE) codeField.hidden = false;
        button.disabled = false;
      }
    }
    root.replaceChildren(
      h(
        "form.poster.welcome",
        { onsubmit },
        h("header", null, h("h1", null, "Gaze"), h("p.above", null, words.welcome)),
        h(".art", null, h("img.logo", { src: "/static/icon.svg", alt: "" }), h("p.line", null, words.intro)),
        h("footer", null, refusal, field(words.name, nameInput), codeField, button, h("small", null, words.private)),
      ),
    );
  });
}
