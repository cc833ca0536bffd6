// Gives each command its button and its keys.

import { COMMANDS } from "./commands.js";
import { $, element, setText } from "./dom.js";
import { isDoublePress } from "./owners.js";
import { state, watch } from "./state.js";
import { tool } from "./tools.js";

const KEY_SIGNS = { " ": "Space", Escape: "Esc", Backspace: "⌫", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Shift: "⇧" };
const all = Object.values(COMMANDS).flat();

const spelt = (key) => key.split(/\+(?=.)/).map((part) => KEY_SIGNS[part] ?? part).join("");

function button(command) {
  const { label, sign, keys = [], about, isPrimary } = command, shown = keys.slice(0, 1).map(spelt);
  const key = sign ? [] : shown.map((textContent) => element("kbd", { textContent }));
  const title = [about ?? label, ...shown.map((each) => `(${each})`)].join(" ");
  command.button = element("button", { title, ariaLabel: label, className: isPrimary ? "primary" : "" }, sign ?? label, ...key);
  command.button.onclick = () => {
    command.run();
    draw();
  };
  return command.button;
}

function draw() {
  for (const { button, isEnabled, isOn } of all) {
    const [disabled, pressed] = [!(isEnabled?.() ?? true), isOn ? String(isOn()) : null];
    if (button.disabled !== disabled) button.disabled = disabled;
    if (button.ariaPressed !== pressed) button.ariaPressed = pressed;
  }
  for (const each of document.querySelectorAll("[data-tools]")) each.hidden = !each.dataset.tools.split(" ").includes(state.tool);
  if ($("view").dataset.tool !== state.tool) $("view").dataset.tool = state.tool;
  setText($("help"), tool().help);
}

// Shift is not named for a sign such as +, since keyboards differ in which signs need it.
function nameOf({ key, shiftKey, ctrlKey, metaKey }) {
  const isLetter = /^\p{L}$/u.test(key), shifted = shiftKey && (isLetter || key.length > 1);
  return [(ctrlKey || metaKey) && "Control", shifted && "Shift", isLetter ? key.toUpperCase() : key].filter(Boolean).join("+");
}

function press(event) {
  const { target } = event, name = nameOf(event);
  if (target.matches("input:not([type=range]), select")) {
    if (name === "Enter") isDoublePress();
    return name === "Escape" && target.blur();
  }
  if (event.altKey || (["Enter", " "].includes(name) && target.matches("button, a, summary"))) return;
  const command = all.find(({ keys, takesKey }) => keys?.includes(name) && (takesKey?.() ?? true));
  if (!command) return;
  event.preventDefault();
  // A held key must not change what nobody has looked at. A tool that is off has no key.
  const isOff = command.isOn && state.image && command.button.disabled;
  if ((command.repeats || !event.repeat) && !isOff) command.run();
  draw();
}

for (const [id, commands] of Object.entries(COMMANDS)) $(id).append(...commands.map(button));
addEventListener("keydown", press);
// A clicked control must not keep the focus, or Enter would press it again.
addEventListener("click", (event) => event.detail && event.target.closest("button, a, summary")?.blur());
addEventListener("change", (event) => event.target.matches("select, [type=range]") && event.target.blur());
$("view").addEventListener("pointerdown", () => document.activeElement.blur());
$("view").addEventListener("pointerup", draw);
watch(["about", "image", "hover", "selected", "byPair", "tool", "removing", "bare", "shaded", "isSelecting", "historyChanges"], draw);
draw();
