// Draws the photo, and each border as its status says.

import { $, setAttributes, shape } from "./dom.js";
import { state, watch } from "./state.js";
import { view } from "./view.js";

const UNSURE_BELOW = 0.8;
const TOOTH = 9, SMALLEST_TOOTH = 4, TOOTH_SPACING = 26; // screen pixels
let drawn = [];

export function look(border) {
  const { status, basis, probability } = state.image;
  if (status[border] === "no-occlusion") return "flat";
  if (basis[border] === "copied") return "given";
  if (basis[border] === "unseen") return "unseen";
  if (status[border] !== "predicted") return status[border];
  if (state.followed.has(border)) return "followed";
  return probability[border] < UNSURE_BELOW ? "unsure" : "sure";
}

export function teethOf(border, isChosen = false) {
  if (state.image.status[border] === "no-occlusion") return "";
  const { line } = state.drawing.borders[border];
  // In a crowd of short borders, full teeth would hide the photo.
  const size = isChosen ? 1.4 * TOOTH : Math.min(TOOTH, SMALLEST_TOOTH + line.length * view.scale / 12);
  return line.teeth(state.image.side[border], size / view.scale, TOOTH_SPACING / view.scale);
}

function build() {
  drawn = (state.drawing?.borders ?? []).map(({ line }) => {
    const teeth = shape("path", { class: "teeth" });
    const strokes = ["halo", "line"].map((name) => shape("path", { class: name, d: line.path }));
    return { teeth, group: shape("g", {}, ...strokes, teeth) };
  });
  const groups = document.createDocumentFragment();
  drawn.forEach(({ group }) => groups.append(group));
  $("borders").replaceChildren(groups);
}

// Only what has changed is touched, so that the browser paints little again.
function paint() {
  drawn.forEach((each, border) => {
    const now = look(border), side = now === "flat" ? "" : state.image.side[border];
    if (each.look !== now) each.group.setAttribute("class", now);
    if (each.side !== side || each.scale !== view.scale) {
      each.teeth.setAttribute("d", teethOf(border));
      each.group.dataset.side = side;
    }
    Object.assign(each, { look: now, side, scale: view.scale });
  });
}

function showPhoto() {
  const { image } = state;
  if (image) setAttributes($("photo"), { href: image.photo, width: image.size[0], height: image.size[1] });
  else $("photo").removeAttribute("href");
  $("view").classList.toggle("empty", !image);
}

watch(["drawing"], build);
watch(["image"], showPhoto);
watch(["drawing", "image", "followed"], paint);
watch(["bare"], () => $("view").classList.toggle("bare", state.bare));
view.onZoom(paint);
