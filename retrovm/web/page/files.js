// The files that a program sees: its saved games, laid over those that were packed into the page.

import { unpack } from "./unpack.js";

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

const STORAGE_REFUSED =
  "This browser does not let the page store anything, so saved games last only until you leave.";
const STORAGE_FULL =
  "The browser has no room for this saved game, so it lasts only until you leave.";

/**
 * Null means that storage is refused, or has no such entry.
 * @param {string} entry
 */
function storedText(entry) {
  try {
    return localStorage.getItem(entry);
  } catch {
    return null;
  }
}

/**
 * What follows the prefix in each entry that has it.
 * @param {string} prefix
 */
function storedKeys(prefix) {
  try {
    return Object.keys(localStorage)
      .filter((entry) => entry.startsWith(prefix))
      .map((entry) => entry.slice(prefix.length));
  } catch {
    return [];
  }
}

/**
 * Null means that there is no text, or that it is damaged.
 * @param {string | null} text
 */
function decode(text) {
  try {
    return text === null ? null : Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));
  } catch {
    return null;
  }
}

/**
 * Stores a text if the browser allows it, and says whether it did.
 * @param {string} entry
 * @param {string} text
 */
function tryToStore(entry, text) {
  try {
    localStorage.setItem(entry, text);
    return true;
  } catch {
    return false;
  }
}

/** One game's part of localStorage. A change that the browser refuses is kept in memory. */
class SavedGames {
  #id;
  #prefix;
  #onTrouble;
  /** @type {Map<string, Uint8Array | null>} Null marks a file that was deleted. */
  #unstored = new Map();
  #hasWarned = false;
  /** @type {Set<string>} These saves of the earlier id have found no room under this one yet. */
  #uncopied = new Set();
  /** This entry lists the uncopied saves, so that no other is taken over again. */
  #uncopiedEntry = "";

  /**
   * @param {string} id
   * @param {(text: string) => void} onTrouble
   */
  constructor(id, onTrouble) {
    this.#id = id;
    this.#prefix = `retrovm:${id}:`;
    this.#onTrouble = onTrouble;
  }

  /** Tells the player now if a save would not last. */
  checkStorage() {
    this.#change((storage) => {
      storage.setItem(this.#prefix, "");
      storage.removeItem(this.#prefix);
    });
  }

  /**
   * Copies the saves of an earlier id once, where this one has none of that name.
   * One that finds no room is read from its old place, and is tried again at the next start.
   * @param {string} earlierId
   */
  takeOver(earlierId) {
    const earlierPrefix = `retrovm:${earlierId}:`;
    const earlierKeys = storedKeys(earlierPrefix);
    if (earlierKeys.length === 0) {
      return;
    }
    this.#uncopiedEntry = `retrovm-uncopied:${this.#id}:${earlierId}`;
    const listed = storedText(this.#uncopiedEntry)?.split(" ");
    const ownKeys = this.keys();
    this.#uncopied = new Set((listed ?? earlierKeys).filter((key) => !ownKeys.has(key)));
    // The list goes in before the copies fill the storage. From then on it only gets shorter.
    tryToStore(this.#uncopiedEntry, this.#uncopiedList());
    for (const key of this.#uncopied) {
      const text = storedText(earlierPrefix + key);
      const content = decode(text);
      if (text === null || !content || tryToStore(this.#prefix + key, text)) {
        this.#uncopied.delete(key);
      } else {
        this.#unstored.set(key, content);
      }
    }
    tryToStore(this.#uncopiedEntry, this.#uncopiedList());
  }

  /** @returns {Set<string>} */
  keys() {
    const keys = new Set(storedKeys(this.#prefix));
    for (const [key, content] of this.#unstored) {
      if (content) {
        keys.add(key);
      } else {
        keys.delete(key);
      }
    }
    return keys;
  }

  /**
   * @param {string} key
   * @returns {Uint8Array | null}
   */
  get(key) {
    const unstored = this.#unstored.get(key);
    return unstored === undefined ? decode(storedText(this.#prefix + key)) : unstored;
  }

  /**
   * @param {string} key
   * @param {Uint8Array} content
   * @returns {boolean} Whether it will outlast the page.
   */
  set(key, content) {
    const text = btoa(Array.from(content, (byte) => String.fromCharCode(byte)).join(""));
    this.#unstored.delete(key);
    const isStored = this.#change((storage) => {
      this.#setAsideIfDamaged(storage, key);
      storage.setItem(this.#prefix + key, text);
    });
    if (!isStored) {
      this.#unstored.set(key, content.slice()); // The caller's bytes may be the machine's memory.
    }
    return isStored;
  }

  /** @param {string} key */
  delete(key) {
    this.#unstored.delete(key);
    const isRemoved = this.#change((storage) => {
      this.#setAsideIfDamaged(storage, key);
      storage.removeItem(this.#prefix + key);
      if (this.#uncopied.delete(key)) {
        storage.setItem(this.#uncopiedEntry, this.#uncopiedList());
      }
    });
    if (!isRemoved) {
      this.hide(key);
    }
  }

  /**
   * Deletes a file only until the page is left.
   * @param {string} key
   */
  hide(key) {
    this.#unstored.set(key, null);
  }

  #uncopiedList() {
    return [...this.#uncopied].join(" ");
  }

  /**
   * Throws if there is no room for the copy, so that the damaged save is not replaced.
   * @param {Storage} storage
   * @param {string} key
   */
  #setAsideIfDamaged(storage, key) {
    const text = storage.getItem(this.#prefix + key);
    if (text === null || decode(text)) {
      return;
    }
    const start = `retrovm-damaged:${this.#id}:${key}.`;
    let number = 1;
    while (storage.getItem(start + number) !== null) {
      number++;
    }
    storage.setItem(start + number, text);
  }

  /** @param {(storage: Storage) => void} action */
  #change(action) {
    try {
      action(localStorage); // Even naming it throws where storage is refused.
      return true;
    } catch (error) {
      if (!this.#hasWarned) {
        this.#hasWarned = true;
        const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
        this.#onTrouble(isFull ? STORAGE_FULL : STORAGE_REFUSED);
      }
      return false;
    }
  }
}

/** The twin of the Host in devices/host.py. */
export class Host {
  #packed;
  #data;
  #saved;

  /**
   * @param {PackedFiles} packed
   * @param {string} id  Keeps this game's saves apart from those of others.
   * @param {string | null} earlierId  The saves of this id are taken over.
   * @param {(text: string) => void} onTrouble  Tells the player that saves will not last.
   */
  static async open(packed, id, earlierId, onTrouble) {
    const saved = new SavedGames(id, onTrouble);
    if (packed.canSave) {
      saved.checkStorage();
    }
    if (earlierId) {
      saved.takeOver(earlierId);
    }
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
    if (!this.#hasRoomFor(key)) {
      return false;
    }
    this.#saved.set(key, content);
    return true;
  }

  /**
   * Only a saved file can be deleted.
   * @param {string} kind
   * @param {string} name
   */
  delete(kind, name) {
    const key = `${kind}:${name}`;
    if (!this.#saved.keys().has(key)) {
      return false;
    }
    this.#saved.delete(key);
    return true;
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
    if (this.#saved.set(newKey, content)) {
      this.#saved.delete(key);
    } else {
      this.#saved.hide(key); // The stored file is the only one that will last.
    }
    return true;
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
