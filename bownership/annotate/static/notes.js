// What there is to know about the image, beside its borders.

import { $, element, setText } from "./dom.js";
import { state, watch } from "./state.js";

const OUTDATED = "The mask has changed since these labels were saved. Check them, and accept the image again.";
const NO_BORDER = "The mask has only one region, so there is no border. Draw, brush or select an object, or accept the image as it is.";

function draw() {
  const { image } = state;
  const notes = image ? [image.outdated && OUTDATED, !image.borders.length && NO_BORDER, ...image.notes].filter(Boolean) : [];
  if ($("notes").textContent !== notes.join("")) $("notes").replaceChildren(...notes.map((textContent) => element("li", { textContent })));
  $("noted").hidden = !notes.length;
  setText($("reading"), image?.reading ?? "");
}

watch(["image"], draw);
