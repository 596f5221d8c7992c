// Keeps the player's input until a machine frame takes it, however brief it was.

import { BUTTONS } from "./machine.js";

/** @typedef {[number, number]} Point */
/** @typedef {{buttons: number, touch: Point | null, typed: number[]}} Controls */

const MAX_WAITING_TAPS = 4;
const { up, down, left, right, ...OTHER_BUTTONS } = BUTTONS;
// A D-pad rocks one way or the other, so each pair of opposite directions is one contact.
const CONTACT_BITS = [up | down, left | right, ...Object.values(OTHER_BUTTONS)];

/**
 * A button or the stylus. Each press is seen for a frame, with a gap before the next.
 * @template T
 */
class Contact {
  /** @type {T | null} */ now = null;
  /** @type {T[]} */ taps = [];
  /** @type {T | null} */ seen = null;

  /** @param {(before: T | null, after: T) => boolean} isNewPress */
  constructor(isNewPress) {
    this.isNewPress = isNewPress;
  }

  /** @param {T | null} value */
  set(value) {
    if (value !== null && this.isNewPress(this.now, value)) {
      this.taps = [...this.taps, value].slice(-MAX_WAITING_TAPS);
    }
    this.now = value;
  }

  sample() {
    if (this.taps.length === 0) this.seen = this.now;
    else if (this.isNewPress(this.seen, this.taps[0])) this.seen = this.taps.shift() ?? null;
    else this.seen = null;
    return this.seen;
  }
}

export class Latch {
  /** @type {Contact<Point>} */
  stylus = new Contact((before) => before === null);
  /** @type {Contact<number>[]} */
  buttons = CONTACT_BITS.map(() => new Contact((before, after) => before !== after));
  /** @type {{source: string, bit: number}[]} The latest is first. */
  holds = [];
  /** @type {number[]} */
  typed = [];

  get held() {
    return this.buttons.reduce((bits, button) => bits | (button.now ?? 0), 0);
  }

  /**
   * Says which buttons a key, a finger or a gamepad holds now. Of two opposite directions, the
   * later one counts until it is let go.
   * @param {string} source
   * @param {number} bits
   */
  hold(source, bits) {
    const kept = this.holds.filter((hold) => hold.source !== source || hold.bit & bits);
    const added = Object.values(BUTTONS)
      .filter((bit) => bit & bits && !kept.some((hold) => hold.source === source && hold.bit === bit))
      .map((bit) => ({ source, bit }));
    this.holds = [...added, ...kept];
    this.buttons.forEach((button, index) => {
      const latest = this.holds.find((hold) => hold.bit & CONTACT_BITS[index]);
      // A direction that only comes back is no new tap.
      if (latest && added.includes(latest)) button.set(latest.bit);
      else button.now = latest?.bit ?? null;
    });
  }

  releaseAll() {
    this.holds = [];
    for (const contact of [this.stylus, ...this.buttons]) contact.set(null);
  }

  /** What was tapped during a pause must not happen after it. */
  forgetTaps() {
    this.typed = [];
    for (const contact of [this.stylus, ...this.buttons]) contact.taps = [];
  }

  /** @returns {Controls} */
  sample() {
    const buttons = this.buttons.reduce((bits, button) => bits | (button.sample() ?? 0), 0);
    return { buttons, touch: this.stylus.sample(), typed: this.typed.splice(0) };
  }
}

/**
 * The bit of the button with that name, or 0.
 * @param {string | undefined} name
 */
export function bitOf(name) {
  return Object.entries(BUTTONS).find(([other]) => other === name)?.[1] ?? 0;
}
