// One game's part of localStorage. A change is stored whole, or it fails and changes nothing.

/** @import { Tab } from "./tabs.js" */
/** @typedef {[entry: string, text: string | null]} Change  Null removes the entry. */

export const STORAGE_REFUSED =
  "This browser does not let the page store anything, so the game cannot be saved.";
const STORAGE_FULL = "The browser has no room left for this site, so the game cannot be saved.";

export class SavedGames {
  /** Called after the program has saved a file. */
  onSave = () => {};
  #prefix;
  #earlierId;
  #tab;
  #onTrouble;
  #hasWarned = false;
  /** The saves as this tab last left them. @type {Map<string, string>} */
  #left = new Map();

  /**
   * @param {string} id  Keeps this game's saves apart from those of others.
   * @param {string | null} earlierId  The saves of this id are taken over.
   * @param {Tab | null} tab  Null lets every tab change the saves.
   * @param {(text: string) => void} onTrouble  Tells the player that saving fails.
   */
  constructor(id, earlierId, tab, onTrouble) {
    this.id = id;
    this.#prefix = `retrovm:${id}:`;
    this.#earlierId = earlierId;
    this.#tab = tab;
    this.#onTrouble = onTrouble;
    this.#takeOver();
    this.markAsSeen();
  }

  /** Tells the player now if no save could be stored. */
  checkStorage() {
    this.#change([
      [this.#prefix, ""],
      [this.#prefix, null],
    ]);
  }

  /** @returns {Set<string>} */
  keys() {
    return new Set([...storedKeys(this.#prefix), ...this.#uncopied()]);
  }

  /** Each save in base 64, by its key. Damaged ones are among them. */
  texts() {
    return new Map([...this.keys()].sort().map((key) => [key, this.#text(key) ?? ""]));
  }

  /** @param {string} key */
  get(key) {
    return decode(this.#text(key));
  }

  /**
   * @param {string} key
   * @param {Uint8Array} content
   * @param {string[]} oldKeys  These are deleted in the same change.
   */
  set(key, content, oldKeys = []) {
    const text = btoa(Array.from(content, (byte) => String.fromCharCode(byte)).join(""));
    const isStored = this.#change([
      ...this.#setAsideIfDamaged(key),
      [this.#prefix + key, text],
      ...this.#removals(oldKeys),
    ]);
    if (isStored) this.onSave();
    return isStored;
  }

  /** @param {string} key */
  delete(key) {
    return this.#change(this.#removals([key]));
  }

  /**
   * Makes these the game's only saves. Those that they replace are set aside.
   * @param {Map<string, string>} texts  As `texts()` gives them.
   */
  replaceAll(texts) {
    const replaced = [...this.texts()].filter(([key, text]) => texts.get(key) !== text);
    return this.#change([
      ...replaced.map(([key, text]) => this.#setAside("replaced", key, text)),
      ...Array.from(texts, ([key, text]) => /** @type {Change} */ ([this.#prefix + key, text])),
      ...this.#removals(replaced.map(([key]) => key).filter((key) => !texts.has(key))),
    ]);
  }

  /** Whether another tab has changed the saves since this one changed or saw them. */
  hasChangedElsewhere() {
    return JSON.stringify([...this.texts()]) !== JSON.stringify([...this.#left]);
  }

  markAsSeen() {
    this.#left = this.texts();
  }

  get #earlierPrefix() {
    return `retrovm:${this.#earlierId}:`;
  }

  /** This entry lists the uncopied saves, so that no other is taken over again. */
  get #uncopiedEntry() {
    return `retrovm-uncopied:${this.id}:${this.#earlierId}`;
  }

  /** The saves of the earlier id that have found no room under this one yet. */
  #uncopied() {
    if (!this.#earlierId) return [];
    const listed = storedText(this.#uncopiedEntry)?.split(" ");
    return storedKeys(this.#earlierPrefix).filter((key) => !listed || listed.includes(key));
  }

  /**
   * Copies the saves of the earlier id once, where this one has none of that name.
   * One that finds no room is read from its old place, and is tried again at the next start.
   */
  #takeOver() {
    const uncopied = this.#uncopied();
    if (uncopied.length === 0) return;
    // The list goes in before the copies fill the storage. From then on it only gets shorter.
    tryToStore(this.#uncopiedEntry, uncopied.join(" "));
    const withoutRoom = uncopied.filter((key) => {
      const text = storedText(this.#earlierPrefix + key);
      if (text === null || !decode(text) || storedText(this.#prefix + key) !== null) return false;
      return !tryToStore(this.#prefix + key, text);
    });
    tryToStore(this.#uncopiedEntry, withoutRoom.join(" "));
  }

  /** @param {string} key */
  #text(key) {
    const own = storedText(this.#prefix + key);
    return own ?? (this.#uncopied().includes(key) ? storedText(this.#earlierPrefix + key) : null);
  }

  /**
   * @param {string[]} keys
   * @returns {Change[]}
   */
  #removals(keys) {
    const changes = keys.flatMap((key) => this.#setAsideIfDamaged(key));
    for (const key of keys) changes.push([this.#prefix + key, null]);
    const uncopied = this.#uncopied();
    const rest = uncopied.filter((key) => !keys.includes(key));
    if (rest.length < uncopied.length) changes.push([this.#uncopiedEntry, rest.join(" ")]);
    return changes;
  }

  /** @param {string} key */
  #setAsideIfDamaged(key) {
    const text = storedText(this.#prefix + key);
    return text === null || decode(text) ? [] : [this.#setAside("damaged", key, text)];
  }

  /**
   * Keeps a text under the first number that is free, or that holds it already.
   * @param {"damaged" | "replaced"} reason
   * @param {string} key
   * @param {string} text
   * @returns {Change}
   */
  #setAside(reason, key, text) {
    const start = `retrovm-${reason}:${this.id}:${key}.`;
    let number = 1;
    while ((storedText(start + number) ?? text) !== text) number++;
    return [start + number, text];
  }

  /** @param {Change[]} changes */
  #change(changes) {
    if (this.#tab && !this.#tab.check()) return false;
    // Full storage may have had no room for the token. Without it, two tabs could both save.
    if (this.#tab) changes.push([this.#tab.entry, this.#tab.token]);
    try {
      storeAll(changes);
    } catch (error) {
      const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
      if (!this.#hasWarned) this.#onTrouble(isFull ? STORAGE_FULL : STORAGE_REFUSED);
      this.#hasWarned = true;
      return false;
    }
    this.#hasWarned = false;
    this.markAsSeen();
    return true;
  }
}

/**
 * Null means that there is no text, or that it is damaged.
 * @param {string | null} text
 */
export function decode(text) {
  try {
    return text === null ? null : Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));
  } catch {
    return null;
  }
}

export function isStorageRefused() {
  try {
    return !localStorage; // Even naming it throws where storage is refused.
  } catch {
    return true;
  }
}

/**
 * Null means that storage is refused, or has no such entry.
 * @param {string} entry
 */
export function storedText(entry) {
  return isStorageRefused() ? null : localStorage.getItem(entry);
}

/**
 * What follows the prefix in each entry that has it.
 * @param {string} prefix
 */
function storedKeys(prefix) {
  const entries = isStorageRefused() ? [] : Object.keys(localStorage);
  return entries.filter((entry) => entry.startsWith(prefix)).map((entry) => entry.slice(prefix.length));
}

/**
 * Stores a text if the browser allows it, and says whether it did.
 * @param {string} entry
 * @param {string} text
 */
export function tryToStore(entry, text) {
  try {
    localStorage.setItem(entry, text);
    return true;
  } catch {
    return false;
  }
}

/**
 * Makes all the changes, or throws and makes none.
 * @param {Change[]} changes
 */
function storeAll(changes) {
  /** @type {Change[]} */
  const undo = [];
  try {
    for (const [entry, text] of changes) {
      const before = localStorage.getItem(entry);
      store([entry, text]);
      undo.unshift([entry, before]);
    }
  } catch (error) {
    undo.forEach(store); // Going backwards passes only through states that had room.
    throw error;
  }
}

/** @param {Change} change */
function store([entry, text]) {
  if (text === null) localStorage.removeItem(entry);
  else localStorage.setItem(entry, text);
}
