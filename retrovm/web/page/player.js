// Runs a machine in real time, between the player's input and the screens and speaker.

import { dialog } from "./dom.js";
import { pollGamepads } from "./gamepads.js";
import { Latch } from "./latch.js";
import { Pacer } from "./pacer.js";
import { Script } from "./script.js";
import { Speaker } from "./speaker.js";
import { showMessage } from "./view.js";

/** @import { Machine } from "./machine.js" */
/** @import { View } from "./view.js" */

export class Player {
  latch = new Latch();
  script = new Script();
  pacer = new Pacer();
  speaker = new Speaker();
  isPaused = false;
  /** @type {boolean | null} The player can force typing on or off. */
  typingOverride = null;

  /**
   * @param {Machine} machine
   * @param {View} view
   */
  constructor(machine, view) {
    this.machine = machine;
    this.view = view;
  }

  get isTyping() {
    return this.typingOverride ?? this.machine.isTyping;
  }

  get isHelpOpen() {
    return dialog("help").open;
  }

  get status() {
    if (this.machine.ending) return this.machine.ending === "fault" ? "FAULT" : "ENDED";
    if (this.isPaused) return "PAUSED";
    return this.isTyping ? "TYPING" : "";
  }

  /** Plays from now on. The promise is rejected if the page itself fails. */
  async play() {
    this.refresh(performance.now());
    for (;;) this.refresh(await new Promise(requestAnimationFrame));
  }

  /**
   * Runs the frames that are due at this refresh of the display.
   * @param {number} now
   */
  refresh(now) {
    pollGamepads(this.latch);
    if (this.isPaused || this.isHelpOpen || document.hidden) {
      this.pacer.stop();
    } else {
      const frames = this.pacer.framesDue(now);
      for (let done = 0; done < frames && !this.machine.ending; done++) {
        this.speaker.play(this.step());
      }
    }
    this.show();
  }

  /** Runs one frame, and gives its sound. */
  step() {
    const { machine } = this;
    machine.runFrame(this.script.merge(machine.frames, this.latch.sample()));
    if (machine.ending === "fault") showMessage("fault", machine.error ?? "");
    return machine.sound();
  }

  show() {
    const pixels = this.machine.draw();
    if (pixels) this.view.showPicture(pixels);
    this.view.showButtons(this.latch.held);
    this.view.showStatus(this.status);
  }
}
