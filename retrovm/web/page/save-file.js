// Lets the player take a game's saves out as one JSON file, and put them back.

import { dialog, element } from "./dom.js";
import { decode } from "./saved-games.js";
import { showMessage } from "./view.js";

/** @import { Game } from "./main.js" */
/** @import { SavedGames } from "./saved-games.js" */

const FORMAT = "retrovm-saves";
const VERSION = 1;
const KEY = /^[A-Z]{3}:[A-Z0-9_]{1,8}$/;
/** No browser stores this much, so a larger file is not read to its end. */
const MAX_BYTES = 32 * 2 ** 20;

/**
 * @param {Game} game
 * @param {SavedGames} saved
 * @param {() => Promise<void>} restart
 */
export function connectSaveFile(game, saved, restart) {
  const chooser = /** @type {HTMLInputElement} */ (element("savesFile"));
  element("takeSaves").addEventListener("click", () => download(game, saved));
  element("putSaves").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", async () => {
    const file = chooser.files?.[0];
    if (!file) return;
    chooser.value = ""; // Choosing the same file again is then a change too.
    try {
      if (!saved.replaceAll(await readSaves(file, game))) {
        throw new Error("The browser has no room for these saved games, or refuses to store them.");
      }
    } catch (error) {
      tell(`${error instanceof Error ? error.message : error} Nothing was changed.`);
      return;
    }
    await restart(); // The open help keeps the old machine from saving meanwhile.
    tell("The saved games were loaded from the file.");
    saved.onSave();
  });
}

/**
 * @param {Game} game
 * @param {SavedGames} saved
 */
function download({ id, title }, saved) {
  const whole = [...saved.texts()].filter(([, text]) => decode(text));
  if (whole.length === 0) {
    tell("This game has saved nothing yet.");
    return;
  }
  const content = { format: FORMAT, version: VERSION, id, title, saves: Object.fromEntries(whole) };
  const link = document.createElement("a");
  link.download = `${title}-saves.json`;
  link.href = URL.createObjectURL(
    new Blob([JSON.stringify(content, null, 2)], { type: "application/json" }),
  );
  link.click();
  // A page is not told whether its download was refused.
  tell(`Look for ${link.download} in your downloads. If it is not there, this site forbids them.`);
}

/**
 * Gives the saves in a file, or throws an error for the player to read.
 * @param {File} file
 * @param {Game} game
 * @returns {Promise<Map<string, string>>}
 */
async function readSaves(file, game) {
  const content = await file.slice(0, MAX_BYTES).text().then(JSON.parse).catch(() => null);
  if (content?.format !== FORMAT) throw new Error("This is not a file of saved games.");
  if (content.version !== VERSION) throw new Error("This file needs a newer page of the game.");
  if (content.id !== game.id) throw new Error("This file holds the saves of another game.");
  const saves = Object.entries(content.saves ?? {});
  const areWhole = saves.every(([key, text]) => KEY.test(key) && typeof text === "string" && decode(text));
  if (!areWhole || saves.length === 0 || saves.length > game.files.maxSaves) {
    throw new Error("This file of saved games is damaged.");
  }
  return new Map(saves);
}

/** @param {string} text */
function tell(text) {
  dialog("help").close(); // It would cover the message.
  showMessage("notice", text);
}
