// Turns the pointer into hovering, clicks, strokes, zooming and panning.

import { $ } from "./dom.js";
import { distance } from "./geometry.js";
import { isInSight } from "./owners.js";
import { target } from "./regions.js";
import { state, update, watch } from "./state.js";
import { PAINTERS, TOOLS, tool } from "./tools.js";
import { view } from "./view.js";

const DRAG_DISTANCE = 5, NUDGE = 16; // screen pixels
const LEFT = 0, RIGHT = 2;
let press = null, last = null, restedAt = null;

// After a key has chosen something, a nudge of the mouse must not take that away.
export function leaveToKeys() {
  restedAt = last;
  update({ hover: null });
}

function isResting() {
  if (restedAt && distance(last, restedAt) > NUDGE) restedAt = null;
  return restedAt !== null;
}

function placeOf(event) {
  const { left, top } = $("view").getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

const pointOf = (event) => view.inPhoto(placeOf(event)).map((at) => Math.round(10 * at) / 10);

function hover(event) {
  const found = (state.drawing && !state.bare && tool().hover?.(pointOf(event))) || null;
  if (JSON.stringify(found) !== JSON.stringify(state.hover)) update({ hover: found });
}

function down(event) {
  const pans = event.button !== LEFT || !tool().drag;
  press = { button: event.button, pans, at: placeOf(event), last: placeOf(event), points: [pointOf(event)], key: state.key };
  $("view").setPointerCapture(event.pointerId);
}

function move(event) {
  if (!press) return isResting() || hover(event);
  const at = placeOf(event);
  press.dragged ||= distance(at, press.at) > DRAG_DISTANCE;
  if (!press.dragged) return;
  if (press.pans) view.pan(at.map((value, axis) => value - press.last[axis]));
  else if (state.drawing) {
    press.points.push(pointOf(event));
    tool().drag(press.points);
  }
  press.last = at;
}

function up(event) {
  const done = press, keys = { shift: event.shiftKey };
  [press, restedAt] = [null, null];
  if (!done || !state.drawing || done.key !== state.key || (done.pans && done.dragged) || !isInSight()) return;
  if (done.dragged) return tool().release(done.points, keys);
  const [point] = done.points, isPainter = PAINTERS.includes(state.tool);
  if (done.button === RIGHT && state.tool === "select") tool().click(point, { shift: !state.removing });
  else if (done.button === RIGHT) TOOLS.choose.click(point);
  else if (done.button !== LEFT) return;
  else if (event.altKey && isPainter) update({ selected: { region: state.drawing.regionAt(point) ?? 0 } });
  else tool().click(point, keys);
}

// With a tool that paints, the region that is chosen is the one to paint into.
function paintInto() {
  const region = state.selected?.region;
  if (region !== undefined && PAINTERS.includes(state.tool)) target.id = state.image.regions[region].id;
}

addEventListener("pointermove", (event) => (last = [event.clientX, event.clientY]), { capture: true });
$("view").addEventListener("pointerdown", down);
$("view").addEventListener("pointermove", move);
$("view").addEventListener("pointerup", (event) => {
  const { selected } = state;
  up(event);
  if (selected !== state.selected) paintInto();
});
$("view").addEventListener("pointercancel", () => (press = null));
$("view").addEventListener("pointerleave", () => update({ hover: null }));
$("view").addEventListener("contextmenu", (event) => event.preventDefault());
$("view").addEventListener("wheel", (event) => {
  event.preventDefault();
  view.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), placeOf(event));
}, { passive: false });
$("layers").addEventListener("click", paintInto);
// Whoever points at the list is not looking at the selection.
$("list").addEventListener("pointermove", () => isResting() || update({ selected: null }));
watch(["hover"], () => $("view").classList.toggle("pointing", state.hover?.border !== undefined));
