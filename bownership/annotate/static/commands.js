// Every action, once: its button's label, its keys, and when it can be used.

import { $ } from "./dom.js";
import { canTravel, travel } from "./history.js";
import { hint } from "./notices.js";
import { acceptShown, confirmAndStep, isDoublePress, mark, onImage, order, tag } from "./owners.js";
import { leaveToKeys } from "./pointer.js";
import { act } from "./queue.js";
import { askName, mergeAcross } from "./regions.js";
import { state, update } from "./state.js";
import { stepBorder, stepImage } from "./stepping.js";
import { TOOLS, cancel, tool } from "./tools.js";
import { view } from "./view.js";

const ZOOM = 1.5, PAN = 120; // screen pixels

const hasImage = () => Boolean(state.image) && !state.image.problem;
const hasBorders = () => hasImage() && state.image.side.length > 0;
const has = (kind) => () => hasImage() && (state.hover?.[kind] ?? state.selected?.[kind]) !== undefined;
const toggle = (name) => ({ run: () => update({ [name]: !state[name], hover: null }), isOn: () => state[name] });
const isPending = () => Boolean(tool().isPending?.());

function step(by) {
  leaveToKeys();
  act(() => stepBorder(by));
}

// The selection comes to the middle, so that it stays in view.
function zoom(factor) {
  const { drawing, selected, hover } = state, chosen = hover?.border === undefined ? selected : { border: hover.border };
  leaveToKeys();
  view.zoom(factor);
  if (!chosen) return;
  update({ selected: chosen });
  const box = chosen.border === undefined && drawing.regionBox(chosen.region);
  view.centre(box ? [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2] : drawing.borders[chosen.border].line.middle, view.scale);
}

function pan(x, y) {
  leaveToKeys();
  view.pan([-x * PAN, -y * PAN]);
}

function escape() {
  if (isPending()) return cancel();
  update({ tool: "flip", selected: null });
  if (!view.isOwnZoom) view.fit();
}

// A tint would be in the way of drawing.
function takeUp(name) {
  update({ tool: name, selected: ["flip", "choose"].includes(name) ? state.selected : null });
}

function accept() {
  if (isPending()) hint("Keep the outline, or cancel it, before you accept.");
  else acceptShown();
}

function toolCommand(name, label, key, isEnabled = hasImage) {
  return { label, keys: [key], about: TOOLS[name].help, run: () => takeUp(name), isOn: () => state.tool === name, isEnabled };
}

const scene = (name) => ({ run: () => tag(name), isOn: () => (state.image?.scene ?? state.image?.listed_scene) === name, isEnabled: hasImage });
const resize = (by) => () => ($("size").value = $("size").valueAsNumber * by + Math.sign(by - 1));

// By the id of the element that has their buttons. A key runs the first command that `takesKey`.
export const COMMANDS = {
  pending: [
    { label: "Keep", keys: ["Enter"], run: () => isDoublePress() || tool().finish(), isEnabled: isPending, takesKey: isPending, isPrimary: true },
    { label: "Take back", keys: ["Backspace", "Z"], about: "The last click", run: () => tool().back(), isEnabled: isPending, takesKey: isPending },
    { label: "Cancel", keys: ["Escape"], run: escape },
  ],
  guessing: [{ label: "Other guess", keys: ["S"], about: "A part, or the whole", run: TOOLS.select.otherGuess, isEnabled: isPending }],
  removing: [{ label: "Remove", keys: ["E"], about: "Take away, as with Shift", ...toggle("removing") }],
  sizing: [
    { label: "Smaller", keys: ["["], run: resize(0.8), repeats: true },
    { label: "Larger", keys: ["]"], run: resize(1.25), repeats: true },
  ],
  moving: [
    { label: "Previous", keys: ["P", "ArrowLeft"], about: "The image before", run: () => act(() => stepImage(-1)) },
    { label: "Next", keys: ["N", "ArrowRight"], about: "The next image", run: () => act(() => stepImage(1)) },
  ],
  finishing: [
    { label: "Undo", keys: ["Z", "Control+Z"], run: () => act(() => travel("undo")), isEnabled: () => canTravel("undo") },
    { label: "Redo", keys: ["Y", "Shift+Z", "Control+Y", "Control+Shift+Z"], run: () => act(() => travel("redo")), isEnabled: () => canTravel("redo") },
    { label: "Accept image", keys: ["Enter", "A"], about: "Accept the rest as it is, and go on", run: accept, isEnabled: hasImage, isPrimary: true },
  ],
  tools: [
    toolCommand("flip", "Flip", "1"),
    toolCommand("choose", "Choose", "2"),
    toolCommand("split", "Split", "3", hasBorders),
    toolCommand("merge", "Merge", "4", hasBorders),
    toolCommand("cut", "Cut", "5"),
    toolCommand("draw", "Draw", "6"),
    toolCommand("brush", "Brush", "7"),
    {
      ...toolCommand("select", "Select object", "8", () => hasImage() && state.about.can_select && state.image.has_photo),
      about: "With SAM. It needs the photo, and the deep extra: pip install '.[deep]'",
    },
  ],
  reviewing: [
    { label: "By pair", keys: ["G"], about: "Act on whole pairs, and step through the folder's doubtful ones", ...toggle("byPair") },
    { label: "Back", keys: ["K"], about: "The border or pair before", run: () => step(-1), repeats: true },
    { label: "Step", keys: ["J"], about: "The next border or pair, least certain first", run: () => step(1), repeats: true },
    { label: "Confirm and step", keys: [" "], run: () => { confirmAndStep(); leaveToKeys(); } },
  ],
  marking: [
    { label: "Flip it", keys: ["F"], run: () => mark("flip"), isEnabled: has("border") },
    { label: "Flip pair", keys: ["Shift+F"], run: () => mark("flip", { pair: true }), isEnabled: has("border") },
    { label: "Confirm", keys: ["C"], run: () => mark("confirm"), isEnabled: has("border") },
    { label: "No occlusion", keys: ["X"], about: "Press again to take it back", run: () => mark("flatten"), isEnabled: has("border") },
    { label: "Unmark", keys: ["U"], about: "Leave it to the model again", run: () => mark("unmark"), isEnabled: has("border") },
    { label: "Merge across", keys: ["M"], about: "Merge its two regions", run: mergeAcross, isEnabled: has("border") },
  ],
  ordering: [
    { label: "To front", keys: ["T"], about: "In front of all that it touches", run: () => order(true), isEnabled: has("region") },
    { label: "To back", keys: ["B"], about: "Behind all that it touches", run: () => order(false), isEnabled: has("region") },
    { label: "Level", keys: ["Shift+X"], about: "No occlusion all round it, as for a shadow", run: () => order(null), isEnabled: has("region") },
    { label: "Name", keys: ["R"], run: askName, isEnabled: has("region") },
  ],
  tagging: [
    { label: "Indoor", keys: ["I"], about: "Press again to clear it", ...scene("indoor") },
    { label: "Outdoor", keys: ["O"], about: "Press again to clear it", ...scene("outdoor") },
    { label: "Reopen", about: "Take back what was accepted", run: () => onImage({ type: "reopen" }), isEnabled: () => hasImage() && state.image.status.includes("accepted") },
    { label: "Clear labels", run: () => onImage({ type: "clear" }), isEnabled: () => hasImage() && state.image.status.some((each) => each !== "predicted") },
    { label: "Restore mask", about: "Drop your edits to the regions", run: () => onImage({ type: "dropedits" }, { isSlow: true }), isEnabled: () => hasImage() && state.image.edited },
  ],
  viewing: [
    { label: "Hide", keys: ["H"], about: "Hide the borders", ...toggle("bare") },
    { label: "Layers", keys: ["L"], about: "Shade the regions by their order", ...toggle("shaded") },
    { label: "Fit", keys: ["0"], run: () => view.fit() },
    { label: "Zoom in", sign: "+", keys: ["+", "="], run: () => zoom(ZOOM), repeats: true },
    { label: "Zoom out", sign: "−", keys: ["-"], run: () => zoom(1 / ZOOM), repeats: true },
    { label: "Pan left", sign: "←", keys: ["Shift+ArrowLeft"], run: () => pan(-1, 0), repeats: true },
    { label: "Pan up", sign: "↑", keys: ["Shift+ArrowUp", "ArrowUp"], run: () => pan(0, -1), repeats: true },
    { label: "Pan down", sign: "↓", keys: ["Shift+ArrowDown", "ArrowDown"], run: () => pan(0, 1), repeats: true },
    { label: "Pan right", sign: "→", keys: ["Shift+ArrowRight"], run: () => pan(1, 0), repeats: true },
  ],
};
