// Goes to the next border, the next doubtful pair in the folder, or the next image.

import { $, counted, setText } from "./dom.js";
import { around, folder, isOpen, sort } from "./folder.js";
import { change, ledTo } from "./history.js";
import { open, prepare } from "./images.js";
import { currentLayers } from "./layers.js";
import { shownKeys, showCurrent, tally } from "./list.js";
import { hint } from "./notices.js";
import { bordersWith, state, update, watch } from "./state.js";
import { view } from "./view.js";

const LONG = 40; // screen pixels. A shorter border counts for less, so that specks do not come first

// A tour's order is fixed when it starts, so that a mark changes neither it nor the place in it.
let tour = null;

function select(border) {
  update({ selected: { border, shownAt: performance.now() }, hover: null, bare: false });
  view.frame(state.drawing.bordersBox(bordersWith(border)));
}

function bordersByDoubt() {
  const { image, drawing } = state;
  const weight = (b) => Math.min(1, drawing.borders[b].line.length * view.fitted / LONG);
  const isChecked = (b) => image.status[b] !== "predicted" && image.basis[b] !== "unseen";
  const doubt = (b) => (isChecked(b) ? weight(b) - 2 : (1 - image.probability[b]) * weight(b));
  return [...image.status.keys()].sort((a, b) => doubt(b) - doubt(a));
}

const threshold = () => Math.min(Math.max(Number($("below").value) || 0, 50), 99) / 100;
const doubtful = (probabilities) => probabilities.filter((probability) => probability < threshold()).length;

async function doubtfulPairs() {
  const pairs = (await currentLayers()).pairs.filter((pair) => pair.probability < threshold());
  return pairs.map((pair) => state.drawing.longest(state.drawing.between(pair.regions)));
}

async function currentTour(by) {
  const mode = state.byPair && threshold();
  if (tour?.drawing !== state.drawing || tour.mode !== mode) {
    const stops = state.byPair ? await doubtfulPairs() : bordersByDoubt();
    tour = { drawing: state.drawing, mode, stops, place: by > 0 ? -1 : stops.length };
  }
  return tour;
}

function goTo(place) {
  tour.place = place;
  select(tour.stops[place]);
  hint(`${state.byPair ? "Pair" : "Border"} ${place + 1} of ${tour.stops.length}${state.byPair ? " in this image" : ""}`);
}

export async function stepBorder(by) {
  if (!state.image && !state.byPair) return;
  const { stops, place } = state.image ? await currentTour(by) : { stops: [] };
  if (!state.byPair) return stops.length ? goTo((place + by + stops.length) % stops.length) : undefined;
  if (stops[place + by] !== undefined) return goTo(place + by);
  // This image comes last, for the pairs that were passed over.
  for (const key of [...around(state.key, by, shownKeys()), state.key]) {
    if (!doubtful(folder.rows.get(key)?.pairs ?? [])) continue;
    if (key !== state.key) {
      if (state.image) ledTo(key);
      await open(key);
    }
    tour = null;
    const { stops } = await currentTour(by);
    if (stops.length) return goTo(by > 0 ? 0 : stops.length - 1);
  }
  const waiting = folder.surveyed ? "" : " so far; the folder is still being looked through";
  update({ selected: null });
  hint(`No unchecked pair is below ${Math.round(100 * threshold())}%${waiting}.`);
}

// The list is sorted only here, so that it never moves while someone is using it.
function sorted() {
  sort();
  showCurrent();
  return shownKeys();
}

export async function stepImage(by) {
  const [key, after] = around(state.key, by, sorted());
  if (key === undefined) return hint("There is no other image.");
  await open(key);
  prepare(after);
}

export async function accept() {
  await change({ type: "accept" });
  const [key, after] = around(state.key, 1, sorted()).filter(isOpen);
  if (key === undefined) return hint(whatIsLeft());
  ledTo(key);
  await open(key);
  prepare(after);
}

function whatIsLeft() {
  const { done, faulty } = tally(), others = folder.rows.size - done - faulty;
  if (others) return `Those that the search shows are done, and ${others} more are not.`;
  return faulty ? `The rest are done, but ${counted(faulty, "image")} cannot be read.` : "Every image is done.";
}

function drawCount() {
  const counts = shownKeys().map((key) => doubtful(folder.rows.get(key).pairs));
  const pairs = counts.reduce((sum, count) => sum + count, 0);
  setText($("doubtful"), `${counted(pairs, "pair")} in ${counted(counts.filter(Boolean).length, "image")}`);
}

watch(["folderChanges"], drawCount);
for (const id of ["below", "search"]) $(id).addEventListener("input", drawCount);
