import { actions, button, card, choice, note } from "../../../web/static/controls.js";
import { disc, h } from "../../../web/static/dom.js";
import { order } from "../../../web/static/orders.js";
import { reachReport } from "../../../web/static/reach.js";
import { dotted, t, tn } from "../../../web/static/words.js";
import { nameButton } from "./names.js";
import { boxesWarning, confirmOrder } from "./parts.js";
import { levelButton } from "./players.js";
import { UNKNOWN, whereIs } from "./terms.js";

/** @param {Hub.Shown} status */
export function phones(status) {
  const { phones, joining, units } = status;
  const rows = phones.map((phone) => [phoneRow(phone, status), units.length > 0 && boxesWarning(phone)]);
  return [
    h("h2", t("Phones"), " ",
      joining.allowed
        && h("span.quiet.small",
          t("{number} of at most {most}", { number: phones.length, most: joining.most }))),
    joining.home && !joining.url
      ? card(t("How to join"), h("p", t("Press Play on the home page first.")))
      : joining.allowed
      ? [
        joiningCard(joining),
        card(t("At the table"), phones.length ? rows : note(t("No phone has joined yet.")), keptOut(joining)),
        namesCard(joining),
      ]
      : closedCard(joining),
  ];
}

/** @param {Hub.Joining} joining */
function closedCard({ on_laptop }) {
  return h(
    "section.card.wide",
    !on_laptop
      && h("p", t("Guests can play on their own phones, beside your units, with nothing to install.")),
    note(t("Cards that you have printed will work again. To end them, renew the code.")),
    actions(button(t("Allow phones"), allow, { style: "primary" }), button(t("Renew the code"), renew)),
  );
}

/** @param {Hub.Joining} joining */
function joiningCard({ url, scoreboard, serving, on_laptop, reach }) {
  /** @type {(label: string, href: string) => Child} */
  const link = (label, href) => h("a.button", { href, target: "_blank" }, label);
  return card(
    t("How to join"),
    !serving
      && h("p.bad", t("The phones’ service is not running. On a Pi hub it takes half a minute to start.")),
    h("img.qr", {
      src: `/api/join/game.svg?v=${encodeURIComponent(url)}`,
      alt: t("QR code for {url}", { url }),
    }),
    h("p", url),
    reach && reachReport(reach),
    !on_laptop && note(
      t(
        "For a television to show the code too, open the scoreboard at this hub’s address followed by {path}. Each television needs a key of its own, and the next appears here.",
        { path: scoreboard },
      ),
    ),
    actions(link(t("Scoreboard with the code"), scoreboard), link(t("Table card"), "/card")),
    actions(button(t("Renew the code"), renew), button(t("Forget the televisions"), forgetScreens),
      button(t("Stop phones"), () => refuse(on_laptop), { style: "danger" })),
  );
}

/** @param {Hub.Joining} joining */
function namesCard({ typing_allowed }) {
  /** @type {[boolean, string][]} */
  const ways = [[false, t("Offered names only")], [true, t("Players may type")]];
  return card(t("Players’ names"),
    choice(t("Players’ names"), ways, typing_allowed,
      (allowed) => order("/api/switches", { typing_allowed: allowed })));
}

/** @param {Hub.Joining} joining */
function keptOut({ removed }) {
  const said = note(
    tn("{count} removed phone is kept out.", "{count} removed phones are kept out.", removed),
  );
  return removed > 0
    && h(".row", h(".grow", said), button(t("Let back in"), () => order("/api/phones/readmit", {})));
}

/** @type {(phone: Hub.Member, status: Hub.Shown) => Child} */
function phoneRow(phone, status) {
  return h(
    ".row",
    { key: phone.id },
    disc(phone, status.phones),
    h(".grow", nameButton({ name: phone.name, unit: phone.id }),
      note(status.stale ? UNKNOWN : dotted(whereIs(phone), !phone.online && t("Away")))),
    levelButton(phone, status),
    button(t("Remove"), () => remove(phone), { name: t("Remove {name}", phone), style: "danger" }),
  );
}

function allow() {
  const detail = t("Guests will know the Wi-Fi password. It does not open this console.");
  confirmOrder(t("Allow phones?"), detail, t("Allow"), "/api/phones/allow", { allowed: true }, {
    harmless: true,
  });
}

/** @param {boolean} onLaptop */
function refuse(onLaptop) {
  const detail = t(
    "Every phone leaves its game at once, and the code seats nobody. Printed cards work again only when you allow phones here.",
  );
  confirmOrder(t("Stop phones?"),
    onLaptop
      ? `${detail} ${t("If you start Gaze again instead, it allows phones with a new code.")}`
      : detail, t("Stop"), "/api/phones/allow", { allowed: false });
}

function renew() {
  const detail = t(
    "Printed cards stop working, and so does whatever was overheard. Phones that have joined stay, and televisions show the new code.",
  );
  confirmOrder(t("Renew the code?"), detail, t("Renew"), "/api/phones/renew", {}, {
    done: t("The code is new. Print the table card again."),
  });
}

function forgetScreens() {
  const detail = t(
    "For when a stranger has used a key. The code is renewed, so printed cards stop working, and each television needs a new key.",
  );
  confirmOrder(t("Forget the televisions?"), detail, t("Forget"), "/api/phones/forget-screens", {}, {
    done: t("The code is new. Print the table card again."),
  });
}

/** @param {Hub.Member} phone */
function remove({ id, name }) {
  const detail = t("It leaves its game, and cannot join again for two hours unless you let it.");
  confirmOrder(t("Remove {name}?", { name }), detail, t("Remove"), "/api/phones/remove", { unit: id }, {
    done: t("{name} is removed.", { name }),
  });
}
