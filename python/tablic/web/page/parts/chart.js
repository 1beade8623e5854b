import { svg } from "../app/dom.js";
import { signed, t } from "../text/translate.js";

const [WIDTH, HEIGHT, LEFT, MARGIN] = [320, 110, 28, 9];

/**
 * The expected lead through a deal.
 * @param {{step: number, value: number, isMistake: boolean}[]} points
 * @param {number} last The last step. @param {number} current @param {(step: number) => void} go
 */
export function leadChart(points, last, current, go) {
  const reach = Math.max(2, 2 * Math.ceil(Math.max(0, ...points.map(({ value }) => Math.abs(value))) / 2));
  const stride = (WIDTH - LEFT - MARGIN) / Math.max(last, 1);
  const x = (/** @type {number} */ step) => LEFT + step * stride;
  const y = (/** @type {number} */ value) => HEIGHT / 2 - (value / reach) * (HEIGHT / 2 - MARGIN);
  const line = points.map(({ step, value }) => `${x(step)},${y(value)}`).join(" ");
  const ends = [points.at(-1), points[0]].map((point) => `${x(point?.step ?? 0)},${y(0)}`).join(" ");
  /** @param {Event} event */
  function onclick(event) {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    const { clientX } = /** @type {MouseEvent} */ (event);
    go(Math.round((((clientX - box.x) / box.width) * WIDTH - LEFT) / stride));
  }
  const values = points.map(({ value }) => signed(value)).join("; ");
  return svg(
    "svg.chart",
    {
      "data-key": "chart",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": `${t("review.chart")}: ${values}`,
      onclick,
    },
    [reach, 0, -reach].map((value) => [
      svg("path.grid", { d: `M${LEFT} ${y(value)}H${WIDTH - MARGIN}` }),
      svg("text", { x: LEFT - 5, y: y(value) + 4 }, signed(value)),
    ]),
    svg("polygon", { points: `${line} ${ends}` }),
    svg("polyline", { points: line }),
    svg("path.cursor", { d: `M${x(current)} 0V${HEIGHT}` }),
    points.map(({ step, value, isMistake }) => isMistake && svg("circle", { cx: x(step), cy: y(value), r: 4 })),
  );
}
