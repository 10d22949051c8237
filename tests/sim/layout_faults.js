// Lists what is wrong with the layout: a button that is small, outside or covered, or a board out of sight.
(async () => {
  await Promise.allSettled(
    document.getAnimations().filter((one) => one.effect.getTiming().iterations === 1).map((one) =>
      one.finished
    ),
  );
  const faults = [], poster = document.querySelector(".poster"), view = document.querySelector("#view");
  if (poster?.scrollHeight > poster?.clientHeight + 1) faults.push("it scrolls");
  for (const button of document.querySelectorAll("button")) {
    const { x, y, width, height } = button.getBoundingClientRect(),
      name = button.ariaLabel ?? button.textContent;
    if (!width) continue;
    if (Math.min(width, height) < 43.5) faults.push(`${name} is small`);
    const spots = [[0.5, 0.05], [0.5, 0.95], [0.05, 0.5], [0.95, 0.5]];
    if (!spots.every(([a, b]) => button.contains(document.elementFromPoint(x + a * width, y + b * height))))
      faults.push(`${name} is covered or outside`);
  }
  if (
    !poster?.clientHeight && document.elementFromPoint(view.clientWidth / 2, view.clientHeight / 2) !== view
  ) faults.push("the board is covered");
  return faults;
});
