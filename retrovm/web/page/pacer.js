// Says how many machine frames each refresh of the display is owed, for 60 a second.

const FRAME_MS = 1000 / 60;
const MAX_FRAMES = 5; // After a longer stall the game goes on from where it was, with no rush.

export class Pacer {
  /** @type {number | null} */
  last = null;
  owed = 0;

  /** Time that passes before the next refresh does not count. */
  stop() {
    this.last = null;
  }

  /** @param {number} now In milliseconds. */
  framesDue(now) {
    const elapsed = this.last === null ? 1 : Math.min(MAX_FRAMES, (now - this.last) / FRAME_MS);
    this.last = now;
    this.owed += elapsed;
    // Near 60 Hz, a jittery clock must not turn one frame a refresh into none and then two.
    const isInStep = Math.abs(elapsed - 1) < 0.15 && Math.abs(this.owed - 1) < 0.9;
    const frames = isInStep ? 1 : Math.max(0, Math.round(this.owed));
    this.owed -= frames;
    return frames;
  }
}
