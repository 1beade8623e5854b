// Buttons and fields.

import { h, svg, valueIn } from "../app/dom.js";

/** @typedef {import("../app/dom.js").Child} Child */

const ICONS = {
  advise: "M4 5h16v11h-9l-5 4v-4H4zM8 9h8M8 12h5",
  back: "M15 5l-7 7 7 7",
  close: "M6 6l12 12M18 6 6 18",
  forward: "M9 5l7 7-7 7",
  hint: "M9 18h6m-5 3h4M9 15c0-2-3-3-3-6a6 6 0 0 1 12 0c0 3-3 4-3 6z",
  home: "M4 11l8-7 8 7v9h-5v-6H9v6H4z",
  last: "M12 7v5l3 2M12 3a9 9 0 1 0 .01 0",
  mend: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  menu: "M4 7h16M4 12h16M4 17h16",
  missed: "M3 12h4m10 0h4M9.5 9a2.5 2.5 0 1 1 3.5 2.3c-1 .5-1 1-1 2.2M12 17v.01",
  out: "M4 4h6v7H4zm10 0h6v7h-6zM4 14h6v7H4zm10 0h6v7h-6z",
  position: "M4 5h10v14H4zM17 7l4 1-3 12-2-.5M9 9v6m-3-3h6",
  review: "M4 4v16h16M7 15l4-6 4 3 5-6",
  rules: "M12 6C10 4 6 4 3 5v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1zv14",
  undo: "M8 5 4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: ICONS[name] }));
}

/**
 * Without `tap` it is disabled, but keeps the focus.
 * @param {Child} label @param {(() => unknown) | false | null} tap @param {import("../app/dom.js").Attributes} attributes
 */
export function button(label, tap, attributes = {}) {
  return h(
    "button.button",
    { type: "button", onclick: tap || null, "aria-disabled": tap ? null : true, ...attributes },
    label,
  );
}

/** The button that most people want next. @param {Child} label @param {(() => unknown) | false | null} tap */
export function mainButton(label, tap) {
  return button(label, tap, { class: "main" });
}

/** @param {keyof typeof ICONS} name @param {string} label @param {(() => unknown) | false} tap */
export function iconButton(name, label, tap) {
  return button(icon(name), tap, { class: "plain", "aria-label": label, title: label, "data-key": name });
}

/** The row of tools under a game. @param {[keyof typeof ICONS, string, (() => unknown) | false | null][]} tools */
export function toolbar(tools) {
  return h(
    "div.tools",
    {},
    tools.map(([name, label, tap]) => button([icon(name), label], tap, { class: "plain" })),
  );
}

/**
 * @template T
 * @param {string} label @param {[T, string][]} options @param {T} current @param {(value: T) => void} change
 */
export function selectField(label, options, current, change) {
  const onchange = (/** @type {Event} */ event) => change(options[Number(valueIn(event))][0]);
  const items = options.map(([value, text], index) => h("option", { value: index, selected: value === current }, text));
  return h("label.field", {}, h("span", {}, label), h("select", { onchange }, items));
}

/**
 * A few options side by side.
 * @template T
 * @param {string} label @param {[T, string][]} options @param {T} current @param {(value: T) => void} change
 */
export function segments(label, options, current, change) {
  const buttons = options.map(([value, text]) =>
    button(text, () => change(value), { "aria-pressed": value === current }),
  );
  return h(
    "div.segments",
    { role: "group", "aria-label": label },
    h("span", { "aria-hidden": true }, label),
    h("div", {}, buttons),
  );
}

/** @param {string} label @param {"text" | "number"} type @param {string | number} value @param {(text: string) => void} change */
export function inputField(label, type, value, change) {
  const limits = type === "text" ? { maxlength: 40, autocomplete: "off" } : { min: 0, inputmode: "numeric" };
  const input = h("input", { type, value, ...limits, oninput: (event) => change(valueIn(event)) });
  return h("label.field", {}, h("span", {}, label), input);
}

/** Says what to do next, and takes the focus when the control that had it is gone. @param {Child} text */
export function prompt(text, isRefusal = false) {
  return h("p", { class: isRefusal ? "prompt refusal" : "prompt", id: "prompt", tabindex: -1 }, text);
}
