// What a click or a drag does with each tool. Points are in the photo's pixels.
//
// A tool without `drag` pans. One that `isPending` has something in hand, which Enter would `finish`.

import { $, shape } from "./dom.js";
import { distance } from "./geometry.js";
import { tint } from "./highlight.js";
import { change } from "./history.js";
import { hint } from "./notices.js";
import { mark } from "./owners.js";
import { edit, merge, onThisImage, target } from "./regions.js";
import { selecting } from "./selecting.js";
import { dot, sketch, stroke } from "./sketch.js";
import { state, update, watch } from "./state.js";
import { view } from "./view.js";

const PICK_DISTANCE = 14; // screen pixels
const CUT_REACH = 14, CLOSING_DISTANCE = 10;

function under(point, asBorder) {
  const near = asBorder && state.drawing.borderNear(point, PICK_DISTANCE / view.scale), region = state.drawing.regionAt(point);
  return near || region !== null ? { border: near ? near.border : undefined, region: region ?? undefined } : null;
}

function choiceAt(point) {
  const found = under(point, true);
  return found?.border === undefined ? found : { border: found.border };
}

// It stays drawn until it is saved or refused.
function saveDrawn(run) {
  onThisImage(() => run().finally(() => tool().redraw?.() ?? sketch()));
}

const flip = {
  help: "Click a border to flip it, or with Shift its whole pair. Click a region to select it.",
  hover: (point) => under(point, true),
  click(point, { shift }) {
    const pointed = choiceAt(point);
    if (pointed?.border === undefined) update({ selected: pointed });
    else mark("flip", { pair: shift, pointed });
  },
};

const choose = {
  help: "Click a border or a region to select it, and then use a button.",
  hover: flip.hover,
  click: (point) => update({ selected: choiceAt(point) }),
};

const split = {
  help: "Click where a border's owner changes, and then flip one part. A closed border needs two clicks.",
  first: null,
  hover: flip.hover,
  click(point) {
    const { drawing } = state, near = drawing.borderNear(point, PICK_DISTANCE / view.scale);
    if (!near) return;
    const points = this.first?.border === near.border ? [this.first.point, near.point] : [near.point];
    const isHalf = drawing.borders[near.border].closed && points.length === 1;
    this.first = isHalf ? near : null;
    this.redraw();
    if (isHalf) return hint("Now click where the owner changes back.");
    onThisImage(async () => {
      if (drawing !== state.drawing) return;
      await change({ type: "split", border: near.border, points });
      // The shorter part is the likelier to be wrong.
      const { borders } = state.drawing, meets = (b) => borders[b].line.nearest(near.point, 3 / view.fitted + 2);
      const parts = state.drawing.between(drawing.borders[near.border].regions).filter(meets);
      const [shortest] = parts.sort((a, b) => borders[a].line.length - borders[b].line.length);
      update({ selected: shortest === undefined ? null : { border: shortest }, tool: "flip" });
      hint("Split. F flips the part that is selected.");
    });
  },
  cancel() {
    this.first = null;
  },
  redraw: () => sketch(split.first && dot(split.first.point)),
};

const merging = {
  help: "Drag across the regions to merge, or click one and then another.",
  chosen: new Set(),
  hover: (point) => under(point, false) && { ...under(point, false), tinted: true },
  take(point) {
    const region = state.drawing.regionAt(point);
    if (region !== null) this.chosen.add(state.image.regions[region].id);
  },
  click(point) {
    this.take(point);
    if (this.chosen.size > 1) this.release();
    else this.redraw();
  },
  drag(points) {
    const count = this.chosen.size;
    [points[0], points.at(-1)].forEach((point) => this.take(point));
    if (count !== this.chosen.size) this.redraw();
  },
  release() {
    merge([...this.chosen]);
    this.cancel();
    this.redraw();
  },
  cancel() {
    this.chosen = new Set();
  },
  redraw: () => sketch((state.image?.regions ?? []).map(({ id }, region) => merging.chosen.has(id) && tint(region, "front"))),
};

const cut = {
  help: "Draw across a region to cut it. Click a separate piece to make it a region of its own.",
  hover: merging.hover,
  click: (point) => cut.release([point]),
  drag: (points) => sketch(stroke(points)),
  release(points) {
    const reach = CUT_REACH / view.scale;
    saveDrawn(() => edit({ type: "cut", points, reach }));
  },
};

const draw = {
  help: "Drag round an object, or click its corners and then press Enter.",
  corners: [],
  hover: (point) => void (draw.corners.length && draw.drag([point])),
  click(point) {
    const isClosing = [this.corners[0], this.corners.at(-1)].some((end) => (
      this.corners.length > 2 && distance(point, end) * view.scale < CLOSING_DISTANCE
    ));
    if (isClosing) return this.finish();
    this.corners.push(point);
    this.redraw();
  },
  drag: (points) => sketch(stroke([...draw.corners, ...points], "area"), draw.corners.slice(0, 1).map((point) => dot(point))),
  release(points) {
    const isWhole = !this.corners.length;
    this.corners.push(...points);
    if (isWhole) this.finish();
  },
  isPending: () => draw.corners.length > 0,
  finish() {
    const points = this.corners;
    if (points.length < 3) return hint("An outline needs three corners.");
    this.corners = [];
    saveDrawn(() => edit({ type: "draw", points, region: target.region }));
  },
  back() {
    this.corners.pop();
    this.redraw();
  },
  cancel() {
    this.corners = [];
  },
  redraw: () => (draw.corners.length ? draw.drag([]) : sketch()),
};

const radius = () => $("size").valueAsNumber / 2 / view.scale;

const brush = {
  help: "Paint a new region, or Alt-click one to add to it. Shift takes away from it.",
  hover: ([cx, cy]) => sketch(shape("circle", { class: "stroke", cx, cy, r: radius() })),
  click: (point, keys) => brush.release([point], keys),
  drag: (points) => sketch(shape("path", { class: "paint", d: `M${[points[0], ...points].join(" ")}`, "stroke-width": 2 * radius() })),
  release(points, { shift }) {
    const action = { type: "brush", points, radius: radius(), erase: shift !== state.removing };
    saveDrawn(async () => {
      if (action.erase && target.region === null) return hint("Alt-click the region to take away from.");
      target.id = await edit({ ...action, region: target.region }); // the next stroke adds to it
    });
  },
};

const select = {
  ...selecting,
  help: "Click an object, or drag a box round it. More clicks add, and with Shift remove. Enter keeps it.",
};

export const TOOLS = { flip, choose, split, merge: merging, cut, draw, brush, select };
export const PAINTERS = ["draw", "brush", "select"];
export const tool = () => TOOLS[state.tool];

export function cancel() {
  Object.values(TOOLS).forEach((each) => each.cancel?.());
  sketch();
}

watch(["tool", "key"], cancel);
watch(["drawing"], () => split.cancel());
watch(["tool"], () => {
  target.id = "";
  update({ hover: null, removing: false });
});
view.onZoom(() => tool().redraw?.());
