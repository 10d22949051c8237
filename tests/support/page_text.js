// Lists the words on a page that are cut, broken in two, or lie on other words. `theirs` matches users' own text.
((theirs) => {
  const SLACK_PX = 1.5;
  const faults = new Set(), lines = [];
  const boxesOf = (node, from = 0, to = node.length) => {
    const range = new Range();
    range.setStart(node, from);
    range.setEnd(node, to);
    return [...range.getClientRects()].filter((box) => box.width > 0);
  };
  const walker = document.createTreeWalker(document.querySelector("dialog[open]") ?? document.body,
    NodeFilter.SHOW_TEXT);

  for (let node; (node = walker.nextNode());) {
    const text = node.data.trim(), parent = node.parentElement;
    if (
      !text || parent.closest(".unseen, select, textarea")
      || !parent.checkVisibility({ visibilityProperty: true })
    ) continue;
    const isOurs = !(theirs && new RegExp(theirs).test(text));
    let layer = null;
    for (const whole of boxesOf(node)) {
      // A font's box is taller than its letters.
      const box = {
        left: whole.left,
        right: whole.right,
        top: whole.top + whole.height / 5,
        bottom: whole.bottom - whole.height / 5,
      };
      let scrolls = false;
      for (let around = parent; around !== document.documentElement; around = around.parentElement) {
        const { overflowX, overflowY, position } = getComputedStyle(around),
          edge = around.getBoundingClientRect();
        const holds = around.matches("button, .button");
        if (["fixed", "sticky"].includes(position)) layer ??= around;
        const wide = box.left < edge.left - SLACK_PX || box.right > edge.right + SLACK_PX;
        const tall = box.top < edge.top - SLACK_PX || box.bottom > edge.bottom + SLACK_PX;
        const isCut = (wide && (holds || overflowX !== "visible"))
          || (tall && !scrolls && (holds || overflowY === "hidden"));
        if (isCut && isOurs) faults.add(`${text} is cut`);
        scrolls ||= overflowY === "auto";
        if (overflowX !== "visible")
          Object.assign(box, { left: Math.max(box.left, edge.left), right: Math.min(box.right, edge.right) });
        if (overflowY !== "visible")
          Object.assign(box, { top: Math.max(box.top, edge.top), bottom: Math.min(box.bottom, edge.bottom) });
      }
      if (box.left < -SLACK_PX || box.right > innerWidth + SLACK_PX) faults.add(`${text} is off the page`);
      lines.push({ ...box, node, text, layer });
    }
    for (const { 0: word, index } of isOurs ? node.data.matchAll(/\p{L}+/gu) : []) {
      if (new Set(boxesOf(node, index, index + word.length).map((box) => Math.round(box.top))).size > 1)
        faults.add(`${word} is broken in two`);
    }
  }

  const shared = (one, other, low, high) =>
    Math.min(one[high], other[high]) - Math.max(one[low], other[low]) > SLACK_PX;
  lines.forEach((one, place) => {
    for (const other of lines.slice(0, place)) {
      const meet = shared(one, other, "left", "right") && shared(one, other, "top", "bottom");
      if (meet && one.node !== other.node && one.layer === other.layer)
        faults.add(`${one.text} overlaps ${other.text}`);
    }
  });
  return [...faults];
});
