// Mouse, touch and keyboard, turned into the requests that sim/page/requests.py describes.

const DRAG_DEG = 80; // For a drag across the view's shorter side.
const TAP_PX = 6;
const FINE = 0.2;
const WALK_DEG_PER_S = 40;
const TURN_DEG_PER_S = 25;
const APPROACH_PER_S = 0.6;
const FIRST_STEP_S = 0.04; // A tap shorter than a frame still moves.

// By position, so that other keyboard layouts get the same cluster.
/** @type {Record<string, Record<string, number>>} */
const MOVES = {
  KeyA: { around: -1 },
  KeyD: { around: 1 },
  KeyW: { rise: 1 },
  KeyS: { rise: -1 },
  KeyJ: { right: -1 },
  KeyL: { right: 1 },
  KeyI: { up: 1 },
  KeyK: { up: -1 },
  KeyE: { away: -1 },
  KeyQ: { away: 1 },
};
/** @type {Record<string, string>} */
const KEYS = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  Enter: "press",
  NumpadEnter: "press",
  Digit1: "key1",
  Digit2: "key2",
  Digit3: "key3",
  Numpad1: "key1",
  Numpad2: "key2",
  Numpad3: "key3",
  Space: "shutter",
};

/** @param {KeyboardEvent} event */
const isForOthers = (event) =>
  event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]");
/** @type {(event: Event, selector: string) => boolean} */
export const isOn = ({ target }, selector) => target instanceof Element && target.matches(selector);
/** @type {(value: number, limit: number) => number} */
const clamp = (value, limit) => Math.max(-limit, Math.min(limit, value));

/** @type {(view: HTMLElement, send: Table.Send) => void} */
export function listenToWalking(view, send) {
  listenToPointers(view, send);
  listenToWalkingKeys(send);
  view.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = (event.deltaY || event.deltaX) * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    send({ type: "walk", away: clamp(pixels / 1000, 1) * (event.shiftKey ? FINE : 1) });
  }, { passive: false });
}

/** @type {(view: HTMLElement, send: Table.Send) => void} */
function listenToPointers(view, send) {
  const fingers = new Map();
  /** @type {PointerEvent | null} */
  let tap = null;
  const spread = () => {
    const [one, other] = fingers.values();
    return Math.max(1, Math.hypot(one.x - other.x, one.y - other.y));
  };
  // Else Chromium takes a flick for a fling, and swallows the next tap on a button to stop it.
  view.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  view.onpointerdown = (event) => {
    view.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, event);
    tap = fingers.size === 1 ? event : null;
  };
  view.onpointermove = (event) => {
    const last = fingers.get(event.pointerId);
    if (!last || (tap && Math.hypot(event.x - tap.x, event.y - tap.y) < TAP_PX)) return;
    tap = null;
    const before = fingers.size > 1 && spread();
    fingers.set(event.pointerId, event);
    if (before) {
      send({ type: "walk", away: clamp(Math.log(before / spread()), 1) });
    } else {
      const perPixel = (DRAG_DEG / Math.min(view.clientWidth, view.clientHeight))
        * (event.shiftKey ? FINE : 1);
      // The player goes the way of the drag, which is the way that a hint's arrow points.
      send({
        type: "walk",
        around_deg: (event.x - last.x) * perPixel,
        rise_deg: (last.y - event.y) * perPixel,
      });
    }
  };
  view.onpointerup = view.onpointercancel = (event) => {
    if (tap && event.type === "pointerup") {
      send({ type: "aim", x: event.offsetX / view.clientWidth, y: event.offsetY / view.clientHeight });
    }
    fingers.delete(event.pointerId);
    tap = null;
  };
}

/** @param {Table.Send} send */
function listenToWalkingKeys(send) {
  const held = new Set();
  let fine = false;
  let last = performance.now();
  /** @type {(code: string, seconds: number) => void} */
  const move = (code, seconds) => {
    const { around = 0, rise = 0, away = 0, right = 0, up = 0 } = MOVES[code];
    const pace = seconds * (fine ? FINE : 1);
    const [walk, turn] = [pace * WALK_DEG_PER_S, pace * TURN_DEG_PER_S];
    if (right || up) send({ type: "turn", right_deg: right * turn, up_deg: up * turn });
    else
      send({
        type: "walk",
        around_deg: around * walk,
        rise_deg: rise * walk,
        away: away * pace * APPROACH_PER_S,
      });
  };
  /** @param {number} now */
  const everyFrame = (now) => {
    for (const code of held) move(code, clamp(now - last, 100) / 1000);
    last = now;
    requestAnimationFrame(everyFrame);
  };
  addEventListener("keydown", (event) => {
    fine = event.shiftKey;
    if (isForOthers(event)) return;
    if (event.code === "Home") send({ type: "home" });
    if (!(event.code in MOVES) || held.has(event.code)) return;
    held.add(event.code);
    move(event.code, FIRST_STEP_S);
  });
  addEventListener("keyup", (event) => {
    fine = event.shiftKey;
    held.delete(event.code);
  });
  addEventListener("blur", () => held.clear());
  requestAnimationFrame(everyFrame);
}

/** @type {(units: HTMLElement, send: Table.Send) => void} */
export function listenToKeys(units, send) {
  const held = new Map(); // The unit's key, by the pointer or keyboard key that holds it down.
  /** @type {(by: number | string, key: string) => void} */
  const press = (by, key) => {
    if (!held.has(by)) send({ type: "key", key, down: true });
    held.set(by, key);
  };
  /** @param {number | string} by */
  const release = (by) => {
    if (held.has(by)) send({ type: "key", key: held.get(by), down: false });
    held.delete(by);
  };
  /** @param {Event} event */
  const keyOf = ({ target }) => target instanceof HTMLButtonElement && target.dataset.key;
  units.onpointerdown = (event) => {
    const key = isOn(event, ":enabled") && keyOf(event);
    if (key) press(event.pointerId, key);
  };
  units.oncontextmenu = (event) => (keyOf(event) ? event.preventDefault() : undefined);
  units.onclick = (event) => {
    const key = event.detail === 0 && keyOf(event); // From the keyboard or a screen reader.
    if (key) press("click", key);
    release("click");
  };
  addEventListener("pointerup", (event) => release(event.pointerId));
  addEventListener("pointercancel", (event) => release(event.pointerId));
  addEventListener("keydown", (event) => {
    const activates = isOn(event, "a, button") && ["Enter", "Space"].includes(event.code);
    if (!(event.code in KEYS) || isForOthers(event) || activates) return;
    event.preventDefault();
    press(event.code, KEYS[event.code]);
  });
  addEventListener("keyup", (event) => release(event.code));
  addEventListener("blur", () => [...held.keys()].forEach(release));
}
