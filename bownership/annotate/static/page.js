// The page's state and keys. It shows a change only after the server has saved it.

import { View } from "./view.js";

const UNSURE_BELOW = 0.8, SURVEY_POLL_MS = 1500;
const $ = (id) => document.getElementById(id);

let folder, index = null, image = null, selected = null, changed = new Set();
let order = []; // of the images: those visited, as they were, then the least certain first
const visited = new Set(), histories = new Map();
let queue = Promise.resolve(), waiting = 0;

const view = new View($("view"), {
  onHover: (border) => { if (border !== null && border !== selected) select(border); },
  onClick: (border) => { if (border !== null) { select(border); onSelected(flip)(); } },
});

// Actions run one at a time, so that fast keys neither race nor get lost.
function act(action) {
  waiting++;
  queue = queue.then(action).catch(showFailure).finally(() => {
    document.body.dataset.busy = --waiting > 0;
  });
  document.body.dataset.busy = true;
}

// Not a cookie, which the browser would also send to other users' servers on this computer.
function address(path, extra = {}) {
  const token = new URLSearchParams(location.search).get("token") ?? "";
  return `api/${path}?${new URLSearchParams({ token, listing: folder?.digest ?? "", ...extra })}`;
}

async function ask(path, body, extra) {
  const options = body && { method: "PUT", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(address(path, extra), options).catch(() => {
    throw new Error("The server does not answer. Start it again; everything shown as saved is safe.");
  });
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function showNotice(text, remedy, action) {
  $("notice").hidden = !text;
  $("problem").textContent = text;
  $("remedy").textContent = remedy;
  $("remedy").onclick = () => act(action);
}

function showFailure(error) {
  $("saved").textContent = image ? "Not saved" : "";
  showNotice(error.message, "Load it again", reload);
}

// After a restart, the same place in the list may be another image.
async function reload() {
  if (!folder) return start();
  if ((await ask("folder")).digest === folder.digest) return open(index);
  location.reload();
}

async function open(wanted) {
  [index, image, selected, changed] = [wanted, null, null, new Set()];
  visited.add(index);
  document.title = $("name").textContent = folder.names[index];
  $("saved").textContent = $("effect").textContent = "";
  drawList();
  try {
    image = await ask(`images/${index}`);
  } finally {
    view.show(image ? address(`images/${index}/photo`) : "", image?.size ?? [1, 1], image?.borders ?? []);
    if (histories.get(index)?.revision !== image?.revision || !image) {
      histories.set(index, { undo: [], redo: [], revision: image?.revision });
    }
    selected = bordersByDoubt()[0] ?? null;
    drawNotes();
    draw();
  }
  showNotice(image.problem, "Keep it aside, and start again", async () => {
    await ask(`images/${index}/set-aside`, { revision: image.revision });
    folder.progress[index] = "new";
    await open(index);
  });
}

function marks() {
  return { status: [...image.status], side: [...image.side], scene: image.scene };
}

async function save(wanted) {
  $("saved").textContent = "Saving…";
  const answer = await ask(`images/${index}`, { ...wanted, revision: image.revision });
  const followed = (border) => answer.status[border] === "predicted" && image.status[border] === "predicted";
  changed = new Set([...answer.side.keys()].filter((b) => followed(b) && answer.side[b] !== image.side[b]));
  Object.assign(image, answer);
  histories.get(index).revision = answer.revision;
  folder.progress[index] = answer.progress;
  $("saved").textContent = "Saved";
  $("effect").textContent = changed.size ? `${changed.size} other border${changed.size > 1 ? "s" : ""} followed` : "";
  showNotice(null);
  drawProgress();
  draw();
}

async function edit(change) {
  if (!image || image.problem) return false;
  const before = marks(), wanted = marks(), history = histories.get(index);
  change(wanted);
  await save(wanted);
  history.undo.push(before);
  history.redo = [];
  draw();
  return true;
}

async function travel(from, to) {
  const history = histories.get(index);
  if (!image || !history[from].length) return;
  const before = marks();
  await save(history[from].at(-1));
  history[from].pop();
  history[to].push(before);
  draw();
}

function flip(wanted, border) {
  if (wanted.status[border] !== "no-occlusion") wanted.side[border] = 1 - wanted.side[border];
  wanted.status[border] = "corrected";
}

function toggleFlat(wanted, border) {
  wanted.status[border] = wanted.status[border] === "no-occlusion" ? "predicted" : "no-occlusion";
}

function confirm(wanted, border) {
  if (wanted.status[border] === "predicted") wanted.status[border] = "accepted";
}

function onSelected(change) {
  return () => {
    const [border, shown] = [selected, image];
    if (border !== null) act(() => image === shown && edit((wanted) => change(wanted, border)));
  };
}

async function accept() {
  if (!await edit((wanted) => wanted.status.forEach((_, border) => confirm(wanted, border)))) return;
  const place = order.indexOf(index);
  const next = [...order.slice(place), ...order.slice(0, place)].find(isOpen);
  if (next === undefined) $("effect").textContent = "Every image is done";
  else await open(next);
}

function isOpen(which) {
  return !["done", "faulty"].includes(folder.progress[which]);
}

function step(by) {
  return open(order[(order.indexOf(index) + by + order.length) % order.length]);
}

function bordersByDoubt() {
  if (!image) return [];
  // Length counts a little, so that specks do not come before outlines.
  const doubt = (b) => (1 - image.probability[b]) * Math.min(1, view.borders[b].length * view.fitted / 40);
  return [...image.status.keys()].filter((b) => image.status[b] === "predicted").sort((a, b) => doubt(b) - doubt(a));
}

function stepBorder(by) {
  const borders = bordersByDoubt(), place = borders.indexOf(selected);
  if (!borders.length) return;
  select(borders[place < 0 ? 0 : (place + by + borders.length) % borders.length]);
  view.reveal(selected);
}

function select(border) {
  selected = border;
  draw();
}

function look(border) {
  if (image.status[border] === "no-occlusion") return "flat";
  if (image.status[border] !== "predicted") return "confirmed";
  if (changed.has(border)) return "changed";
  return image.probability[border] < UNSURE_BELOW ? "unsure" : "sure";
}

function claim(border) {
  const { names, occlusion } = image.borders[border], side = image.side[border], status = image.status[border];
  if (status === "no-occlusion") return `No occlusion between ${names[0]} and ${names[1]}`;
  const percent = (share) => `${Math.round(100 * share)}%`;
  const chance = occlusion === null ? "" : `; ${percent(occlusion)} that it is an occlusion`;
  const how = status === "predicted" ? `${percent(image.probability[border])} sure${chance}` : status;
  return `${names[side]} is in front of ${names[1 - side]} (${how})`;
}

function draw() {
  image?.status.forEach((status, border) => {
    const side = status === "no-occlusion" ? null : image.side[border];
    view.paint(border, side, look(border) + (border === selected ? " selected" : ""));
  });
  $("claim").textContent = image && selected !== null ? claim(selected) : "";
  for (const scene of ["indoor", "outdoor"]) $(scene).ariaPressed = (image?.scene ?? image?.listed_scene) === scene;
  for (const stack of ["undo", "redo"]) $(stack).disabled = !histories.get(index)?.[stack].length;
  $("accept").disabled = !image || Boolean(image.problem);
}

function drawNotes() {
  const item = (note) => Object.assign(document.createElement("li"), { textContent: note });
  $("notes").replaceChildren(...(image?.notes ?? []).map(item));
  $("reading").textContent = image?.reading ?? "";
  $("unused").hidden = !image?.notes.length;
}

function sortImages() {
  const seen = order.filter((which) => visited.has(which));
  const rest = [...folder.names.keys()].filter((which) => !seen.includes(which));
  const rank = (which) => (visited.has(which) ? 2 : isOpen(which) ? folder.doubt[which] ?? -1 : -2);
  order = [...seen, ...rest.sort((a, b) => rank(b) - rank(a))];
}

function drawList() {
  const rows = document.createDocumentFragment();
  for (const which of order) {
    const button = rows.appendChild(document.createElement("li")).appendChild(document.createElement("button"));
    button.textContent = button.title = folder.names[which];
    button.className = folder.progress[which];
    button.ariaCurrent = which === index;
    button.onclick = () => act(() => open(which));
  }
  $("images").replaceChildren(rows);
  drawProgress()?.scrollIntoView({ block: "nearest" });
}

function drawProgress() {
  const done = folder.progress.filter((progress) => progress === "done").length;
  Object.assign($("bar"), { max: order.length, value: done });
  $("count").textContent = `${done} of ${order.length} done`;
  const current = $("images").querySelector("[aria-current=true]");
  if (current) current.className = folder.progress[index];
  return current;
}

async function followSurvey() {
  const latest = await ask("folder");
  if (latest.digest !== folder.digest) return;
  folder = latest;
  sortImages();
  drawList();
  if (!folder.surveyed) setTimeout(() => act(followSurvey), SURVEY_POLL_MS);
}

async function start() {
  folder = await ask("folder", undefined, { wait: "" });
  $("folder").textContent = folder.folder;
  if (folder.last !== null) visited.add(folder.last);
  sortImages();
  if (!folder.surveyed) act(followSurvey);
  await open(order[0]);
}

const queued = (action) => () => act(action);
const setScene = (scene) => queued(() => edit((wanted) => { wanted.scene = scene; }));
const buttons = {
  previous: queued(() => step(-1)),
  next: queued(() => step(1)),
  accept: queued(accept),
  undo: queued(() => travel("undo", "redo")),
  redo: queued(() => travel("redo", "undo")),
  indoor: setScene("indoor"),
  outdoor: setScene("outdoor"),
};
const keys = {
  f: onSelected(flip), x: onSelected(toggleFlat), c: onSelected(confirm),
  j: queued(() => stepBorder(1)), k: queued(() => stepBorder(-1)),
  enter: buttons.accept, a: buttons.accept,
  n: buttons.next, arrowright: buttons.next, p: buttons.previous, arrowleft: buttons.previous,
  z: buttons.undo, y: buttons.redo, i: buttons.indoor, o: buttons.outdoor,
  h: () => $("view").classList.toggle("bare"),
  "+": () => view.zoom(1.4), "=": () => view.zoom(1.4), "-": () => view.zoom(1 / 1.4), 0: () => view.fit(),
};

for (const [id, action] of Object.entries(buttons)) $(id).onclick = action;
// A clicked button must not keep the focus, or Enter would press it again.
addEventListener("click", (event) => event.detail && document.activeElement.blur());
addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase() === "z" && event.shiftKey ? "y" : event.key.toLowerCase();
  const isBrowsers = event.altKey || ((event.ctrlKey || event.metaKey) && !"zy".includes(key));
  if (isBrowsers || !keys[key] || (key === "enter" && event.target.closest("button"))) return;
  event.preventDefault();
  // A held key must not accept images that nobody has looked at.
  if (!(event.repeat && keys[key] === buttons.accept)) keys[key]();
});
addEventListener("beforeunload", (event) => waiting && $("saved").textContent === "Saving…" && event.preventDefault());
act(start);
