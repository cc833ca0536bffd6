// The tool that selects an object with SAM. Nothing is saved until the selection is kept.

import { SLOW_MS, ask } from "./requests.js";
import { shape } from "./dom.js";
import { hint } from "./notices.js";
import { edit, onThisImage, target } from "./regions.js";
import { box, dot, sketch } from "./sketch.js";
import { state, update, watch } from "./state.js";

const EMPTY = { inside: [], outside: [], box: null, guess: 0 };
let prompts = [], lines = [], shown = null, preparedFor = null, previewed = Promise.resolve();

const latest = () => prompts.at(-1) ?? EMPTY;

function draw(dragged) {
  const { inside, outside, box: corners } = latest(), frame = dragged ?? corners;
  const outline = lines.length && shape("path", { class: "selection", d: lines.map((line) => `M${line.join(" ")}Z`).join("") });
  sketch(outline, frame && box(frame), inside.map((point) => dot(point)), outside.map((point) => dot(point, "outside")));
}

function setPrompts(all) {
  prompts = all;
  if (!prompts.length) lines = [];
  update({ isSelecting: prompts.length > 0 });
  draw();
  const prompt = latest(), { key } = state;
  if (prompts.length) previewed = previewed.then(() => preview(key, prompt)).catch((error) => hint(error.message));
}

// Not in the queue of actions, which must not wait for the encoder.
async function preview(key, prompt) {
  if (prompt !== latest()) return;
  if (preparedFor !== key) hint("SAM is looking at the photo…");
  const answer = await ask("image/select", { key }, { body: prompt, limit: SLOW_MS });
  preparedFor = key;
  if (prompt !== latest()) return;
  [lines, shown] = [answer.lines, prompt];
  hint(lines.length ? "" : "Nothing is selected.");
  draw();
}

const add = (changes) => setPrompts([...prompts, { ...latest(), guess: 0, ...changes }]);

// The encoder runs while the person aims.
function prepare() {
  const { key, tool, drawing } = state;
  if (tool !== "select" || !drawing || preparedFor === key) return;
  ask("image/select", { key }, { body: EMPTY, limit: SLOW_MS }).then(() => (preparedFor = key), (error) => hint(error.message));
}

export const selecting = {
  click(point, { shift }) {
    const kind = shift !== state.removing ? "outside" : "inside";
    if (kind === "outside" && !prompts.length) return hint("Click on the object first.");
    add({ [kind]: [...latest()[kind], point] });
  },
  drag: (points) => draw([points[0], points.at(-1)]),
  release: (points) => add({ box: [points[0], points.at(-1)] }),
  cancel: () => setPrompts([]),
  back: () => setPrompts(prompts.slice(0, -1)),
  redraw: () => draw(),
  isPending: () => prompts.length > 0,

  otherGuess() {
    if (prompts.length) setPrompts([...prompts.slice(0, -1), { ...latest(), guess: latest().guess + 1 }]);
  },

  finish() {
    const prompt = latest();
    if (prompt !== shown) return hint("Wait for the outline, and then keep it.");
    setPrompts([]);
    onThisImage(() => edit({ type: "select", prompt, region: target.region }));
  },
};

watch(["tool", "drawing"], prepare);
