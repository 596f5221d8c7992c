// Decides whether the keys type text or press buttons.

import { element } from "./dom.js";

/** @import { Player } from "./player.js" */

export class Typing {
  /** @type {boolean | null} The player can force typing on or off. */
  #override = null;
  #player;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
  }

  get isOn() {
    return this.#override ?? this.#player.machine.isTyping;
  }

  /** What the keyboard button and its hotkey do. */
  toggle() {
    const field = element("text");
    if (!matchMedia("(pointer: coarse)").matches) this.#override = this.#override === null ? !this.isOn : null;
    else if (document.activeElement === field) field.blur();
    else field.focus();
  }
}
