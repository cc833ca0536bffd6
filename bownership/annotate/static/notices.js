// Messages: a warning that stays until it is dealt with, and a hint that the next action clears.

import { $, element, setText } from "./dom.js";

const warnings = new Map();

// One for each `topic`. `remedies` has an action for each button's label.
export function warn(topic, text, remedies = {}) {
  if (warnings.get(topic)?.firstChild.textContent === text) return;
  const button = ([label, action]) => element("button", { textContent: label, onclick: action });
  const buttons = Object.entries({ ...remedies, Close: () => settle(topic) }).map(button);
  settle(topic);
  warnings.set(topic, element("div", { className: "warning" }, element("span", { textContent: text }), ...buttons));
  $("warnings").append(warnings.get(topic));
}

export function settle(topic) {
  warnings.get(topic)?.remove();
  warnings.delete(topic);
}

export const hint = (text) => setText($("hint"), text);
export const showSaved = (text) => setText($("saved"), text);
