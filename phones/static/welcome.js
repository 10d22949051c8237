// Joining: a name, and the code unless the QR code has brought it.

import { get, Refusal, reason } from "../../web/static/api.js";
import { $, h, show } from "../../web/static/dom.js";
import { inBrowser, keepsCookies } from "../../web/static/storage.js";
import { languageChoice, t } from "../../web/static/words.js";
import { ask } from "./line.js";
import { playerList, tallyRow } from "./screens.js";
import { selfTestButton } from "./selftest.js";

const WRONG_CODE = 403;
const OWN_NAME = "gaze-name";

/**
 * Resolves once this browser has a seat, to whether its player would play alone. `notice` says why an earlier one has ended,
 * and the `last` page of that has the scores.
 * @type {(root: HTMLElement, hello: Phone.Hello, notice?: string, last?: Phone.Page | null) => Promise<boolean>}
 */
export function welcome(root, hello, notice = "", last = null) {
  const scores = last?.players?.filter((player) => player.score != null) ?? [];
  const standing = (scores.length > 0 || last?.tally) && [tallyRow(last?.tally), playerList(scores)];
  const code = new URLSearchParams(location.search).get("code") ?? "";
  const codeInput = h("input", {
    value: code,
    maxlength: 20,
    required: true,
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  const codeField = h("label", t("The code on the scoreboard"), codeInput);
  const [nameField, kept] = [h("label"), h("small")];
  const refusal = h("p.refusal", { role: "alert" }, notice);
  const button = h("button.main", t("Join the table"));
  const alone = h("button", t("Play alone"));
  const carryOn = h("button");
  codeField.hidden = Boolean(code);

  /** @type {(latest: Phone.Hello, wanted: string | null) => void} */
  function offer(latest, wanted) {
    hello = latest;
    nameField.replaceChildren(t("Your name"),
      hello.typing ? typedName(wanted ?? hello.names[0]) : offeredName(hello.names, wanted));
    show(kept, whatIsKept(hello));
    show(carryOn, t("Carry on as {name}", { name: hello.left_here }));
    carryOn.hidden = hello.left_here === null;
  }
  offer(hello, inBrowser.get(OWN_NAME));

  return new Promise((resolve) => {
    /** @param {SubmitEvent} event */
    async function onsubmit(event) {
      event.preventDefault();
      if (!keepsCookies())
        return show(refusal, t("This browser blocks cookies. Allow them for this page, then try again."));
      button.disabled = alone.disabled = carryOn.disabled = true;
      const name = (event.submitter === carryOn && hello.left_here)
        || /** @type {HTMLInputElement} */ (nameField.lastChild).value;
      try {
        await ask("/api/join", { code: codeInput.value, name });
        if (name !== hello.names[0]) inBrowser.set(OWN_NAME, name);
        const url = new URL(location.href);
        url.searchParams.set("code", codeInput.value); // So that one which was typed serves for joining again.
        history.replaceState(null, "", url);
        resolve(event.submitter === alone);
      } catch (error) {
        // Names have been taken meanwhile, or typing stopped.
        offer(await get(`/api/hello${location.search}`).catch(() => hello), name);
        show(refusal, reason(error) || t("The table does not answer. Check the Wi-Fi."));
        if (error instanceof Refusal && error.status === WRONG_CODE) codeField.hidden = false;
        button.disabled = alone.disabled = carryOn.disabled = false;
      }
    }
    root.replaceChildren(
      h(
        "form.poster.welcome",
        { onsubmit },
        h("header", languageChoice(), h("h1", "Gaze"), h("p.above", t("It depends where you stand"))),
        h(".art", { tabindex: 0 },
          standing
            || [
              h("img.logo", { src: "/static/icon.svg", alt: "" }),
              h("p.line",
                t("Every picture on the board comes together from one spot only. Find it, and take the photo.")),
            ], kept, selfTestButton($("dialog"), hello.version, isSecureContext)),
        h("footer", refusal, nameField, codeField, button, alone, carryOn),
      ),
    );
  });
}

/** @param {string} value */
function typedName(value) {
  return h("input", {
    value,
    maxlength: 16,
    required: true,
    autocomplete: "nickname",
    enterkeyhint: "go",
    onfocus: ({ target }) => target.select(),
  });
}

/** @type {(names: string[], wanted: string | null) => Node} */
function offeredName(names, wanted) {
  const chosen = names.find((name) => name === wanted) ?? names[0];
  const sorted = [...names].sort((one, other) => one.localeCompare(other));
  return h("select", sorted.map((name) => h("option", { selected: name === chosen }, name)));
}

/** @param {Phone.Hello} hello */
function whatIsKept({ typing, names_expire }) {
  if (typing && names_expire)
    return t(
      "Photos are kept on your phone only; a name that you type is kept for a day at most, and your scores until the staff erase them.",
    );
  return t("Photos are kept on your phone only; your name and scores are kept until the staff erase them.");
}
