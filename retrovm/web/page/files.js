// The files that a program sees: its saved games, laid over those that were packed into the page.

import { unpack } from "./unpack.js";

/** @import { SavedGames } from "./saved-games.js" */
/** @typedef {[start: number, end: number]} Place  Where something lies in the unpacked data. */
/** @typedef {[kind: string, name: string]} FileName */
/**
 * What packing.py writes.
 * @typedef {object} PackedFiles
 * @property {string} data
 * @property {Place} art
 * @property {Record<string, Place | undefined>} contents  By keys such as "MEM:SCORES".
 * @property {Record<string, Place | undefined>} substitutes  By resource, for a missing file.
 * @property {FileName[]} names
 * @property {boolean} canSave
 * @property {number} maxSaves
 */

/** The twin of the Host in devices/host.py. */
export class Host {
  #packed;
  #data;
  #saved;

  /**
   * @param {PackedFiles} packed
   * @param {SavedGames} saved
   */
  static async open(packed, saved) {
    if (packed.canSave) saved.checkStorage();
    return new Host(packed, await unpack(packed.data), saved);
  }

  /**
   * @param {PackedFiles} packed
   * @param {Uint8Array} data
   * @param {SavedGames} saved
   */
  constructor(packed, data, saved) {
    this.#packed = packed;
    this.#data = data;
    this.#saved = saved;
  }

  /** The author's own tile banks and palettes, as a bundle. */
  art() {
    return this.#data.subarray(...this.#packed.art);
  }

  /**
   * The resources that were saved with a program, as a bundle.
   * @param {string} program
   */
  package(program) {
    return this.#at(this.#packed.contents[`PRG:${program}`]);
  }

  /** @returns {FileName[]} */
  files() {
    return Array.from(this.#keys(), (key) => [key.slice(0, 3), key.slice(4)]);
  }

  /**
   * A file as it lies in memory.
   * @param {string} kind
   * @param {string} name
   * @param {string} resource  Where it is going.
   */
  read(kind, name, resource = "") {
    const key = `${kind}:${name}`;
    const { contents, substitutes } = this.#packed;
    return this.#saved.get(key) ?? this.#at(contents[key] ?? substitutes[resource]);
  }

  /**
   * @param {string} kind
   * @param {string} name
   * @param {Uint8Array} content
   */
  write(kind, name, content) {
    const key = `${kind}:${name}`;
    return this.#hasRoomFor(key) && this.#saved.set(key, content);
  }

  /**
   * Only a saved file can be deleted.
   * @param {string} kind
   * @param {string} name
   */
  delete(kind, name) {
    const key = `${kind}:${name}`;
    return this.#saved.keys().has(key) && this.#saved.delete(key);
  }

  /**
   * @param {string} kind
   * @param {string} name
   * @param {string} newName
   */
  rename(kind, name, newName) {
    const [key, newKey] = [`${kind}:${name}`, `${kind}:${newName}`];
    const content = kind === "PRG" ? null : this.read(kind, name);
    if (!content || this.#keys().has(newKey) || !this.#hasRoomFor(newKey)) {
      return false;
    }
    return this.#saved.set(newKey, content, [key]);
  }

  #keys() {
    return new Set([...this.#packed.names.map((file) => file.join(":")), ...this.#saved.keys()]);
  }

  /** @param {string} key */
  #hasRoomFor(key) {
    const keys = this.#saved.keys();
    return keys.has(key) || keys.size < this.#packed.maxSaves;
  }

  /** @param {Place | undefined} place */
  #at(place) {
    return place ? this.#data.subarray(...place) : null;
  }
}
