// Starts the game that the page holds.

import { element, readJson } from "./dom.js";
import { Host } from "./files.js";
import { watchKeyboard } from "./keyboard.js";
import { Machine } from "./machine.js";
import { watchPersistence } from "./persistence.js";
import { Player } from "./player.js";
import { watchPointers } from "./pointers.js";
import { connectSaveFile } from "./save-file.js";
import { SavedGames } from "./saved-games.js";
import { inRange, scriptingInterface } from "./script.js";
import { Tab, watchTabs } from "./tabs.js";
import { connectDialogs, connectTools } from "./tools.js";
import { View, showMessage } from "./view.js";

/**
 * @typedef {object} Game
 * @property {string} title
 * @property {string} id Keeps this game's saves apart from those of others.
 * @property {string | null} earlierId The id that version 0.2 gave it, whose saves are taken over.
 * @property {string} layout Which screens it shows, and how they lie.
 * @property {number | null} seed Null asks for a new one at each start.
 * @property {Parameters<typeof Machine.start>[0]} machine
 * @property {Parameters<typeof Host.open>[0]} files
 */

/** @type {Player | null} It is null before the page plays, and once the page itself has failed. */
let playing = null;

function restart() {
  if (playing) playing.restart().catch(showFailure);
  else location.reload();
}

/** @param {Game} game */
async function start(game) {
  const address = new URLSearchParams(location.hash.slice(1));
  const view = new View(game.title, game.layout);
  const tab = game.files.canSave ? new Tab(game.id) : null;
  const saved = new SavedGames(game.id, game.earlierId, tab, (text) => showMessage("notice", text));
  const host = await Host.open(game.files, saved);
  const switchOn = () => Machine.start(game.machine, chooseSeed(address.get("seed"), game.seed), host);
  const player = new Player(await switchOn(), switchOn, view);
  player.isPaused = address.has("paused");

  playing = player;
  if (tab) {
    watchTabs(tab, saved, player, showFailure);
    watchPersistence(saved);
    connectSaveFile(game, saved, () => player.restart().catch(showFailure));
  }
  const tools = connectTools(player, restart);
  watchKeyboard(player, tools.hotkeys);
  watchPointers(player.latch, tools.buttons);
  // Browsers differ in which of these permits sound.
  for (const type of ["keydown", "pointerdown", "pointerup", "touchend"]) {
    addEventListener(type, () => player.speaker.wake());
  }
  addEventListener("blur", () => player.latch.releaseAll());
  document.addEventListener("visibilitychange", () => {
    player.latch.releaseAll();
    player.pacer.stop();
  });

  window.focus(); // Inside another page, keys would otherwise go to that one, and scroll it.
  Object.assign(window, { retrovm: scriptingInterface(player) });
  await player.play();
}

/**
 * @param {string | null} inAddress
 * @param {number | null} inGame
 */
function chooseSeed(inAddress, inGame) {
  if (inAddress) return inRange("the seed in the address", Number(inAddress), 0, 2 ** 32 - 1);
  return inGame ?? crypto.getRandomValues(new Uint32Array(1))[0];
}

/** @param {unknown} error */
function showFailure(error) {
  playing = null;
  let text = error instanceof Error ? error.message : String(error);
  if (error instanceof WebAssembly.CompileError) text = `${element("tooOld").textContent}\n\n${text}`;
  showMessage("fault", text);
}

if (["WebAssembly", "DecompressionStream", "HTMLDialogElement"].every((name) => name in window)) {
  element("tooOld").hidden = true;
  connectDialogs(restart);
  start(readJson("game")).catch(showFailure);
}
