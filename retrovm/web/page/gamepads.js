// Gamepads as the console's buttons.

import { BUTTONS } from "./machine.js";

/** @import { Latch } from "./latch.js" */

const THRESHOLD = 0.5;
const { up, down, left, right, a, b, x, y, l, r, start, select } = BUTTONS;
// In the order of the web's standard gamepad. Pressing a stick does nothing.
const PAD_BUTTONS = [a, b, x, y, l, r, l, r, select, start, 0, 0, up, down, left, right];
// Any other pad numbers its buttons as it likes, but the first four usually lie under the thumb.
const UNKNOWN_PAD_BUTTONS = [a, b, x, y];

/**
 * Browsers send no events for a gamepad's buttons, so this is called at each refresh.
 * @param {Latch} latch
 * @returns {boolean} Whether anything is held.
 */
export function pollGamepads(latch) {
  let bits = 0;
  for (const pad of connectedPads()) {
    const buttons = pad.mapping === "standard" ? PAD_BUTTONS : UNKNOWN_PAD_BUTTONS;
    buttons.forEach((bit, index) => {
      if (pad.buttons[index]?.pressed) bits |= bit;
    });
    const [leanX, leanY] = pad.axes;
    if (Math.abs(leanX) > THRESHOLD) bits |= leanX < 0 ? left : right;
    if (Math.abs(leanY) > THRESHOLD) bits |= leanY < 0 ? up : down;
  }
  latch.hold("gamepads", bits);
  return bits !== 0;
}

function connectedPads() {
  try {
    return navigator.getGamepads().filter((pad) => pad !== null);
  } catch {
    return []; // A page without HTTPS, or inside another, may be refused them.
  }
}
