// What the module asks of its host. These are the `@on_host` methods of the devices, by name.

/** @import { Host } from "./files.js" */
/** @typedef {{name: string, kind: string, address: number, size: number}} Resource */

const NO_FILE = -1;
const BUNDLED_NAME_BYTES = 5;
const LISTED_NAME_BYTES = 12;
const SUB_PALETTE_BYTES = 32;

// The parts of a MAP file, as in devices/storage.py.
const MAP_PALETTE_AT = 16384;
const MAP_USED_AT = MAP_PALETTE_AT + 512;
const MAP_TILES_AT = MAP_USED_AT + 256;

/**
 * @param {Host} host
 * @param {Resource[]} resources
 * @param {() => Uint8Array} memory the ROM's, which does not exist until the module has its imports
 * @param {(address: number, length: number) => void} restoreStock
 * @param {(codes: Uint8Array) => void} printLine
 * @returns {WebAssembly.ModuleImports}
 */
export function importsOf(host, resources, memory, restoreStock, printLine) {
  /** @param {number} address */
  function resourceAt(address) {
    return /** @type {Resource} */ (resources.find((resource) => resource.address === address));
  }

  /** @param {number} address @param {number} length */
  function nameAt(address, length) {
    return String.fromCharCode(...memory().subarray(address, address + length)).toUpperCase();
  }

  /**
   * Copies the parts of some resources that lie between two addresses.
   * @param {Uint8Array} bundle @param {number} start @param {number} stop
   */
  function install(bundle, start, stop) {
    for (let position = 0; position < bundle.length; ) {
      const content = position + BUNDLED_NAME_BYTES;
      const name = String.fromCharCode(...bundle.subarray(position, content)).trim();
      const { address, size } = /** @type {Resource} */ (resources.find((r) => r.name === name));
      const from = Math.max(start - address, 0);
      const to = Math.min(stop - address, size);
      if (from < to) memory().set(bundle.subarray(content + from, content + to), address + from);
      position = content + size;
    }
  }

  /** @type {Record<string, (...cells: number[]) => number | boolean | void>} */
  const methods = {
    seconds_now() {
      const now = new Date();
      const local = now.getTime() - now.getTimezoneOffset() * 60_000;
      return Math.floor((local - Date.UTC(2000, 0, 1)) / 1000);
    },
    install_own_art(start, stop) {
      install(host.art(), start, stop);
      return host.art().length > 0;
    },
    restore_own_art(address, length) {
      restoreStock(address, length);
      install(host.art(), address, address + length);
    },
    read_file(address, name, length) {
      const resource = resourceAt(address);
      if (resource.kind === "PRG") {
        const bundle = host.package(nameAt(name, length));
        if (bundle) install(bundle, 0, Infinity);
        return bundle ? 0 : NO_FILE;
      }
      const file = host.read(resource.kind, nameAt(name, length), resource.name);
      if (!file) return NO_FILE;
      memory().set(file.subarray(0, resource.size), address);
      return Math.min(file.length, resource.size);
    },
    read_sub_palette(address, name, length) {
      const file = host.read("COL", nameAt(name, length));
      if (file) memory().set(file.subarray(0, SUB_PALETTE_BYTES), address);
      return file !== null;
    },
    read_map(cells, palette, tiles, name, length) {
      const file = host.read("MAP", nameAt(name, length));
      if (!file) return false;
      memory().set(file.subarray(0, MAP_PALETTE_AT), cells);
      file.subarray(MAP_USED_AT, MAP_TILES_AT).forEach((isUsed, entry) => {
        const start = MAP_PALETTE_AT + 2 * entry;
        if (isUsed) memory().set(file.subarray(start, start + 2), palette + 2 * entry);
      });
      memory().set(file.subarray(MAP_TILES_AT), tiles);
      return true;
    },
    write_file(address, name, length, mostBytes) {
      const { kind, size } = resourceAt(address);
      const content = memory().slice(address, address + Math.min(size, mostBytes));
      return host.write(kind, nameAt(name, length), content);
    },
    refuse_program() {
      return 0; // A page has no terminal to explain this in.
    },
    write_program() {
      return 0; // A page does not hold the program's text.
    },
    delete_file(address, name, length) {
      return host.delete(resourceAt(address).kind, nameAt(name, length));
    },
    rename_file(address, name, length, newName, newLength) {
      const { kind } = resourceAt(address);
      return host.rename(kind, nameAt(name, length), nameAt(newName, newLength));
    },
    print_line(address, length) {
      printLine(memory().subarray(address, address + length));
    },
    list_files(buffer, size) {
      const names = host.files().map(([kind, name]) => `${kind}:${name}`);
      const text = names.sort().map((name) => name.padEnd(LISTED_NAME_BYTES)).join("");
      const listed = new TextEncoder().encode(text).subarray(0, size);
      memory().set(listed, buffer);
      return listed.length;
    },
  };

  // The module's ints have 64 bits, which JavaScript sees as BigInt.
  /** @type {WebAssembly.ModuleImports} */
  const imports = {};
  for (const [name, method] of Object.entries(methods)) {
    imports[name] = (/** @type {bigint[]} */ ...cells) => BigInt(method(...cells.map(Number)) ?? 0);
  }
  return imports;
}
