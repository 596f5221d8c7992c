// Sorts key presses into buttons, typed text and hotkeys.

import { element } from "./dom.js";
import { BUTTONS } from "./machine.js";
import { isTouchDevice, keyCodes } from "./typing.js";

/** @import { Player } from "./player.js" */

/** @type {Record<string, number>} A key's code names its place, whatever letter it bears. */
const KEYS = {
  ArrowUp: BUTTONS.up, ArrowDown: BUTTONS.down, ArrowLeft: BUTTONS.left, ArrowRight: BUTTONS.right,
  KeyZ: BUTTONS.a, Space: BUTTONS.a, KeyX: BUTTONS.b, KeyA: BUTTONS.x, KeyS: BUTTONS.y,
  KeyQ: BUTTONS.l, KeyW: BUTTONS.r, Enter: BUTTONS.start, ShiftRight: BUTTONS.select,
};

/** @type {Record<string, string>} */
const EDITING = { Enter: "\n", Backspace: "\b" };

/** @type {Record<string, number>} How far each key scrolls a dialog, in heights of it. */
const SCROLLS = {
  ArrowLeft: 0, ArrowRight: 0, ArrowUp: -0.1, ArrowDown: 0.1,
  PageUp: -0.9, PageDown: 0.9, " ": 0.9, Home: -100, End: 100,
};

const KEPT_BY_INPUT_METHOD = 229;

/** Only a key's event tells these, so they are kept for text that comes in another way. */
const modifiers = { capsLock: false, shift: false };

/**
 * @param {Player} player
 * @param {Record<string, () => void>} hotkeys
 */
export function watchKeyboard(player, hotkeys) {
  addEventListener("keydown", (event) => {
    modifiers.capsLock = event.getModifierState("CapsLock");
    modifiers.shift = event.shiftKey;
    if (isForBrowser(event) || isForPhoneKeyboard(player, event)) return;
    if (event.code in hotkeys) {
      if (!event.repeat) hotkeys[event.code]();
      event.preventDefault();
    } else if (!player.isHelpOpen && giveToGame(player, event)) {
      if (event.target instanceof Element && !event.target.closest("dialog")) {
        event.target.closest("button")?.blur();
      }
      event.preventDefault();
    } else if (event.key in SCROLLS) {
      // Left to the browser, scrolling would pass on to a page that frames this one.
      const open = document.querySelector("dialog[open]");
      open?.scrollBy(0, SCROLLS[event.key] * open.clientHeight);
      event.preventDefault();
    }
  });
  addEventListener("keyup", (event) => {
    player.latch.hold(event.code, 0);
    // macOS reports no release of a key while Command is down.
    if (event.key === "Meta") player.latch.releaseAll();
  });
  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    player.typing.type(text.replaceAll("\r\n", "\n"), modifiers.capsLock ? "kept" : "upper");
    event.preventDefault();
  });
  watchTextField(player);

  function followGame() {
    player.typing.followGame();
    requestAnimationFrame(followGame);
  }
  followGame();
}

/**
 * Whether this is a shortcut, goes to an input method, or works a button that has the focus.
 * @param {KeyboardEvent} event
 */
function isForBrowser(event) {
  if (event.isComposing || event.keyCode === KEPT_BY_INPUT_METHOD) return true;
  if (event.getModifierState("AltGraph")) return false;
  if (event.ctrlKey || event.metaKey || event.altKey) return true;
  return event.target instanceof HTMLButtonElement && ["Enter", "Space"].includes(event.code);
}

/**
 * A phone's keyboard corrects words by what is in the text field, so its keys must reach that.
 * @param {Player} player
 * @param {KeyboardEvent} event
 */
function isForPhoneKeyboard({ typing }, event) {
  const isInField = event.target === element("text");
  return isTouchDevice() && isInField && typing.isOn && characterOf(event) !== "";
}

/**
 * Types a key or holds its button. False if the key is neither text nor a button.
 * @param {Player} player
 * @param {KeyboardEvent} event
 */
function giveToGame({ latch, typing }, event) {
  const character = characterOf(event);
  if (typing.isOn && (character || event.key === "Shift")) {
    // A key that went down as a button must not repeat as text.
    const isButton = latch.holds.some((hold) => hold.source === event.code);
    if (!isButton) typing.type(character, keyCase());
    return true;
  }
  if (event.code in KEYS && !event.repeat) latch.hold(event.code, KEYS[event.code]);
  return event.code in KEYS || character !== "";
}

/**
 * What a key types, or "".
 * @param {KeyboardEvent} event
 */
function characterOf({ key }) {
  return key.length === 1 ? key : (EDITING[key] ?? "");
}

function keyCase() {
  return modifiers.capsLock && !modifiers.shift ? "lower" : "upper";
}

/**
 * A phone's keyboard or an input method names no keys and may rewrite a word, so this types the
 * field's changes.
 * @param {Player} player
 */
function watchTextField(player) {
  const field = /** @type {HTMLTextAreaElement} */ (element("text"));
  let before = "";

  function typeChanges() {
    const now = field.value;
    let same = 0;
    while (same < before.length && before[same] === now[same]) same++;
    const erased = "\b".repeat(keyCodes(before.slice(same)).length);
    player.typing.type(erased + now.slice(same), keyCase());
    before = now;
  }

  field.addEventListener("focus", () => {
    before = field.value = "\n".repeat(64); // Backspace does nothing in an empty field.
  });
  field.addEventListener("beforeinput", (event) => {
    // Undo would bring back the field's padding, and each piece of that would count as Enter.
    if (event.inputType.startsWith("history")) event.preventDefault();
  });
  field.addEventListener("input", (event) => {
    // A phone composes even plain words, which show as they grow. Kana wait until they are chosen.
    const { isComposing, data } = /** @type {InputEvent} */ (event);
    if (!isComposing || /^[ -~]*$/.test(data ?? "")) typeChanges();
  });
  field.addEventListener("compositionend", typeChanges);
}
