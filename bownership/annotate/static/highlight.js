// Shows what a key would act on: it tints the regions, and says what is claimed of them.

import { $, counted, element, percent, shape } from "./dom.js";
import { look, teethOf } from "./picture.js";
import { bordersWith, state, title, watch } from "./state.js";
import { view } from "./view.js";

const RING = 30; // screen pixels. A border that would fit in it gets one

// A region that the pointer only passes over is named, but does not hide the selection.
function focus() {
  return state.hover?.border !== undefined || state.hover?.tinted ? state.hover : state.selected;
}

// The two regions, the one that owns more of these borders first.
function ranked(borders) {
  const lead = borders.reduce((sum, b) => sum + (state.image.side[b] ? -1 : 1) * state.drawing.borders[b].line.length, 0);
  const { regions } = state.drawing.borders[borders[0]];
  return lead >= 0 ? regions : regions.toReversed();
}

const isFlat = (border) => state.image.status[border] === "no-occlusion";

export function tint(region, name) {
  const { drawing } = state;
  return shape("path", { class: `tint ${name}`, d: drawing.regionPath(region), transform: `scale(${drawing.mapScale})` });
}

function outline(border) {
  const { line } = state.drawing.borders[border];
  const strokes = ["halo", "line"].map((name) => shape("path", { class: name, d: line.path }));
  const group = shape("g", { class: look(border), "data-border": border }, ...strokes);
  group.append(shape("path", { class: "teeth", d: teethOf(border, true) }));
  return group;
}

function ring(border) {
  const { box, middle: [cx, cy] } = state.drawing.borders[border].line;
  if (Math.hypot(box[2] - box[0], box[3] - box[1]) * view.scale > 1.5 * RING) return [];
  return ["halo", "ring"].map((name) => shape("circle", { class: name, cx, cy, r: RING / view.scale }));
}

function draw() {
  const shown = state.drawing && focus(), parts = [];
  if (shown?.border !== undefined) {
    const borders = bordersWith(shown.border), names = borders.every(isFlat) ? ["level", "level"] : ["front", "back"];
    parts.push(...ranked(borders).map((region, place) => tint(region, names[place])), ...borders.map(outline));
    parts.push(...ring(state.drawing.longest(borders)));
  } else if (shown) parts.push(tint(shown.region, "front"));
  $("highlight").replaceChildren(...parts);
}

function how(border) {
  const { status, basis, probability, occlusion, disputed } = state.image, sure = `${percent(probability[border])} sure`;
  const words = {
    predicted: sure + (occlusion[border] === null ? "" : `; ${percent(occlusion[border])} that it is an occlusion`),
    unseen: `accepted unseen; the model was ${sure}`,
    copied: "labelled in truth/ or owners.csv",
    "no-occlusion": "marked",
  };
  const dispute = status[border] === "predicted" ? "; its labellings disagree" : "; truth/ or owners.csv says otherwise";
  return (words[basis[border]] ?? words[status[border]] ?? status[border]) + (disputed.includes(border) ? dispute : "");
}

function howPair(borders) {
  const { regions } = state.drawing.borders[borders[0]];
  const pair = state.layers?.pairs.find((each) => String(each.regions) === String(regions));
  const sure = pair && state.layers.revision === state.image.revision;
  return `${counted(borders.length, "border")}; ${sure ? `${percent(pair.probability)} sure` : how(state.drawing.longest(borders))}`;
}

function claim(border) {
  const borders = bordersWith(border), owned = borders.filter((each) => !isFlat(each));
  const name = (region, kind) => element("b", { className: kind, textContent: title(region) });
  const [front, back] = ranked(owned.length ? owned : borders), note = ` (${state.byPair ? howPair(borders) : how(border)})`;
  if (!owned.length) return ["No occlusion between ", name(front, "level"), " and ", name(back, "level"), note];
  const isMixed = new Set(owned.map((each) => state.image.side[each])).size > 1;
  return [name(front, "front"), ` is ${isMixed ? "mostly " : ""}in front of `, name(back, "back"), note];
}

function say() {
  const shown = state.drawing && (focus() ?? state.hover);
  $("claim").replaceChildren(...(!shown ? [] : shown.border === undefined ? [title(shown.region)] : claim(shown.border)));
}

// The pointer crosses regions all the time, and that changes no tint.
let drawnFor;
function drawIfChanged() {
  const now = focus()?.border ?? `region ${focus()?.region}`;
  if (now !== drawnFor) draw();
  drawnFor = now;
}

watch(["image", "drawing", "byPair", "followed"], draw);
watch(["hover", "selected"], drawIfChanged);
watch(["image", "hover", "selected", "byPair", "layers"], say);
view.onZoom(draw);
