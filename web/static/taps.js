// The second tap of a double tap would act again, or land on whichever button has taken the first one's place.

const DOUBLE_TAP_MS = 450;
const SAME_SPOT_PX = 44;

/** Within `root`, a click or tap that closely follows another at the same spot does nothing. */
export function ignoreDoubleTaps(root = document) {
  let last = { timeStamp: -Infinity };
  let isRepeat = false;

  // Decided as the finger comes down, since one tap on a label makes two clicks.
  function down({ timeStamp, clientX, clientY }) {
    isRepeat = timeStamp - last.timeStamp < DOUBLE_TAP_MS && Math.hypot(clientX - last.clientX, clientY - last.clientY) < SAME_SPOT_PX;
  }

  function click(event) {
    if (!event.detail) return; // From the keyboard or a script.
    if (!isRepeat) return void (last = event);
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  root.addEventListener("pointerdown", down, true);
  root.addEventListener("click", click, true);
}
