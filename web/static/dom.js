// Building and updating the pages. Strings only ever become text nodes, so no name can become markup.

/** An element. `on...` attributes are handlers, `vars` are CSS custom properties, and false or null is nothing. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === false || value == null) continue;
    if (name === "vars") Object.entries(value).forEach(([key, v]) => element.style.setProperty(`--${key}`, v));
    else if (name === "class") element.classList.add(value);
    else if (name.startsWith("on")) element[name] = value;
    else element.setAttribute(name, value === true ? "" : value);
  }
  // A picture that failed, as while the hub restarts, is asked for again by a later `show`.
  if (tag === "img") element.onerror = () => setTimeout(() => element.removeAttribute("src"), 10000);
  element.append(...present(children));
  return element;
}

/** Give `parent` these children, changing only what differs: a finger or the focus stays on its button. */
export function show(parent, ...children) {
  const wanted = present(children).map((child) => (child instanceof Node ? child : new Text(child)));
  wanted.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(node);
    else if (old.nodeName !== node.nodeName) old.replaceWith(node);
    else if (node instanceof Text) old.data === node.data || (old.data = node.data);
    else patch(old, node);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function patch(old, node) {
  for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of node.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = value; // The content security policy forbids the attribute.
    else old.setAttribute(name, value);
  }
  old.onclick = node.onclick;
  old.onchange = node.onchange;
  show(old, ...node.childNodes);
}

function present(children) {
  return children.flat(Infinity).filter((child) => child !== false && child != null && child !== "");
}

/** A player's colour, never without a letter of their name. */
export function disc({ name, colour }) {
  return h("span.disc", { vars: { colour }, "aria-hidden": "true" }, [...name][0].toUpperCase());
}

/** Call `work` now, and again `everyMs` after each call has ended. */
export async function repeat(everyMs, work) {
  try {
    await work();
  } finally {
    setTimeout(repeat, everyMs, everyMs, work);
  }
}

/** A signal that gives up on a request. Older televisions have no AbortSignal.timeout. */
export function within(ms) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
}
