// Shows any page that is given on the stream that the test has taken over, and lists what is wrong with its layout.
((page) => {
  if (page) stream.onmessage({ data: page });
  const faults = [], boxes = [], poster = document.querySelector(".poster");
  const isList = page.includes("\"tap\":\"create\""); // Up to eight open rooms, which may scroll.
  if (poster && poster.scrollHeight > poster.clientHeight + 1 && !isList) faults.push("it scrolls");
  for (const part of document.querySelectorAll(
    "#screen :is(button, h1:not(.unseen), p, .players li, .scores li)",
  )) {
    const box = part.getBoundingClientRect(), name = part.ariaLabel ?? part.textContent;
    if (part.parentElement.closest("button, .art[tabindex]") || !box.width) continue;
    if (
      box.left < 0 || box.top < 0 || box.right > innerWidth + 1 || (box.bottom > innerHeight + 1 && !isList)
    ) faults.push(`${name} is outside`);
    if (part.matches("button") && (Math.min(box.width, box.height) < 43.5 || !name))
      faults.push(`${name} is small or unnamed`);
    for (const [other, b] of boxes) {
      if (
        box.left < b.right - 1 && b.left < box.right - 1 && box.top < b.bottom - 1 && b.top < box.bottom - 1
      ) faults.push(`${name} covers ${other}`);
    }
    boxes.push([name, box]);
  }
  return faults;
});
