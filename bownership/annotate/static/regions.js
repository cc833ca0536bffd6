// Changes to the regions, and the region that drawing adds to.

import { $, element } from "./dom.js";
import { change } from "./history.js";
import { hint } from "./notices.js";
import { isInSight, onChosen } from "./owners.js";
import { act } from "./queue.js";
import { state, title, update, watch } from "./state.js";

const numberOf = (id) => state.image.regions.findIndex((region) => region.id === id);

// By id, since an edit gives the regions new numbers. "" is a new region.
export const target = {
  get id() {
    return $("target").value;
  },
  set id(id) {
    $("target").value = id;
  },
  get region() {
    return numberOf(this.id) < 0 ? null : numberOf(this.id);
  },
};

// Returns the id of the region that it made or changed, which is then selected.
export async function edit(action) {
  const { chosen } = await change(action, { isSlow: true }), region = numberOf(chosen);
  if (region >= 0) update({ selected: { region } });
  return chosen;
}

// For what was drawn on this image. `run` gets its turn after any earlier edit.
export function onThisImage(run) {
  const { key } = state;
  if (isInSight()) act(() => state.key === key && state.image && run());
}

export function merge(ids) {
  onThisImage(async () => {
    const regions = [...new Set(ids.map(numberOf))].filter((region) => region >= 0), names = regions.map(title);
    if (regions.length < 2) return;
    await edit({ type: "merge", regions });
    hint(`Merged ${names.join(" and ")}`);
  });
}

export function mergeAcross() {
  onChosen("border", async (border) => {
    const { regions } = state.drawing.borders[border], names = regions.map(title);
    await edit({ type: "merge", regions });
    hint(`Merged ${names.join(" and ")}`);
  });
}

export function askName() {
  onChosen("region", (region) => {
    const { id, name } = state.image.regions[region];
    Object.assign($("naming"), { hidden: false, onsubmit: (event) => rename(event, id) });
    Object.assign($("region-name"), { value: name }).select();
    $("region-name").focus();
  });
}

function rename(event, id) {
  const name = $("region-name").value;
  event.preventDefault();
  $("naming").hidden = true;
  document.activeElement.blur();
  onThisImage(() => numberOf(id) >= 0 && edit({ type: "rename", region: numberOf(id), name }));
}

let listedFor;
function listTargets() {
  if (!state.drawing) return;
  const kept = listedFor === state.key ? target.id : "", { regions } = state.image;
  const options = [{ id: "", title: "a new region" }, ...regions].map(({ id, title }) => new Option(title, id));
  $("target").replaceChildren(...options);
  [target.id, listedFor] = [numberOf(kept) < 0 ? "" : kept, state.key];
  const names = new Set([...$("names").options].map((option) => option.value));
  const unheard = new Set(regions.map((region) => region.name)).difference(names);
  $("names").append(...[...unheard].filter(Boolean).map((value) => element("option", { value })));
}

watch(["drawing"], listTargets);
watch(["key"], () => ($("naming").hidden = true));
$("region-name").addEventListener("keydown", (event) => event.key === "Escape" && ($("naming").hidden = true));
