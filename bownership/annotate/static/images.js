// Opens an image, and changes it. A change looks final only after the server has saved it.

import { QUICK_MS, SLOW_MS, address, ask } from "./requests.js";
import { $, counted } from "./dom.js";
import { Drawing } from "./drawing.js";
import { follow, nameOf, record, visit } from "./folder.js";
import { hint, settle, showSaved, warn } from "./notices.js";
import { act } from "./queue.js";
import { state, update } from "./state.js";
import { view } from "./view.js";

const NOTHING = { drawing: null, layers: null, hover: null, selected: null };
const MANY_BORDERS = 5000, SAVING_AFTER_MS = 100;
let isSaving = false;

export async function open(key) {
  const isAgain = key === state.key;
  visit(key);
  update({ ...NOTHING, key, image: null, followed: new Set() });
  document.title = $("name").textContent = nameOf(key);
  if (location.hash !== `#${key}`) history[location.hash ? "pushState" : "replaceState"](null, "", `#${key}`);
  settle("image");
  showSaved("Loading…");
  hint("");
  try {
    await show(await ask("image", { key }, { limit: SLOW_MS }), !isAgain);
    settle("server");
    showSaved("");
  } catch (error) {
    showSaved("");
    warn("image", error.kind === "silent" ? `${nameOf(key)} could not be loaded.` : error.message, { "Load it again": () => act(() => reload(key)) });
    if (error.kind === "refused") record(key, { stage: "faulty" });
    throw Object.assign(error, { isShown: true });
  }
}

async function reload(key) {
  await follow();
  await open(key);
  settle(key);
}

async function show(image, isNew) {
  const { key } = state;
  // The photo comes first, so that borders never show without it.
  image.photo = state.image?.has_photo ? state.image.photo : address("image/photo", { key, shape: image.shape });
  if (image.photo !== state.image?.photo) await Object.assign(new Image(), { src: image.photo }).decode().catch(() => {});
  if (isNew || String(image.size) !== String(view.size)) view.fit(image.size);
  image.shownAt = state.image?.shownAt ?? performance.now();
  update({ ...NOTHING, image, drawing: new Drawing(image), followed: new Set() });
  report(image);
}

function report({ stage, problem }) {
  record(state.key, { stage });
  if (!problem) settle("image");
  else warn("image", problem, { "Keep it aside, and start again": () => act(() => save({ type: "setaside" })) });
}

// A click is answered at once, in a fainter look. The borders that follow come with the save.
function turning(image, border) {
  const { status, side, basis } = image, turned = status[border] === "no-occlusion" ? side[border] : 1 - side[border];
  return { ...image, status: status.with(border, "saving"), side: side.with(border, turned), basis: basis.with(border, null) };
}

// Returns the id of any region that the change made, and the borders that look different.
export async function save(action, { isSlow = false } = {}) {
  const { key, image: before, drawing } = state;
  const limit = isSlow || before.side.length > MANY_BORDERS ? SLOW_MS : QUICK_MS;
  let answer;
  // Most saves are over before anyone could read it, and drawing it would slow them.
  const timer = setTimeout(showSaved, SAVING_AFTER_MS, "Saving…");
  isSaving = true;
  if (action.type === "flip" && !action.pair) update({ image: turning(before, action.border) });
  try {
    answer = await ask("image", { key }, { body: { revision: before.revision, action }, limit });
  } catch (error) {
    update({ image: before });
    showSaved(error.kind === "refused" ? "" : "Not saved");
    if (error.kind === "refused") throw error;
    const fate = error.kind === "silent" ? "may not have been" : "was not";
    warn(key, `Your change to ${nameOf(key)} ${fate} saved. ${error.message}`, { "Load it again": () => act(() => reload(key)) });
    throw Object.assign(error, { isShown: true });
  } finally {
    clearTimeout(timer);
    isSaving = false;
  }
  if (answer.shape) await show(answer, false);
  const image = answer.shape ? answer : { ...before, ...answer }, all = state.drawing === drawing ? [...image.side.keys()] : [];
  const turned = all.filter((b) => image.side[b] !== before.side[b]);
  const followed = new Set(turned.filter((b) => image.status[b] === "predicted" && before.status[b] === "predicted"));
  update({ image, followed });
  report(image);
  showSaved("Saved");
  hint(followed.size ? `${counted(followed.size, "other border")} followed` : "");
  const isChanged = (b) => image.status[b] !== before.status[b] || image.side[b] !== before.side[b];
  return { chosen: answer.chosen, changed: all.filter((b) => isChanged(b) && !followed.has(b)) };
}

// A segmenter or a backbone may take seconds, which can pass while this image is corrected.
export function prepare(key) {
  if (key !== undefined) ask("image/prepare", { key }, { limit: SLOW_MS }).catch(() => {});
}

addEventListener("beforeunload", (event) => isSaving && event.preventDefault());
