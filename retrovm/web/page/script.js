// `window.retrovm`, through which a script plays the game as it would a Python `Machine`.

import { bitOf } from "./latch.js";

/** @import { Player } from "./player.js" */
/** @import { Controls } from "./latch.js" */

const MAX_FRAMES = 2 ** 40;

/** Input that is planned ahead: which controls are held over which frames. */
export class Script {
  /** @type {{end: number, controls: Partial<Controls>}[]} */
  holds = [];

  /**
   * Adds this script's input for that frame to the player's.
   * @param {number} frame
   * @param {Controls} live
   * @returns {Controls}
   */
  merge(frame, live) {
    this.holds = this.holds.filter((hold) => hold.end > frame);
    let { buttons, touch, typed } = live;
    for (const { controls } of this.holds) {
      buttons |= controls.buttons ?? 0;
      touch = controls.touch ?? touch;
      typed = typed.concat(controls.typed ?? []);
    }
    return { buttons, touch, typed };
  }
}

/**
 * `press`, `touch` and `type` plan input from the next frame on; they run nothing themselves.
 * @param {Player<import("./machine.js").Machine>} player
 */
export function scriptingInterface(player) {
  /** @type {(frames: number, controls: Partial<Controls>) => void} */
  const hold = (frames, controls) => {
    const end = player.machine.frames + inRange("the number of frames", frames, 1, MAX_FRAMES);
    player.script.holds.push({ end, controls });
  };

  return {
    /** @param {string} button */
    press(button, frames = 1) {
      const buttons = bitOf(button.toLowerCase());
      if (!buttons) throw new RangeError(`there is no button '${button}'`);
      hold(frames, { buttons });
    },

    /**
     * @param {number} x
     * @param {number} y
     */
    touch(x, y, frames = 1) {
      hold(frames, { touch: [inRange("x", x, 0, 255), inRange("y", y, 0, 191)] });
    },

    /** @param {string} text */
    type(text) {
      const typed = [...text].map((character) => {
        const code = player.machine.keyCode(character);
        if (code === undefined) throw new RangeError(`the console has no character '${character}'`);
        return code;
      });
      hold(1, { typed });
    },

    /**
     * Runs that many frames at once, in silence, and gives what `--json` prints.
     * @param {number} frames
     */
    run(frames) {
      inRange("the number of frames", frames, 0, MAX_FRAMES);
      const { machine } = player;
      for (let done = 0; done < frames && !machine.ending; done++) player.step();
      player.show();
      return machine.report();
    },

    /** What the screens show, as 256x384 RGBA with the upper screen first. */
    pixels: () => player.view.pixels(),
  };
}

/**
 * @param {string} name
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function inRange(name, value, low, high) {
  if (Number.isInteger(value) && value >= low && value <= high) return value;
  throw new RangeError(`${name} must be a whole number from ${low} to ${high}`);
}
