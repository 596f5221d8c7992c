// Decides whether the keys type text or press buttons, and turns text into the console's keys.

import { CHARSET, element } from "./dom.js";

/** @import { Player } from "./player.js" */

const QUEUE_LENGTH = 256;

export class Typing {
  /** The player has taken the keys back from a game that wants text. */
  #prefersButtons = false;
  #player;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
  }

  get isOn() {
    return this.#player.machine.isTyping && !this.#prefersButtons;
  }

  /** What the keyboard button and its hotkey do. */
  toggle() {
    const field = element("text");
    if (!isTouchDevice()) this.#prefersButtons = this.isOn;
    else if (document.activeElement === field) field.blur();
    else field.focus();
  }

  /** The player's choice of buttons ends when the game stops asking, or shows INPUT's caret. */
  followGame() {
    const { machine } = this.#player;
    if (machine.hasCaret || !machine.isTyping) this.#prefersButtons = false;
    if (isTouchDevice()) return;
    // An input method works only in a text field, and would keep the keys that are buttons.
    const field = element("text");
    if (!this.isOn) field.blur();
    else if (document.hasFocus() && document.activeElement === document.body) field.focus();
  }

  /**
   * @param {string} text
   * @param {"upper" | "lower" | "kept"} letterCase
   */
  type(text, letterCase) {
    if (!this.isOn) return;
    for (const code of keyCodes(text).slice(0, QUEUE_LENGTH)) {
      this.#player.latch.typed.push(inCase(code, letterCase));
    }
  }
}

export function isTouchDevice() {
  return matchMedia("(pointer: coarse)").matches;
}

/**
 * Characters that the console lacks are dropped.
 * @param {string} text
 */
export function keyCodes(text) {
  return [...text].flatMap((character) => CHARSET.typed[character] ?? []);
}

/**
 * @param {number} code
 * @param {"upper" | "lower" | "kept"} letterCase
 */
function inCase(code, letterCase) {
  const letter = String.fromCharCode(code);
  if (letterCase === "kept" || !/[a-z]/i.test(letter)) return code;
  return (letterCase === "upper" ? letter.toUpperCase() : letter.toLowerCase()).charCodeAt(0);
}
