// Makes elements, and brings the document in line with them. Strings only ever become text.

/** @typedef {Node | string | number | false | null | undefined | unknown[]} Child Lists of them may be nested. */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: Event) => unknown)>} Attributes */

const HANDLERS = ["onclick", "onchange", "oninput"];

/**
 * An HTML element. `name` may end in classes, as in "p.note". An attribute that is false or null is left out.
 * @param {string} name @param {Attributes} attributes @param {Child[]} children
 */
export function h(name, attributes = {}, ...children) {
  return filled(document.createElement(name.split(".")[0]), name, attributes, children);
}

/** The same for SVG. @param {string} name @param {Attributes} attributes @param {Child[]} children */
export function svg(name, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", name.split(".")[0]), name, attributes, children);
}

/** @param {Element} element @param {string} name @param {Attributes} attributes @param {Child[]} children */
function filled(element, name, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") Reflect.set(element, key, value);
    else if (typeof value === "boolean" && key.startsWith("aria-")) element.setAttribute(key, String(value));
    else if (value != null && value !== false) element.setAttribute(key, value === true ? "" : String(value));
  }
  for (const className of name.split(".").slice(1)) element.classList.add(className);
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) element.append(child instanceof Node ? child : String(child));
  }
  return element;
}

/**
 * Gives `old` the children of `fresh`, keeping the nodes that are already there. So a redraw loses neither a tap in
 * progress, nor the focus, nor a screen reader's place. `data-key` tells siblings apart.
 * @param {Element} old @param {Element} fresh
 */
export function patchChildren(old, fresh) {
  const spare = [...old.childNodes];
  const nodes = [...fresh.childNodes].map((node) => {
    const index = spare.findIndex((other) => other.nodeName === node.nodeName && keyOf(other) === keyOf(node));
    return index < 0 ? node : patched(spare.splice(index, 1)[0], node);
  });
  for (const node of spare) node.remove();
  nodes.forEach((node, index) => {
    if (old.childNodes[index] !== node) old.insertBefore(node, old.childNodes[index] ?? null);
  });
}

/** @param {Node} node */
function keyOf(node) {
  return node instanceof Element ? (node.getAttribute("data-key") ?? node.classList[0]) : null;
}

/** @param {ChildNode} old @param {ChildNode} fresh */
function patched(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return old;
  }
  for (const name of HANDLERS) Reflect.set(old, name, Reflect.get(fresh, name));
  if (old instanceof SVGElement && old.isEqualNode(fresh)) return old;
  const value = Reflect.get(fresh, "value");
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const wanted = fresh.getAttribute(name);
    if (name === "open" || wanted === old.getAttribute(name)) continue;
    if (wanted === null) old.removeAttribute(name);
    else old.setAttribute(name, wanted);
  }
  patchChildren(old, fresh);
  const isTyping = old === document.activeElement && old.matches("[type=text], [type=number]");
  if (old.matches("input, select") && !isTyping) Reflect.set(old, "value", value);
  return old;
}

/** What the control that sent `event` now holds. @param {Event} event */
export function valueIn(event) {
  return /** @type {HTMLInputElement} */ (event.target).value;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
