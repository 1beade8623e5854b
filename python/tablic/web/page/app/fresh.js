// Keeps a tap off any control that has only just come under the finger, such as the second of a double tap.

/** Longer than a double tap, and shorter than it takes to read a new control and reach it. */
const MILLISECONDS = 450;
const CONTROLS = "button, a, select, input, summary, label, .chart";

/** When each control came to be where it is. @type {WeakMap<Element, number>} */
const arrivals = new WeakMap();
let timer = 0;

/** The controls that can be reached. One inside a `data-step` is another control once that changes. */
export function reachableControls() {
  const dialog = document.querySelector("dialog[open]");
  const controls = dialog ? [dialog, ...dialog.querySelectorAll(CONTROLS)] : document.querySelectorAll(CONTROLS);
  return [...controls].map((control) => {
    const label = control.getAttribute("data-key") ?? control.getAttribute("aria-label");
    const name = [
      control.tagName,
      control.closest("[data-step]")?.getAttribute("data-step"),
      label ?? (control === dialog || control.textContent),
    ].join();
    return { control, name, box: control.getBoundingClientRect(), arrival: arrivals.get(control) };
  });
}

/** Marks the controls that a redraw has brought or moved. @param {ReturnType<typeof reachableControls>} before */
export function guardFreshControls(before) {
  const namesakes = Map.groupBy(before, ({ name }) => name);
  for (const { control, name, box } of reachableControls()) {
    const same = namesakes.get(name)?.find((old) => holdsCentre(old.box, box));
    arrivals.set(control, same?.arrival ?? performance.now());
  }
  mark();
}

/** @param {DOMRect} outer @param {DOMRect} box */
function holdsCentre({ left, right, top, bottom }, box) {
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  return left <= x && x <= right && top <= y && y <= bottom;
}

/** The style sheet lets no pointer reach a marked control. A keyboard and a screen reader still do. */
function mark() {
  const waits = [...document.querySelectorAll(`dialog, ${CONTROLS}`)].flatMap((control) => {
    const wait = (arrivals.get(control) ?? -Infinity) + MILLISECONDS - performance.now();
    return control.toggleAttribute("data-fresh", wait > 0) ? wait : [];
  });
  clearTimeout(timer);
  if (waits.length) timer = setTimeout(mark, Math.ceil(Math.min(...waits)));
}
