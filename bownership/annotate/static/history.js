// Undo and redo. The server keeps the files as they were, and this tab keeps their order.

import { nameOf } from "./folder.js";
import { open, save } from "./images.js";
import { hint } from "./notices.js";
import { state, update } from "./state.js";
import { view } from "./view.js";

const MOST_STEPS = 2000, STORED = `history ${location.search}`;
const stacks = JSON.parse(sessionStorage.getItem(STORED)) ?? { undo: [], redo: [] };
addEventListener("pagehide", () => sessionStorage.setItem(STORED, JSON.stringify(stacks)));

const announce = () => update({ historyChanges: (state.historyChanges ?? 0) + 1 });

export async function change(action, options) {
  const { key, image } = state, done = await save(action, options);
  if (state.image.revision !== image.revision) {
    stacks.undo = [...stacks.undo.slice(-MOST_STEPS), { key, to: image.revision, from: state.image.revision }];
    stacks.redo = stacks.redo.filter((step) => step.key !== key);
    announce();
  }
  return done;
}

// The last change led on to another image, so undo there leads back.
export function ledTo(key) {
  const step = stacks.undo.at(-1);
  if (step?.key === state.key && step.from === state.image.revision) step.ledTo = key;
}

function next(stack) {
  const fits = (step) => (step.key === state.key ? step.from === state.image?.revision : step.ledTo === state.key);
  return stacks[stack].findLast(fits);
}

export const canTravel = (stack) => Boolean(next(stack));

export async function travel(stack) {
  const step = next(stack);
  if (!step) return hint(`There is nothing to ${stack} here.`);
  update({ bare: false });
  if (step.key !== state.key) await open(step.key);
  if (state.image.revision !== step.from) return hint(`${nameOf(step.key)} has been changed elsewhere since.`);
  const { changed } = await save({ type: "travel", to: step.to }, { isSlow: true });
  stacks[stack] = stacks[stack].filter((each) => each !== step);
  stacks[stack === "undo" ? "redo" : "undo"].push({ key: step.key, to: step.from, from: state.image.revision });
  if (changed.length) view.reveal(state.drawing.bordersBox(changed));
  else view.fit();
  if (changed.length === 1) update({ selected: { border: changed[0] }, hover: null });
  hint(stack === "undo" ? "Undone" : "Redone");
  announce();
}
