// Draws what a tool has in hand, until it is saved.

import { $, shape } from "./dom.js";
import { view } from "./view.js";

export const sketch = (...shapes) => $("sketch").replaceChildren(...shapes.flat().filter(Boolean));
export const dot = ([cx, cy], name = "") => shape("circle", { class: `dot ${name}`, cx, cy, r: 5 / view.scale });
export const stroke = (points, name = "") => shape("path", { class: `stroke ${name}`, d: `M${points.join(" ")}` });

export function box([[left, top], [right, bottom]]) {
  return stroke([[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]);
}
