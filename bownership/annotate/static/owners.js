// Changes to owners. Each acts on what the person saw when they asked, or does nothing.

import { counted } from "./dom.js";
import { change } from "./history.js";
import { hint } from "./notices.js";
import { act, isBusy } from "./queue.js";
import { bordersWith, state, update } from "./state.js";
import { accept, stepBorder } from "./stepping.js";
import { view } from "./view.js";

const DOUBLE_PRESS_MS = 500, GLANCE_MS = 200;

// If the borders are hidden, it shows them, and the person can ask again.
export function isInSight() {
  if (!state.bare) return Boolean(state.image);
  update({ bare: false });
  hint("The borders were hidden, so nothing was changed.");
  return false;
}

// What is pointed at counts as of now, since the pointer moves on while a save runs. The selection
// counts as of the action's turn, since an earlier key may yet move it.
export function onChosen(kind, action, pointed = state.hover) {
  const { drawing } = state;
  if (state.bare) return void isInSight();
  act(() => {
    const isPointed = pointed?.[kind] !== undefined, chosen = isPointed ? pointed[kind] : state.selected?.[kind];
    if (!isInSight() || (isPointed && drawing !== state.drawing)) return;
    if (chosen === undefined) return hint(kind === "border" ? "Point at a border, or press J." : "Point at a region, or click it.");
    if (!isPointed && !bringIntoView(kind, chosen)) return hint("It was out of view, so nothing was changed.");
    if (isPointed) update({ selected: { [kind]: chosen }, hover: kind === "region" ? null : state.hover });
    return action(chosen);
  });
}

// Returns whether it was in view already.
function bringIntoView(kind, chosen) {
  const { drawing } = state, borders = kind === "border" && bordersWith(chosen);
  const box = borders ? drawing.bordersBox(borders) : drawing.regionBox(chosen);
  const [low, high] = [view.inPhoto([0, 0]), view.inPhoto(view.room)];
  const isShown = borders
    ? borders.some((border) => drawing.borders[border].line.points.some((point) => view.shows(point)))
    : [0, 1].every((axis) => box[axis] < high[axis] && box[axis + 2] > low[axis]);
  if (!isShown) view.reveal(box);
  return isShown;
}

async function changeInView(action) {
  const { changed } = await change(action);
  const isShown = (border) => state.drawing.borders[border].line.points.some((point) => view.shows(point));
  if (!changed.every(isShown)) view.reveal(state.drawing.bordersBox(changed));
}

export function mark(type, { pair = false, pointed } = {}) {
  onChosen("border", (border) => changeInView({ type, border, pair: pair || state.byPair }), pointed);
}

export function order(front) {
  onChosen("region", async (region) => {
    await changeInView({ type: "order", region, front });
    const isLeft = ({ regions }, b) => regions.includes(region) && (state.image.status[b] === "no-occlusion") !== (front === null);
    const left = state.drawing.borders.filter(isLeft).length;
    if (left) hint(`Press again to change the ${counted(left, "border")} that you marked otherwise.`);
  });
}

export function confirmAndStep() {
  // A second press must not confirm the next one before it has been seen.
  if (isBusy() || performance.now() - state.selected?.shownAt < GLANCE_MS) return;
  const pointed = state.hover;
  if (pointed?.border !== undefined || state.selected?.border !== undefined) mark("confirm", { pointed });
  if (!state.bare) act(() => stepBorder(1));
}

let pressedAt = -Infinity;

// Enter also keeps an outline, or ends a search. A second press of it so soon is a slip, and accepts nothing.
export function isDoublePress() {
  const before = pressedAt;
  pressedAt = performance.now();
  return pressedAt - before < DOUBLE_PRESS_MS;
}

// Only an image that was on the screen is accepted, however fast the presses come.
export function acceptShown() {
  const { key, image } = state;
  if (isDoublePress() || !image || !isInSight()) return;
  if (performance.now() - image.shownAt < GLANCE_MS) return hint("It has only just appeared, so it was not accepted.");
  act(() => state.key === key && state.image && accept());
}

export function onImage(action, options) {
  const { key } = state;
  if (isInSight()) act(() => state.key === key && state.image && change(action, options));
}

export function tag(scene) {
  act(async () => {
    if (!state.image) return;
    const { scene: own, listed_scene: listed } = state.image;
    if (!own && listed === scene) return hint(`scenes.csv says ${scene}. Change it there to clear it.`);
    await change({ type: "tag", scene: own === scene ? null : scene });
  });
}
