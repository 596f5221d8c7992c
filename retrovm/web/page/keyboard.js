// Sorts key presses into buttons, typed text and hotkeys.

import { element } from "./dom.js";
import { BUTTONS } from "./machine.js";

/** @import { Player } from "./player.js" */

/** @type {Record<string, number>} A key's code names its place, whatever letter it bears. */
const KEYS = {
  ArrowUp: BUTTONS.up, ArrowDown: BUTTONS.down, ArrowLeft: BUTTONS.left, ArrowRight: BUTTONS.right,
  KeyZ: BUTTONS.a, Space: BUTTONS.a, KeyX: BUTTONS.b, KeyA: BUTTONS.x, KeyS: BUTTONS.y,
  KeyQ: BUTTONS.l, KeyW: BUTTONS.r, Enter: BUTTONS.start, ShiftRight: BUTTONS.select,
};

/** @type {Record<string, string>} */
const EDITING = { Enter: "\n", Backspace: "\b" };

/**
 * @param {Player} player
 * @param {Record<string, () => void>} hotkeys
 */
export function watchKeyboard(player, hotkeys) {
  const { latch } = player;
  addEventListener("keydown", (event) => {
    if (isForBrowser(event)) return;
    const source = event.code;
    const character = characterOf(event);
    if (event.code in hotkeys) {
      if (!event.repeat) hotkeys[event.code]();
    } else if (player.isHelpOpen || (character && event.target === element("text"))) {
      return;
    } else if (player.typing.isOn && (character || event.key === "Shift")) {
      // A key that went down as a button must not repeat as text.
      const isButton = latch.holds.some((hold) => hold.source === source);
      if (!isButton) latch.typed.push(...keyCodes(player, character));
    } else if (event.code in KEYS) {
      if (!event.repeat) latch.hold(source, KEYS[event.code]);
    } else if (!character) {
      return;
    }
    event.preventDefault();
  });
  addEventListener("keyup", (event) => {
    latch.hold(event.code, 0);
    // macOS reports no release of a key while Command is down.
    if (event.key === "Meta") latch.releaseAll();
  });
  watchTextField(player);
}

/**
 * Whether this is a shortcut, or works one of the page's own buttons that has the focus.
 * @param {KeyboardEvent} event
 */
function isForBrowser(event) {
  if (event.getModifierState("AltGraph")) return false;
  if (event.ctrlKey || event.metaKey || event.altKey) return true;
  return event.target instanceof HTMLButtonElement && ["Enter", "Space"].includes(event.code);
}

/**
 * What a key types, or "". Letters are capitals unless Shift is held.
 * @param {KeyboardEvent} event
 */
function characterOf({ key, shiftKey }) {
  if (/^[a-z]$/i.test(key)) return shiftKey ? key.toLowerCase() : key.toUpperCase();
  return key.length === 1 ? key : (EDITING[key] ?? "");
}

/**
 * Characters that the console lacks are dropped.
 * @param {Player} player
 * @param {string} text
 */
function keyCodes(player, text) {
  return [...text].flatMap((character) => player.machine.keyCode(character) ?? []);
}

/**
 * A phone's keyboard names no keys and may rewrite a word, so this types the field's changes.
 * @param {Player} player
 */
function watchTextField(player) {
  const field = /** @type {HTMLTextAreaElement} */ (element("text"));
  /** @type {number[]} */
  let before = [];
  field.addEventListener("focus", () => {
    field.value = "\n".repeat(64); // Backspace does nothing in an empty field.
    before = keyCodes(player, field.value);
  });
  field.addEventListener("input", () => {
    const now = keyCodes(player, field.value);
    let same = 0;
    while (same < before.length && before[same] === now[same]) same++;
    const erased = keyCodes(player, "\b".repeat(before.length - same));
    player.latch.typed.push(...erased, ...now.slice(same));
    before = now;
  });
}
