// The second tap of a double tap would act again, or land on whichever button has taken the first's place.

const DOUBLE_TAP_MS = 450;
const SAME_SPOT_PX = 44;

/**
 * Within `root`, a click or tap that closely follows another at the same spot does nothing. Buttons that are
 * meant to be pressed again and again go inside an element with `data-repeats`.
 */
export function ignoreDoubleTaps(root = document.documentElement, withinMs = DOUBLE_TAP_MS) {
  let last = { atMs: -Infinity, x: 0, y: 0 };
  let isRepeat = false;

  /**
   * Decided as the finger comes down, since one tap on a label makes two clicks.
   * @param {MouseEvent} event
   */
  function down({ timeStamp, x, y }) {
    isRepeat = timeStamp - last.atMs < withinMs && Math.hypot(x - last.x, y - last.y) < SAME_SPOT_PX;
  }

  /** @param {MouseEvent} event */
  function click(event) {
    if (!event.detail) return; // From the keyboard or a script.
    if (event.target instanceof Element && event.target.closest("[data-repeats]")) return;
    if (isRepeat) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else last = { atMs: event.timeStamp, x: event.x, y: event.y };
  }

  root.addEventListener("pointerdown", down, true);
  root.addEventListener("click", click, true);
}
