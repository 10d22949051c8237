// Paints what the server sends. The game runs there: this page holds no state but whose eyes it borrows.
import { listenToKeys, listenToWalking } from "./controls.js";

const TABLE_CHANNEL = 255; // A picture's first byte says where it goes: here, or on that unit's panel.
const MAP_RADIUS_MM = 650;
const SVG = "http://www.w3.org/2000/svg";

const $ = (selector, within = document) => within.querySelector(selector);
const cards = [];
let socket;

function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

function connect() {
  let painting = Promise.resolve();
  socket = new WebSocket(new URL("live", location.href).href.replace(/^http/, "ws"));
  socket.binaryType = "arraybuffer";
  socket.onopen = () => {
    $("#gone").hidden = true;
    $("#units").replaceChildren();
    cards.length = 0;
  };
  socket.onclose = () => {
    $("#gone").hidden = false;
    setTimeout(connect, 1000);
  };
  socket.onmessage = ({ data }) => {
    painting = painting.then(() => (typeof data === "string" ? show(JSON.parse(data)) : paint(data)));
  };
}

async function paint(data) {
  const channel = new Uint8Array(data)[0];
  const canvas = channel === TABLE_CHANNEL ? $("#view") : $("canvas", card(channel));
  const picture = await createImageBitmap(new Blob([data.slice(1)]));
  if (canvas.width !== picture.width || canvas.height !== picture.height) {
    [canvas.width, canvas.height] = [picture.width, picture.height];
  }
  canvas.getContext("2d").drawImage(picture, 0, 0);
  picture.close();
}

function card(index) {
  while (cards.length <= index) {
    const unit = cards.length;
    const added = $("#unit").content.firstElementChild.cloneNode(true);
    $(".name", added).onclick = () => send({ type: "follow", unit });
    $("#units").append(added);
    cards.push(added);
  }
  return cards[index];
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// The state ends each batch. Asking for the next only now keeps a slow browser from falling behind.
function show(state) {
  state.units.forEach((unit, index) => showUnit(card(index), unit, index === state.followed));
  const followed = state.units[state.followed];
  document.body.classList.toggle("webcam", !state.base_mm);
  if (state.base_mm) {
    setText($("#whose"), followed.bot ? `Watching ${followed.name}` : `You are ${followed.name}`);
    Object.assign($("#view").dataset, { eye: followed.eye_mm, lookAt: followed.look_at_mm });
    showMap(state);
    $("#console").hidden = false;
    $("#console a").href = state.console_url;
    setText($("#console code"), state.operator_password);
  }
  send({ type: "next" });
}

function showUnit(element, unit, followed) {
  element.style.setProperty("--colour", unit.colour);
  $("canvas", element).style.opacity = 0.4 + 0.6 * unit.brightness; // Dimmed, it must still invite a key.
  element.classList.toggle("followed", followed);
  setText($(".name", element), unit.bot ? `${unit.name} (bot)` : unit.name);
  $(".name", element).title = followed ? "" : unit.bot ? "Watch this bot" : "Take this unit";
  $(".reading", element).ariaLive = followed && !unit.bot ? "polite" : "off";
  setText($(".reading", element), unit.reading);
  for (const button of element.querySelectorAll("[data-key]")) {
    button.disabled = unit.bot || !followed;
    button.classList.toggle("down", unit.keys.includes(button.dataset.key));
  }
}

function showMap({ units, base_mm }) {
  const scale = 85 / MAP_RADIUS_MM;
  const place = ([x, y]) => {
    const fit = scale * Math.min(1, MAP_RADIUS_MM / Math.hypot(x, y));
    return [x * fit, -y * fit];
  };
  const side = base_mm * scale;
  setAttributes($("#map .base"), { x: -side / 2, y: -side / 2, width: side, height: side });
  const marks = units.flatMap(({ name, colour, eye_mm, look_at_mm }) => {
    const [[x, y], [x2, y2]] = [place(eye_mm), place(look_at_mm)];
    const initial = shape("text", { x, y });
    initial.textContent = [...name][0];
    const gaze = shape("line", { x1: x, y1: y, x2, y2, stroke: colour });
    return [gaze, shape("circle", { cx: x, cy: y, r: 14, fill: colour }), initial];
  });
  $("#map g").replaceChildren(...marks);
}

function shape(tag, attributes) {
  return setAttributes(document.createElementNS(SVG, tag), attributes);
}

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

// A link or a name that kept the focus would take Enter and Space for itself, in place of OK and the shutter.
addEventListener("click", (event) => event.target.closest("a, .name")?.blur());
listenToWalking($("#view"), send);
listenToKeys($("#units"), send);
connect();
