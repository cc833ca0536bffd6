// Starts the page, and follows links to images.

import { ask } from "./requests.js";
import "./controls.js";
import { $ } from "./dom.js";
import { folder, follow, keepFollowing, linked, sort, visit } from "./folder.js";
import "./highlight.js";
import { open } from "./images.js";
import { shownKeys, showCurrent, tally } from "./list.js";
import "./notes.js";
import { hint, settle, warn } from "./notices.js";
import { act } from "./queue.js";
import { state, update } from "./state.js";

async function start() {
  try {
    update({ about: await ask("about") });
    // With no image to return to, it is worth a moment to know which is the least certain.
    await follow(location.hash || state.about.last ? {} : { wait: "" });
  } catch (error) {
    return warn("server", error.message, { "Try again": () => act(start) });
  }
  settle("server");
  keepFollowing();
  $("folder").textContent = state.about.folder;
  const last = folder.rows.values().find((row) => row.name === state.about.last), key = linked() ?? last?.key ?? folder.order[0];
  visit(key);
  sort();
  await open(key);
  if (tally().done === folder.rows.size) hint("Every image is done. You can still correct any of them.");
}

addEventListener("hashchange", () => {
  const key = linked();
  if (key !== null && folder.rows.size) act(() => open(key));
});
$("sorting").addEventListener("change", () => {
  folder.sorting = $("sorting").value;
  sort();
  showCurrent();
});
$("search").addEventListener("keydown", (event) => {
  const [key] = shownKeys();
  if (event.key !== "Enter" || key === undefined) return;
  $("search").blur();
  act(() => open(key));
});
$("below").addEventListener("keydown", (event) => event.key === "Enter" && $("below").blur());
act(start);
