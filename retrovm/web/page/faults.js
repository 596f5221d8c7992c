// Words a fault as the desktop does for a ROM that has no source. The choices are those of
// `faults.py` and `SourceMap.describe_fault`, and the details' own words come from the module.

/**
 * @typedef {[start: number, place: string, routine: string, isLibrary: boolean, isHidden: boolean]} PlaceRow
 *
 * @typedef {object} FaultFacts
 * @property {number} maxCause
 * @property {number} maxCallsShown
 * @property {number} instructionBytes
 * @property {{fail: number, sys: number}} opcodes
 * @property {string[]} characters
 * @property {[name: string, addressArguments: [name: string, depth: number][]][]} services
 * @property {boolean} isBasic
 * @property {[routine: string, cells: number][]} runtimeChecks
 * @property {string} unnamedArgument
 * @property {[address: number, text: string][]} notes
 * @property {PlaceRow[]} places in the order of their addresses
 *
 * @typedef {Record<string, (...values: bigint[]) => bigint>} Wording the module's exports
 *
 * @typedef {object} Stopped the machine as the fault left it
 * @property {Wording} wording
 * @property {DataView} code
 * @property {number} memorySize
 * @property {number[]} stack
 * @property {number[]} calls the faulting instruction, and then each call that led there
 */

const FIRST_TEXT = -(1n << 63n); // see `subset/texts.py`
const FIXED_ONE = 4096;

export class Faults {
  #facts;
  #texts;
  #memory;
  #cause = "";
  #detail = "";
  /** @type {{address: number, length: number} | null} */
  #badBlock = null;

  /** What the module calls to build a text, and to say why it stops. */
  imports = {
    /** @param {bigint} template @param {bigint[]} values */
    fill_text: (template, ...values) => {
      const raw = this.#texts[Number(template - FIRST_TEXT)];
      return this.#keep(String.raw({ raw }, ...values.map((value) => this.#show(value))));
    },
    /** @param {bigint} number */
    hexadecimal: (number) => this.#keep(`0x${number.toString(16)}`),
    /** @param {bigint} fixed */
    decimal: (fixed) => {
      // Like Python, this rounds a half to the even digit.
      /** @type {Intl.NumberFormatOptions} */
      const style = { maximumFractionDigits: 4, roundingMode: "halfEven", useGrouping: false };
      return this.#keep((Number(fixed) / FIXED_ONE).toLocaleString("en-US", style));
    },
    /** @param {bigint} address @param {bigint} length */
    text: (address, length) => this.#keep(this.#decode(Number(address), Number(length))),
    /** @param {bigint} cause @param {bigint} detail */
    note_fault: (cause, detail) => {
      [this.#cause, this.#detail] = [this.#show(cause), this.#show(detail)];
    },
    /** @param {bigint} address @param {bigint} length */
    note_bad_block: (address, length) => {
      this.#badBlock = { address: Number(address), length: Number(length) };
    },
  };

  /** @param {FaultFacts} facts @param {string[][]} templates @param {() => Uint8Array} memory the ROM's */
  constructor(facts, templates, memory) {
    this.#facts = facts;
    this.#texts = templates;
    this.#memory = memory;
  }

  /** The interpreter stops before `halt` and `fail`, and gives their names as the cause. */
  get isHalt() {
    return this.#cause === "halt";
  }

  /** @param {Stopped} stopped */
  describe(stopped) {
    const { code, calls, stack } = stopped;
    const { opcodes, instructionBytes, isBasic, services } = this.#facts;
    const opcode = code.getUint8(instructionBytes * calls[0]);
    const { cause, detail, address } = this.#fault(stopped);
    const noteAt = new Map(this.#facts.notes);
    const notes = [...new Set([...calls].reverse())].flatMap((call) => noteAt.get(call) ?? []).join(": ");
    let parts = [notes, detail];
    if (opcode === opcodes.fail && isBasic && calls.length > 1) {
      parts = [this.#runtimeDetail(stopped, notes)];
    } else if (opcode === opcodes.sys) {
      const [service, addressArguments] = services[code.getInt32(instructionBytes * calls[0] + 1, true)];
      const [name] = addressArguments.find(([, depth]) => stack.at(-depth) === address) ?? [];
      parts = [notes || service, detail];
      if (name && address !== null) {
        parts[1] = this.#word(stopped.wording.bad_argument_detail, name, address, detail);
      }
    }
    return report(cause, parts.filter(Boolean).join(": "), calls, this.#facts);
  }

  /** What the desktop would have raised. The address is that of a `BadAddress`. @param {Stopped} stopped */
  #fault({ wording, stack, memorySize }) {
    let block = this.#badBlock;
    if (this.#cause === "fail") {
      const [address, wholeLength] = stack.slice(-2);
      const length = Math.min(wholeLength, this.#facts.maxCause);
      if (address >= 0 && length >= 0 && address + length <= memorySize) {
        return { cause: this.#decode(address, length), detail: "", address: null };
      }
      block = { address, length };
    }
    if (!block) return { cause: this.#cause, detail: this.#detail, address: null };
    const { address, length } = block;
    if (length < 0) {
      return { cause: `Bad length ${length}`, detail: "a size in bytes must be 0 or more", address: null };
    }
    const detail = this.#word(wording.bad_address_detail, length, memorySize);
    return { cause: this.#word(wording.bad_address_name, address), detail, address };
  }

  /** @param {Stopped} stopped @param {string} notes */
  #runtimeDetail({ wording, stack, calls }, notes) {
    const { places, runtimeChecks, unnamedArgument } = this.#facts;
    const { routine } = placeOf(calls[1], places);
    const count = new Map(runtimeChecks).get(routine);
    const cells = stack.slice(0, -2); // The two on top are the error's name.
    if (!count || cells.length < count) return notes;
    return this.#word(wording[routine], notes || unnamedArgument, ...cells.slice(-count));
  }

  /**
   * Calls one of the module's functions that give a text.
   * @param {Wording[string]} wording @param {(string | number)[]} values
   */
  #word(wording, ...values) {
    const ints = values.map((value) => (typeof value === "string" ? this.#keep(value) : BigInt(value)));
    return this.#show(wording(...ints));
  }

  /** The int by which the module can refer to it. @param {string} text */
  #keep(text) {
    return FIRST_TEXT + BigInt(this.#texts.push([text]) - 1);
  }

  /** @param {bigint} value a text or a number */
  #show(value) {
    return this.#texts[Number(value - FIRST_TEXT)]?.[0] ?? String(value);
  }

  /** @param {number} address @param {number} length */
  #decode(address, length) {
    const codes = this.#memory().subarray(address, address + length);
    return Array.from(codes, (code) => this.#facts.characters[code]).join("");
  }
}

/** @param {number} address @param {PlaceRow[]} places */
function placeOf(address, places) {
  const row = /** @type {PlaceRow} */ (places.findLast(([start]) => start <= address));
  const [, place, routine, isLibrary, isHidden] = row;
  return { place, routine, isLibrary, isHidden };
}

/** @param {string} cause @param {string} detail @param {number[]} calls @param {FaultFacts} facts */
function report(cause, detail, calls, { places, maxCallsShown }) {
  const rows = calls.map((address) => placeOf(address, places));
  const blamed = rows.find((row) => !row.isLibrary) ?? rows[0];
  const visible = rows.filter((row) => !row.isHidden);
  const shown = visible.length > 0 ? visible : rows;
  const lines = [`${cause} at ${blamed.place}${detail ? ` (${detail})` : ""}`];
  if (shown.length > 1) {
    for (const [depth, row] of shown.slice(0, maxCallsShown).entries()) {
      lines.push(`  ${depth === 0 ? "in" : "called from"} ${row.routine} (${row.place})`);
    }
  }
  if (shown.length > maxCallsShown) lines.push(`  and ${shown.length - maxCallsShown} more calls`);
  return lines.join("\n");
}
