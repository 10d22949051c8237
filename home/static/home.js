// Make, Print, Check and Play, for whichever board is chosen.

import { get, post, session } from "../../web/static/api.js";
import { checkReport } from "../../web/static/check.js";
import { actions, button, choice, either, note } from "../../web/static/controls.js";
import { ask } from "../../web/static/dialog.js";
import { $, h, repeat, show } from "../../web/static/dom.js";
import { explain, order, orderPage, toast } from "../../web/static/orders.js";
import { reachReport } from "../../web/static/reach.js";
import { ignoreDoubleTaps } from "../../web/static/taps.js";
import { language, languageChoice, locale, t } from "../../web/static/words.js";

/** @type {Home.State | null} */
let state = null;
let trouble = "";
let hasQuit = false;
let asked = 0;
const chosen = {
  board: location.hash.slice(1),
  paper: /-(US|CA|MX)$/.test(locale) ? "letter" : "a4",
  grey: false,
};

async function refresh() {
  if (hasQuit) return draw();
  const turn = ++asked;
  try {
    const fresh = await get("/state");
    if (turn !== asked) return;
    [state, trouble] = [fresh, ""];
  } catch (error) {
    trouble = explain(error);
  }
  draw();
}

/** @param {Partial<typeof chosen>} change */
function choose(change) {
  Object.assign(chosen, change);
  history.replaceState(null, "", `#${chosen.board}`);
  draw();
}

function draw() {
  $("nav").hidden = $("footer").hidden = hasQuit;
  show($("#alerts"), trouble && !hasQuit && h("p.alert", trouble));
  if (hasQuit) return show($("main"), step(t("Gaze has stopped"), h("p", t("You can close this tab."))));
  if (!state) return;
  const { shelf, out, folders } = state;
  const entry = shelf.find(({ id }) => id === chosen.board) ?? shelf.find(({ id }) => id === out) ?? shelf[0];
  show($("main"), h(".list", make(shelf, entry), printing(entry)),
    h(".list", checking(state, entry), play(state, entry)));
  show($("footer"), t("Your work is saved as you go, in {folder}", { folder: folders.join(", ") }));
}

/** @type {(title: string, ...content: Child[]) => Child} */
const step = (title, ...content) => h("section.card", { key: title }, h("h2", title), content);

/** @type {(label: string, page: string, section?: string, target?: string) => Child} */
const link = (label, page, section = "", target = "_self") =>
  h("a.button", { href: `/go/${page}?language=${language}${section}`, target }, label);

/** @type {(shelf: Home.Entry[], entry: Home.Entry) => Child} */
function make(shelf, entry) {
  const tiles = shelf.map(({ id, name, about }) =>
    h("button", { key: id, "aria-pressed": String(id === entry.id), onclick: () => choose({ board: id }) },
      name, h("span.quiet.small", about))
  );
  return step(t("1. Make"), h("p", t("Choose a board, or make one from your own pictures.")),
    h(".shelf", { role: "group", "aria-label": t("Boards") }, tiles),
    actions(link(t("Make your own"), "studio"),
      button(t("Try it on screen"), () => orderPage("/try", { board: entry.id }))));
}

/** @param {Home.Entry} entry */
function printing({ id, boards, papers, built_in }) {
  const query = new URLSearchParams({ paper: chosen.paper, grey: `${chosen.grey}`, language });
  const onclick = () => built_in && toast(t("The PDF is being made. It takes a few seconds."));
  /** @type {(place: number, file: string) => Child} */
  const download = (place, file) =>
    h("a.button", { href: `/boards/${id}/${place}/${file}?${query}`, download: true, onclick },
      file === "board.pdf" ? t("Download the PDF") : t("Download the lesson plan"));
  /** @type {[string, string][]} */
  const sizes = [["a4", "A4"], ["letter", t("Letter")]];
  if (!papers.length)
    return step(t("2. Print"), h("p", t("This board’s PDF is wherever the board was made.")));
  return step(t("2. Print"),
    h("p", t("Print the PDF at 100%. Its first pages say what you need, and how to fold and glue.")),
    built_in
      && h(".row", choice(t("Paper"), sizes, chosen.paper, (paper) => choose({ paper })),
        either(t("Printer"), t("Colour"), t("Black and white"), !chosen.grey,
          (yes) => choose({ grey: !yes }))),
    boards.map((name, place) => [
      h("b", name),
      actions(papers.map((file) => download(place, file))),
    ]));
}

/** @type {(state: Home.State, entry: Home.Entry) => Child} */
function checking({ table, out }, { id, boards, checked }) {
  const results = checked.map(({ name, check, targets }) => [
    boards.length > 1 && h("b", name),
    checkReport(check, targets),
  ]);
  const next = table && id === out
    ? h("p", t("Scan the code below with one phone. Choose “Check the board”, and walk round as it says."))
    : [
      h("p", t("Once it is glued, a phone can name any solid that is out of place.")),
      actions(button(t("Play, and check it first"), () => order("/play", { board: id }))),
    ];
  return step(t("3. Check"), next, h(".list", { role: "status" }, results));
}

/** @type {(state: Home.State, entry: Home.Entry) => Child} */
function play({ table, out, shelf }, entry) {
  const start = button(t("Play on {name}", entry), () => order("/play", { board: entry.id }), {
    style: "primary",
  });
  if (!table) {
    return step(t("4. Play"),
      h("p", t("Everyone plays on their own phone, on the same Wi-Fi as this computer.")), start,
      note(t("No phone can reach Gaze until then. If the firewall asks, allow it.")));
  }
  return step(t("4. Play"), entry.id !== out && start,
    table.url
      ? [
        h("p", t("Scan to play on {name}.", shelf.find(({ id }) => id === out))),
        h("img.qr", {
          src: `/code.svg?v=${encodeURIComponent(table.url)}`,
          alt: t("QR code for {url}", table),
        }),
        h("p.address", table.url),
        reachReport(table.reach),
        networks(table),
      ]
      : h("p", t("Phones are stopped. Allow them in the console.")),
    actions(link(t("Run a round"), "console", "#games"), link(t("Scoreboard"), "scoreboard", "", "_blank"),
      link(t("Table card"), "card", "", "_blank"), button(t("Stop"), stop, { style: "danger" })));
}

/** @param {Home.Table} table */
function networks({ networks, address }) {
  /** @type {[string, string][]} */
  const each = Object.entries(networks).map(([address, name]) => [address, `${name}: ${address}`]);
  return each.length > 1 && choice(t("Network"), each, address, (address) => order("/move", { address }));
}

const kept = () => t("Phones lose the table. Games in play go on when you next press Play.");

function stop() {
  ask(t("Stop hosting?"), kept(), t("Stop"), () => post("/stop"));
}

function quit() {
  ask(t("Quit Gaze?"), state?.table ? kept() : t("Your boards and history are kept."), t("Quit"),
    async () => {
      await post("/quit");
      hasQuit = true;
    });
}

session.changed = refresh;
session.unreachable = t("Gaze does not answer. Start it again.");
show($("nav"), link(t("History"), "console", "#history"), link(t("Console"), "console"), languageChoice(),
  button(t("Quit"), quit));
ignoreDoubleTaps();
repeat(1000, () => document.hidden || refresh());
