// The page's own buttons and hotkeys: help, pause, typing, mute, full screen and restart.

import { dialog, element, elements } from "./dom.js";

/** @import { Player } from "./player.js" */

/**
 * Makes the buttons work, and gives the same actions by the codes of their keys.
 * @param {Player} player
 * @returns {Record<string, () => void>}
 */
export function connectTools(player) {
  const help = dialog("help");
  help.addEventListener("close", () => player.latch.forgetTaps());

  function showHelp() {
    if (help.open) help.close();
    else help.showModal();
  }

  function pause() {
    player.isPaused = !player.isPaused;
    player.latch.forgetTaps();
  }

  function overrideTyping() {
    player.typingOverride = player.typingOverride === null ? !player.isTyping : null;
  }

  function type() {
    const field = element("text");
    if (!matchMedia("(pointer: coarse)").matches) overrideTyping();
    else if (document.activeElement === field) field.blur();
    else field.focus();
  }

  function mute() {
    player.speaker.isMuted = !player.speaker.isMuted;
    element("mute").setAttribute("aria-pressed", String(player.speaker.isMuted));
  }

  for (const [id, action] of Object.entries({ showHelp, pause, type, mute, fullScreen })) {
    element(id).addEventListener("click", action);
  }
  /** @type {Record<string, () => void>} */
  const hotkeys = { F1: showHelp, F2: pause, Pause: pause, F3: overrideTyping, F4: restart, F10: mute };
  if (document.fullscreenEnabled) hotkeys.F11 = fullScreen;
  else element("fullScreen").hidden = true;
  return hotkeys;
}

/** These work even if the game could not start. */
export function connectRestartButtons() {
  for (const button of elements("[data-restart]")) button.addEventListener("click", restart);
}

function restart() {
  location.reload();
}

function fullScreen() {
  const { fullscreenElement, documentElement } = document;
  const change = fullscreenElement ? document.exitFullscreen() : documentElement.requestFullscreen();
  change.catch(() => {}); // If the browser refuses, the game stays as it is.
}
