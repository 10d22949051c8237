// Building and updating the pages. Strings only ever become text nodes, so no name can become markup.

/** What `h` gave an element besides attributes. @type {WeakMap<Node, { key: unknown, handlers: object }>} */
const given = new WeakMap();

/**
 * An element. `on...` attributes are handlers, `vars` are CSS custom properties, and false or null is
 * nothing. `key` tells an item of a list from its siblings. The attributes may be left out.
 * @type {<S extends string>(selector: S, ...content: [Attributes<ElementOf<S>>, ...Child[]] | Child[]) => ElementOf<S>}
 */
export function h(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  const hasAttributes = content[0]?.constructor === Object;
  const { key, vars = {}, ...attributes } =
    /** @type {Attributes<never>} */ (hasAttributes ? content.shift() : {});
  /** @type {Record<string, unknown>} */
  const handlers = {};
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(vars)) element.style.setProperty(`--${name}`, value);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name === "class") element.classList.add(`${value}`);
    else if (name.startsWith("on")) handlers[name] = quietly(/** @type {Function} */ (value));
    else element.setAttribute(name, value === true ? "" : `${value}`);
  }
  // A picture that failed, as while the hub restarts, is asked for again by a later `show`.
  if (tag === "img") element.onerror = () => setTimeout(() => element.removeAttribute("src"), 10000);
  given.set(Object.assign(element, handlers), { key, handlers });
  element.append(...nodes(/** @type {Child[]} */ (content)));
  return /** @type {never} */ (element);
}

/**
 * Give `parent` these children, changing only what differs: a finger, the focus and typing stay where they
 * are. Each child takes over the first old one that has its tag and its key.
 * @type {(parent: Element, ...children: Child[]) => void}
 */
export function show(parent, ...children) {
  const spare = [...parent.childNodes];
  const wanted = nodes(children).map((node) => {
    const key = given.get(node)?.key;
    const at = spare.findIndex((old) => old.nodeName === node.nodeName && given.get(old)?.key === key);
    return at < 0 ? node : patch(spare.splice(at, 1)[0], node);
  });
  for (const old of spare) old.remove();
  wanted.forEach((node, at) => {
    // An element that is moved loses the focus, so the others go round it.
    if (node.contains(document.activeElement)) {
      while (parent.childNodes[at] !== node) parent.append(parent.childNodes[at]);
    } else if (parent.childNodes[at] !== node) parent.insertBefore(node, parent.childNodes[at] ?? null);
  });
}

/** A handler that happened to return false would cancel its event. @param {Function} handler */
const quietly = (handler) => (/** @type {Event} */ event) => void handler(event);

/** @type {(old: Node, node: Node) => Node} */
function patch(old, node) {
  if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
  if (old === node || !(old instanceof HTMLElement && node instanceof HTMLElement)) return old;
  if (old instanceof HTMLDetailsElement) node.toggleAttribute("open", old.open); // It is the user's to fold.
  for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of node.attributes) {
    if (old.getAttribute(name) === value) continue;
    // The content security policy forbids the attribute.
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  // A field that has been typed in does not follow its attribute by itself.
  if (old instanceof HTMLInputElement && old.matches("[value]:not(:focus)")) old.value = old.defaultValue;
  const { key, handlers = {} } = given.get(node) ?? {};
  for (const name in given.get(old)?.handlers) Reflect.set(old, name, null);
  given.set(Object.assign(old, handlers), { key, handlers });
  show(old, ...node.childNodes);
  return old;
}

/** @type {(child: Child) => Node[]} */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child === false || child == null || child === "") return [];
  return [child instanceof Node ? child : new Text(`${child}`)];
}

/** A part that is always there. @type {<S extends string>(selector: S, root?: ParentNode) => ElementOf<S>} */
export const $ = (selector, root = document) => /** @type {never} */ (root.querySelector(selector));

/**
 * A player's colour, never without two letters of their name: its first, and the next that tells it from the
 * names `among` which it is shown.
 * @type {(player: Named, among?: Named[]) => Child}
 */
export function disc({ name, colour }, among = []) {
  const [first, ...rest] = [...name];
  const alike = among.map((one) => [...one.name]).filter((other) =>
    other[0] === first && other.join("") !== name
  );
  const telling = rest.find((letter, at) =>
    letter !== " " && alike.every((other) => other[at + 1] !== letter)
  );
  return h("span.disc", { vars: { colour }, "aria-hidden": "true" },
    first.toUpperCase() + (telling ?? rest[0] ?? ""));
}

/**
 * Call `work` now, and again `everyMs` after each call has ended.
 * @param {number} everyMs @param {Act} work
 */
export async function repeat(everyMs, work) {
  try {
    await work();
  } finally {
    setTimeout(repeat, everyMs, everyMs, work);
  }
}

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
