// Runs a machine in real time, between the player's input and the screens and speaker.

import { dialog } from "./dom.js";
import { pollGamepads } from "./gamepads.js";
import { Latch } from "./latch.js";
import { BUTTONS } from "./machine.js";
import { Pacer } from "./pacer.js";
import { Script } from "./script.js";
import { Speaker } from "./speaker.js";
import { Typing } from "./typing.js";
import { showMessage } from "./view.js";

/** @import { Machine } from "./machine.js" */
/** @import { View } from "./view.js" */

/**
 * What a player needs of a machine. The Studio has one that runs in Python.
 * @typedef {Pick<Machine, "frames" | "ending" | "error" | "isTyping" | "hasCaret" | "runFrame" | "draw" | "sound">} Playable
 */
/** @template {Playable} [M=Playable] */
export class Player {
  latch = new Latch();
  script = new Script();
  pacer = new Pacer();
  speaker = new Speaker();
  isPaused = false;
  /** Another tab plays this game now. */
  isElsewhere = false;
  typing = new Typing(this);
  #buttons = 0;

  /**
   * @param {M} machine
   * @param {() => Promise<M>} switchOn Gives a new machine with the same game.
   * @param {View} view
   */
  constructor(machine, switchOn, view) {
    this.machine = machine;
    this.switchOn = switchOn;
    this.view = view;
  }

  get isHelpOpen() {
    return dialog("help").open;
  }

  get status() {
    if (this.machine.ending) return this.machine.ending === "fault" ? "FAULT" : "ENDED";
    if (this.isPaused) return "PAUSED";
    return this.typing.isOn ? "TYPING" : "";
  }

  /** Starts the game again in the same page, which so stays muted or fills the screen. */
  async restart() {
    this.machine = await this.switchOn();
    this.script = new Script();
    this.typing = new Typing(this);
    this.resume();
    dialog("fault").close();
  }

  resume() {
    this.isPaused = false;
    this.latch.forgetTaps();
  }

  /** Plays from now on. The promise is rejected if the page itself fails. */
  async play() {
    this.refresh(performance.now());
    for (;;) {
      this.refresh(await new Promise(requestAnimationFrame));
      if (this.#isAskedToPlayAgain()) await this.restart();
    }
  }

  /** PLAY AGAIN takes the place of START, so a new press of its key or a gamepad's counts too. */
  #isAskedToPlayAgain() {
    if (!this.machine.ending || this.isHelpOpen || this.isElsewhere) return false;
    const before = this.#buttons;
    return (this.#sample().buttons & ~before & BUTTONS.start) !== 0;
  }

  #sample() {
    const controls = this.latch.sample();
    this.#buttons = controls.buttons;
    return controls;
  }

  /**
   * Runs the frames that are due at this refresh of the display.
   * @param {number} now
   */
  refresh(now) {
    // A gamepad sends no event that could wake the speaker.
    if (pollGamepads(this.latch)) this.speaker.wake();
    if (this.isPaused || this.isHelpOpen || this.isElsewhere || document.hidden) {
      this.pacer.stop();
    } else {
      const frames = this.pacer.framesDue(now);
      for (let done = 0; done < frames; done++) {
        // The last sounds of a program play on after its end.
        this.speaker.play(this.machine.ending ? this.machine.sound() : this.step());
      }
    }
    this.show();
  }

  /** Runs one frame, and gives its sound. */
  step() {
    const { machine } = this;
    machine.runFrame(this.script.merge(machine.frames, this.#sample()));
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
