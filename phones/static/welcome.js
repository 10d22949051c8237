// Joining: a name, and the code unless the QR code has brought it.

import { h, show } from "./dom.js";
import { ask, Refusal } from "./line.js";
import { languageChoice, t } from "./words.js";

const WRONG_CODE = 403;
const OWN_NAME = "gaze-name";

/** Resolves once this browser has a seat. `notice` says why an earlier one has ended. */
export function welcome(root, hello, notice = "") {
  const code = new URLSearchParams(location.search).get("code") ?? "";
  const codeInput = h("input", { value: code, maxlength: 20, required: true, autocomplete: "off", autocapitalize: "characters", spellcheck: "false" });
  const codeField = h("label", null, t("The code on the scoreboard"), codeInput);
  const [nameField, kept] = [h("label"), h("small")];
  const refusal = h("p.refusal", { role: "alert" }, notice);
  const button = h("button.main", null, t("Join the table"));
  codeField.hidden = Boolean(code);

  function offer(latest, wanted) {
    hello = latest;
    nameField.replaceChildren(t("Your name"), hello.typing ? typedName(wanted ?? hello.names[0]) : offeredName(hello.names, wanted));
    show(kept, whatIsKept(hello));
  }
  offer(hello, localStorage.getItem(OWN_NAME));

  return new Promise((resolve) => {
    async function onsubmit(event) {
      event.preventDefault();
      button.disabled = true;
      const name = nameField.lastChild.value;
      try {
        await ask("/api/join", { code: codeInput.value, name });
        if (name !== hello.names[0]) localStorage.setItem(OWN_NAME, name);
        const url = new URL(location);
        url.searchParams.set("code", codeInput.value); // So that one which was typed serves for joining again.
        history.replaceState(null, "", url);
        resolve();
      } catch (error) {
        offer(await ask("/api/hello").catch(() => hello), name); // Names have been taken meanwhile, or typing stopped.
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
        h(".art", null, h("img.logo", { src: "/static/icon.svg", alt: "" }), h("p.line", null, t("Every picture on the board comes together from one spot only. Find it, and take the photo.")), kept),
        h("footer", null, refusal, nameField, codeField, button),
      ),
    );
  });
}

function typedName(value) {
  return h("input", { value, maxlength: 16, required: true, autocomplete: "nickname", enterkeyhint: "go", onfocus: ({ target }) => target.select() });
}

function offeredName(names, wanted) {
  const chosen = names.includes(wanted) ? wanted : names[0];
  const sorted = [...names].sort((one, other) => one.localeCompare(other));
  return h("select", null, sorted.map((name) => h("option", { selected: name === chosen }, name)));
}

function whatIsKept({ typing, names_expire }) {
  if (typing && names_expire) return t("No photo is kept; a name that you type is kept for a day at most, and your scores until the staff erase them.");
  return t("No photo is kept; your name and scores are, until the staff erase them.");
}
