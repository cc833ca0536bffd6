// The order of the regions from the front: as a list, as a small map, and as shades on the photo.

import { SLOW_MS, ask } from "./requests.js";
import { $, element, setAttributes } from "./dom.js";
import { record } from "./folder.js";
import { state, title, update, watch } from "./state.js";
import { view } from "./view.js";

const WAIT_MS = 120; // after a change, so that the next click has the server to itself
const MOST_LISTED = 500;
const NEAR_TO_FAR = [[253, 231, 37], [94, 201, 98], [33, 145, 140], [59, 82, 139], [50, 10, 80]];
let timer, request;

// Those for the image as it is now.
export async function currentLayers() {
  const { key, image } = state;
  if (state.layers?.revision === image.revision) return state.layers;
  if (request?.revision !== image.revision || request.key !== key) {
    request = { key, revision: image.revision, answer: ask("image/layers", { key }, { limit: SLOW_MS }) };
  }
  const layers = await request.answer.finally(() => (request = null));
  record(key, { pairs: layers.pairs.map((pair) => pair.probability) });
  if (layers.revision !== image.revision) return { pairs: [] }; // another tab has changed it
  if (state.key === key && state.image?.revision === layers.revision) update({ layers });
  return layers;
}

function colour(place, count) {
  const spot = (NEAR_TO_FAR.length - 1) * place / Math.max(count - 1, 1), low = Math.floor(spot), high = Math.ceil(spot);
  return NEAR_TO_FAR[low].map((value, channel) => Math.round(value + (NEAR_TO_FAR[high][channel] - value) * (spot - low)));
}

function row(region, place, order) {
  const swatch = element("i");
  swatch.style.background = `rgb(${colour(place, order.length)})`;
  const hidden = state.layers.against.filter(([front]) => front === region).map(([, back]) => title(back));
  const button = element("button", { value: region }, swatch, title(region));
  if (hidden.length) button.append(element("small", { textContent: `yet it hides ${hidden.join(", ")}` }));
  return element("li", {}, button);
}

let drawnFor;
function draw() {
  const { layers, drawing } = state, order = layers?.order ?? [], now = [drawing, String(order), String(layers?.against)];
  if (drawnFor?.every((each, place) => each === now[place])) return;
  drawnFor = now;
  $("layers").replaceChildren(...order.slice(0, MOST_LISTED).map((region, place) => row(region, place, order)));
  if (order.length > MOST_LISTED) $("layers").append(element("li", { textContent: `and ${order.length - MOST_LISTED} more` }));
  const [width, height] = layers ? drawing.map.size : [3, 2], pen = Object.assign($("depth"), { width, height }).getContext("2d");
  order.forEach((region, place) => {
    pen.fillStyle = `rgb(${colour(place, order.length)})`;
    drawing.runsOf(region).forEach(([x, y, length]) => pen.fillRect(x, y, length, 1));
  });
  shade();
  mark();
}

function shade() {
  if (!state.shaded || !state.layers) return $("shades").removeAttribute("href");
  const [width, height] = state.drawing.size;
  setAttributes($("shades"), { width, height, href: $("depth").toDataURL() });
}

function mark() {
  const shown = state.hover ?? state.selected;
  const regions = shown?.border === undefined ? [shown?.region] : state.drawing.borders[shown.border].regions;
  for (const button of $("layers").querySelectorAll("button")) {
    button.classList.toggle("pointed", regions.includes(Number(button.value)));
    setAttributes(button, { "aria-pressed": Number(button.value) === state.selected?.region });
  }
}

function regionOf(event) {
  const button = event.target.closest("button");
  return button && Number(button.value);
}

$("layers").addEventListener("pointerover", (event) => {
  const region = regionOf(event);
  update({ hover: region === null ? null : { region, tinted: true } });
});
$("layers").addEventListener("pointerleave", () => update({ hover: null }));
$("layers").addEventListener("click", (event) => {
  const region = regionOf(event);
  if (region === null) return;
  update({ selected: { region } });
  view.reveal(state.drawing.regionBox(region));
});

watch(["image"], () => {
  clearTimeout(timer);
  if (state.image) timer = setTimeout(() => currentLayers().catch(() => {}), state.layers ? WAIT_MS : 0);
});
watch(["layers", "drawing"], draw);
watch(["shaded"], shade);
watch(["hover", "selected"], mark);
