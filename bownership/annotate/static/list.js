// The list of images. Only the rows in view exist, and a row is never made twice while it shows.

import { $, counted, element, setAttributes, setText } from "./dom.js";
import { folder, nameOf } from "./folder.js";
import { state, watch } from "./state.js";

const LINE = 16, PADDING = 10, LETTER = 7.3, INDENT = 52, MOST_LINES = 3, SPARE_ROWS = 10; // as in page.css
const STAGES = {
  unknown: "not looked at yet", new: "new", started: "started", done: "done",
  changed: "its mask has changed", faulty: "cannot be read",
};
const links = new Map();
let rowHeight = 1, letters = 1, found = [];

// Those that the search leaves, in order.
export const shownKeys = () => found;

function search() {
  const words = $("search").value.normalize().toLowerCase().split(/\s+/).filter(Boolean);
  const has = (key, word) => nameOf(key).normalize().toLowerCase().includes(word);
  found = words.length ? folder.order.filter((key) => words.every((word) => has(key, word))) : folder.order;
}

// Names from a camera differ at their end, so a long one takes more lines, and then loses its middle.
function measure() {
  const perLine = Math.max(8, Math.floor(($("scroller").clientWidth - INDENT) / LETTER));
  const longest = folder.rows.values().reduce((most, row) => Math.max(most, row.name.length), 1);
  const lines = Math.min(MOST_LINES, Math.ceil(longest / perLine));
  [rowHeight, letters] = [lines * LINE + PADDING, lines * perLine];
}

function shortened(name) {
  return name.length <= letters ? name : `${name.slice(0, letters / 3)}…${name.slice(-letters * 2 / 3 + 2)}`;
}

function drawRows() {
  const { scrollTop, clientHeight } = $("scroller"), first = Math.max(0, Math.floor(scrollTop / rowHeight) - SPARE_ROWS);
  const keys = found.slice(first, first + clientHeight / rowHeight + 2 * SPARE_ROWS);
  $("images").style.height = `${found.length * rowHeight}px`;
  for (const [key, link] of links) {
    if (keys.includes(key) || (link === document.activeElement && found.includes(key))) continue;
    link.remove();
    links.delete(key);
  }
  let before = null;
  keys.forEach((key, place) => {
    if (!links.has(key)) links.set(key, element("a", { href: `#${key}` }));
    const link = links.get(key), { name, stage } = folder.rows.get(key);
    // In the document's order too, for Tab. Moving the link that has the focus would lose it.
    if (link !== document.activeElement && (!link.isConnected || link.previousSibling !== before)) {
      if (before) before.after(link);
      else $("images").prepend(link);
    }
    setAttributes(link, { class: stage, title: `${name}: ${STAGES[stage]}`, "aria-current": key === state.key });
    setText(link, shortened(name));
    Object.assign(link.style, { top: `${(first + place) * rowHeight}px`, height: `${rowHeight}px` });
    before = link;
  });
}

export function tally() {
  const counts = Object.fromEntries(Object.keys(STAGES).map((stage) => [stage, 0]));
  folder.rows.forEach(({ stage }) => counts[stage]++);
  return counts;
}

function draw() {
  const { done, faulty, unknown } = tally(), total = folder.rows.size;
  Object.assign($("bar"), { max: total, value: done });
  setText($("count"), [
    `${done.toLocaleString("en")} of ${total.toLocaleString("en")} done`,
    faulty && `${faulty} cannot be read`,
    unknown && `${unknown.toLocaleString("en")} to look through`,
  ].filter(Boolean).join(", "));
  search();
  setText($("found"), $("search").value.trim() && counted(found.length, "image"));
  measure();
  drawRows();
}

export function showCurrent() {
  const scroller = $("scroller"), top = found.indexOf(state.key) * rowHeight;
  if (top >= 0) scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, top + rowHeight - scroller.clientHeight));
  drawRows();
}

watch(["folderChanges"], draw);
watch(["key"], showCurrent);
$("scroller").addEventListener("scroll", drawRows);
$("search").addEventListener("input", draw);
new ResizeObserver(draw).observe($("scroller"));
