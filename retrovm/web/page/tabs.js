// Lets only one tab play a game that saves: the one that was opened or chosen last.

import { dialog } from "./dom.js";
import { storedText, tryToStore } from "./saved-games.js";

/** @import { Player } from "./player.js" */
/** @import { SavedGames } from "./saved-games.js" */

/** The tab whose token is in localStorage plays. */
export class Tab {
  /** All tokens have one length, so that one can replace another in full storage. */
  token = String(crypto.getRandomValues(new Uint32Array(1))[0]).padStart(10, "0");
  isElsewhere = false;
  onElsewhere = () => {};

  /** @param {string} id The game's. */
  constructor(id) {
    this.entry = `retrovm-tab:${id}`;
    this.claim();
  }

  claim() {
    tryToStore(this.entry, this.token);
  }

  /** Whether this tab may play and save. Once it may not, only the player's choice changes that. */
  check() {
    if ((storedText(this.entry) ?? this.token) !== this.token) this.isElsewhere = true;
    if (this.isElsewhere) this.onElsewhere();
    return !this.isElsewhere;
  }
}

/**
 * Stops the game while another tab plays it, and lets the player take it back.
 * @param {Tab} tab
 * @param {SavedGames} saved
 * @param {Player} player
 * @param {(error: unknown) => void} onFailure
 */
export function watchTabs(tab, saved, player, onFailure) {
  const message = dialog("elsewhere");
  tab.onElsewhere = () => {
    if (player.isElsewhere) return;
    player.isElsewhere = true;
    message.showModal();
  };

  async function playHere() {
    tab.claim();
    // The old machine stays stopped meanwhile, or it could save over the newer saves.
    if (saved.hasChangedElsewhere()) await player.restart();
    saved.markAsSeen();
    player.latch.forgetTaps();
    player.isElsewhere = tab.isElsewhere = false;
    tab.check();
  }

  // Escape closes the message as #playHere does, and must not leave the game stopped.
  message.addEventListener("close", () => playHere().catch(onFailure));
  // A page that the Back button brings back has missed its storage events.
  for (const type of ["storage", "pageshow"]) addEventListener(type, () => tab.check());
  tab.check();
}
