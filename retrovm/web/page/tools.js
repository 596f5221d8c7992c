// The page's own buttons and hotkeys: help, pause, typing, mute, full screen and restart.

import { dialog, element, elements } from "./dom.js";
import { containScrolling } from "./pointers.js";

/** @import { Player } from "./player.js" */
/** @typedef {Record<string, () => void>} Actions */

/**
 * Gives the actions by the ids of their buttons, and by the codes of their keys.
 * @param {Player} player
 * @param {() => void} restart
 * @returns {{buttons: Actions, hotkeys: Actions}}
 */
export function connectTools(player, restart) {
  const help = dialog("help");
  help.addEventListener("close", () => player.latch.forgetTaps());
  element("playOn").addEventListener("click", () => player.resume());

  function showHelp() {
    if (help.open) help.close();
    else help.showModal();
  }

  function pause() {
    if (player.isPaused) player.resume();
    else player.isPaused = true;
  }

  function type() {
    player.typing.toggle();
  }

  function mute() {
    player.speaker.isMuted = !player.speaker.isMuted;
    element("mute").setAttribute("aria-pressed", String(player.speaker.isMuted));
  }

  const buttons = { showHelp, pause, type, mute, fullScreen, again: restart };
  for (const [id, action] of Object.entries(buttons)) {
    // This is for the keyboard, whose clicks have no count. pointers.js sees to the others.
    element(id).addEventListener("click", ({ detail }) => {
      element(id).blur(); // The help would give the focus back to it, and with that Space.
      if (detail === 0) action();
    });
  }
  /** @type {Actions} */
  const hotkeys = { F1: showHelp, F2: pause, Pause: pause, F3: type, F4: restart, F10: mute };
  if (document.fullscreenEnabled) hotkeys.F11 = fullScreen;
  else element("fullScreen").hidden = true;
  return { buttons, hotkeys };
}

/**
 * Makes the dialogs' buttons work without forms, which a sandboxed frame forbids.
 * @param {() => void} restart
 */
export function connectDialogs(restart) {
  containScrolling();
  for (const button of elements("[data-close], [data-restart]")) {
    button.addEventListener("click", () => button.closest("dialog")?.close());
  }
  for (const button of elements("[data-restart]")) button.addEventListener("click", restart);
  // A button that kept the focus would take Space and Enter from the game.
  addEventListener("click", ({ target }) => {
    if (target instanceof Element) target.closest("button")?.blur();
  });
}

function fullScreen() {
  const { fullscreenElement, documentElement } = document;
  const change = fullscreenElement ? document.exitFullscreen() : documentElement.requestFullscreen();
  change.catch(() => {}); // If the browser refuses, the game stays as it is.
}
