// The machine in Python, in the shape that an exported page's `Player` expects.

import type { Machine } from "../../../retrovm/web/page/machine.js";
import type { Playable } from "../../../retrovm/web/page/player.js";
import type { Speaker } from "../../../retrovm/web/page/speaker.js";
import type { Controls } from "../protocol.ts";
import type { Studio } from "../studio.ts";

const BLACK = new Uint8Array(256 * 384 * 4).map((_, index) => (index % 4 === 3 ? 255 : 0));
const SILENCE = new Int16Array();
/** Past this, the game slows down, so that it never trails far behind the keys. */
const MAX_FRAMES_WAITING = 4;

export class RemoteMachine implements Playable {
  /** Plays the same program while Python starts. Python is given every frame of it too. */
  prebuilt: Machine | null = null;

  readonly #studio: Studio;
  #pixels: Uint8Array | null = null;
  #unsent: Controls | null = null;
  /** How many frames Python was behind the prebuilt machine, when it last ran all that it had. */
  #lag = Infinity;
  /** Python has come as near as it can, so the picture waits for it to run the last few frames. */
  #isHandingOver = false;

  constructor(studio: Studio) {
    this.#studio = studio;
  }

  get frames(): number {
    return this.#studio.moment?.frame ?? 0;
  }

  get ending(): Playable["ending"] {
    return this.#studio.moment?.ending ?? null;
  }

  get error(): string | null {
    return this.#studio.moment?.message ?? null;
  }

  get isTyping(): boolean {
    return this.#studio.moment?.isTyping ?? false;
  }

  get hasCaret(): boolean {
    return this.#studio.moment?.hasCaret ?? false;
  }

  /** Takes the pixels and sound of the studio's new moment. */
  receive(speaker: Speaker): void {
    const { moment, mode, runner } = this.#studio;
    this.#pixels = moment ? (moment.pixels ?? this.#pixels) : BLACK;
    if (mode === "playing" && !this.prebuilt) {
      for (const bytes of moment?.sound ?? []) speaker.play(new Int16Array(bytes.slice().buffer));
    }
    const lag = (this.prebuilt?.frames ?? 0) - this.frames;
    // The prebuilt machine can only play on, so its picture is stale once anything else is done.
    if (!moment || !runner.isPlayingOn || lag <= 0 || moment.ending || moment.isAtBreakpoint) {
      this.prebuilt = null;
    } else if (!moment.isBusy && moment.frame > 0) {
      this.#isHandingOver ||= lag >= this.#lag;
      this.#lag = lag;
    }
  }

  runFrame(controls: Controls): void {
    const { mode, runner } = this.#studio;
    if (this.prebuilt) {
      if (!this.#isHandingOver) this.prebuilt.runFrame(controls);
      runner.play(controls);
    } else if (mode === "playing") {
      const all = this.#unsent ? joined(this.#unsent, controls) : controls;
      this.#unsent = runner.framesWaiting < MAX_FRAMES_WAITING ? null : all;
      if (!this.#unsent) runner.play(all);
    }
  }

  draw(): ReturnType<Playable["draw"]> {
    if (this.prebuilt) return this.prebuilt.draw();
    // A frame that takes several answers is shown only when it is whole.
    if (this.#studio.moment?.isBusy && this.#studio.mode !== "moving") return null;
    const pixels = this.#pixels && new Uint8ClampedArray(this.#pixels);
    this.#pixels = null;
    return pixels;
  }

  /** Python's sound is played as it arrives. */
  sound(): ReturnType<Playable["sound"]> {
    return this.prebuilt && !this.#isHandingOver ? this.prebuilt.sound() : SILENCE;
  }
}

/** Two frames' input as one, so that no tap is lost. */
function joined(first: Controls, second: Controls): Controls {
  return {
    buttons: first.buttons | second.buttons,
    touch: second.touch ?? first.touch,
    typed: [...first.typed, ...second.typed],
  };
}
