// The console, as the rest of the page sees it. All of the emulation is in the WebAssembly module.

import { Faults } from "./faults.js";
import { importsOf } from "./imports.js";
import { LogPrinter } from "./log.js";
import { unpack } from "./unpack.js";

/** @import { Host } from "./files.js" */

/**
 * @typedef {object} Description what `game.describe` gives
 * @property {{code: string, image: string, texts: string, pixels: number, samples: number}} module
 * @property {string} image
 * @property {string} facts
 *
 * @typedef {object} Facts addresses and tables, which Python writes so that they stand only once
 * @property {Record<string, number>} registers
 * @property {number} memory where the ROM's own memory starts
 * @property {number} memoryEnd
 * @property {number} code
 * @property {number} stack
 * @property {number} returnStack
 * @property {number[]} text
 * @property {number} caret
 * @property {number} typingUntil
 * @property {number} haltCycles
 * @property {string} characters
 * @property {Record<string, number | undefined>} keys
 * @property {import("./imports.js").Resource[]} resources
 * @property {import("./faults.js").FaultFacts} faults
 *
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(...cells: bigint[]) => void} sample
 * @property {(key: bigint) => void} enqueue
 * @property {(seed: number) => void} power_on
 * @property {() => number} run_frame
 * @property {(address: bigint, length: bigint) => void} restore_stock
 * @property {() => bigint} draw
 * @property {(paused: bigint) => void} mix
 *
 * @typedef {{buttons: number, touch: number[] | null, typed: number[]}} Controls
 */

export const BUTTONS = {
  up: 1, down: 2, left: 4, right: 8, a: 16, b: 32, x: 64, y: 128,
  l: 256, r: 512, start: 1024, select: 2048,
};

const TEXT_COLUMNS = 32;
const TEXT_ROWS = 24;
const PICTURE_BYTES = 256 * 384 * 4;
const SAMPLES_A_FRAME = 735;
const WASM_PAGE_BYTES = 65536;
const CELL_BYTES = 4;

export class Machine {
  /** @type {null | "halted" | "fault"} */
  ending = null;
  /** @type {string | null} */
  error = null;

  #wasm;
  #module;
  #facts;
  #seed;
  #faults;

  /** @param {Description} description @param {number} seed @param {Host} host */
  static async start(description, seed, host) {
    const { module } = description;
    const packed = [module.code, description.facts, module.texts, module.image, description.image];
    const [code, json, texts, ...images] = await Promise.all(packed.map(unpack));
    /** @type {Facts} */
    const facts = JSON.parse(new TextDecoder().decode(json));
    const memory = () => new Uint8Array(wasm.memory.buffer).subarray(facts.memory, facts.memoryEnd);
    const faults = new Faults(facts.faults, JSON.parse(new TextDecoder().decode(texts)), memory);
    const log = new LogPrinter();
    const imports = importsOf(
      host,
      facts.resources,
      memory,
      (address, length) => wasm.restore_stock(BigInt(address), BigInt(length)),
      (codes) => {
        const line = Array.from(codes, (code) => facts.characters[code]).join("");
        log.print(`[${machine.frames}] ${line}`);
      },
    );
    const { instance } = await WebAssembly.instantiate(code, { host: { ...imports, ...faults.imports } });
    const wasm = /** @type {Exports} */ (instance.exports);
    wasm.memory.grow(Math.ceil((facts.memoryEnd - wasm.memory.buffer.byteLength) / WASM_PAGE_BYTES));
    for (const image of images) loadImage(image, new Uint8Array(wasm.memory.buffer));
    const machine = new Machine(wasm, module, facts, faults, seed);
    return machine;
  }

  /**
   * @param {Exports} wasm @param {Description["module"]} module @param {Facts} facts
   * @param {Faults} faults @param {number} seed
   */
  constructor(wasm, module, facts, faults, seed) {
    this.#wasm = wasm;
    this.#module = module;
    this.#facts = facts;
    this.#seed = seed;
    this.#faults = faults;
    wasm.power_on(seed);
    wasm.restore_stock(0n, BigInt(this.#register("memory_size")));
  }

  /** The module's memory grows as songs and sounds need it, which empties every earlier view. */
  get #view() {
    return new DataView(this.#wasm.memory.buffer);
  }

  get frames() {
    return this.#register("frames");
  }

  /** Whether the ROM wants text now, so that letter keys are not buttons. */
  get isTyping() {
    const until = this.#view.getInt32(this.#facts.memory + this.#facts.typingUntil, true);
    return this.frames - 1 < until && this.frames > 0;
  }

  /** Whether an INPUT shows its blinking cursor now. */
  get hasCaret() {
    return this.#view.getInt32(this.#facts.memory + this.#facts.caret, true) !== 0;
  }

  /** The console's code for a typed character, if it has one. @param {string} character */
  keyCode(character) {
    return Object.hasOwn(this.#facts.keys, character) ? this.#facts.keys[character] : undefined;
  }

  /** @param {Controls} controls */
  runFrame({ buttons, touch, typed }) {
    if (this.ending) return;
    const [x, y] = touch ?? [0, 0];
    const firstKey = typed.length > 0 ? 1 + typed[0] : 0;
    this.#wasm.sample(...[this.frames, buttons, touch ? 1 : 0, x, y, firstKey].map(BigInt));
    for (const key of typed) this.#wasm.enqueue(BigInt(key));
    if (this.#wasm.run_frame()) this.#end();
  }

  /** Both screens as RGBA, or null if they have not changed. It is a view, to be used at once. */
  draw() {
    if (!this.#wasm.draw()) return null;
    return new Uint8ClampedArray(this.#view.buffer, this.#module.pixels, PICTURE_BYTES);
  }

  /** The sound of the frame that has just run, as pairs of left and right. Use it at once too. */
  sound() {
    this.#wasm.mix(0n);
    return new Int16Array(this.#view.buffer, this.#module.samples, 2 * SAMPLES_A_FRAME);
  }

  /** What `--json` prints on the desktop. */
  report() {
    const [top, bottom] = this.#facts.text.map((address) => this.#codes(this.#facts.memory + address));
    const { error, frames } = this;
    const cycles = this.#register("cycles") + (this.ending === "halted" ? this.#facts.haltCycles : 0);
    return { status: this.ending ?? "frames", error, seed: this.#seed, frames, cycles, top, bottom };
  }

  #end() {
    const { code, stack, returnStack } = this.#facts;
    if (this.#faults.isHalt) {
      this.ending = "halted";
      return;
    }
    const returns = this.#cells(returnStack, this.#register("rp"));
    this.ending = "fault";
    this.error = this.#faults.describe({
      wording: /** @type {import("./faults.js").Wording} */ (/** @type {unknown} */ (this.#wasm)),
      code: new DataView(this.#view.buffer, code),
      memorySize: this.#register("memory_size"),
      stack: this.#cells(stack, this.#register("sp")),
      calls: [this.#register("pc"), ...returns.reverse().map((address) => address - 1)],
    });
  }

  /** @param {number} start @param {number} end */
  #cells(start, end) {
    return [...new Int32Array(this.#view.buffer, start, (end - start) / CELL_BYTES)];
  }

  /** @param {string} name */
  #register(name) {
    return Number(this.#view.getBigInt64(this.#facts.registers[name], true));
  }

  /** @param {number} address */
  #codes(address) {
    return Array.from({ length: TEXT_ROWS }, (_, row) => [
      ...new Uint8Array(this.#view.buffer, address + TEXT_COLUMNS * row, TEXT_COLUMNS),
    ]);
  }
}

/**
 * Copies each piece of an image to its address. See `image.py`.
 * @param {Uint8Array} image @param {Uint8Array} memory
 */
function loadImage(image, memory) {
  const headers = new DataView(image.buffer);
  for (let at = 0; at < image.length; ) {
    const [address, length, first] = [0, 4, 8].map((offset) => headers.getUint32(at + offset, true));
    at += 12;
    if (first === address) {
      memory.set(image.subarray(at, at + length), address);
      at += length;
    } else {
      memory.copyWithin(address, first, first + length);
    }
  }
}
