// Asks the browser to keep the saved games, and tells the player whether they will last.

import { element } from "./dom.js";
import { STORAGE_REFUSED, isStorageRefused } from "./saved-games.js";
import { showMessage } from "./view.js";

/** @import { SavedGames } from "./saved-games.js" */

const KEPT = "Saved games lie in this browser, which keeps them until you clear this site's data.";
const MAY_BE_DROPPED =
  "Saved games lie in this browser, which has not promised to keep them. Safari, for one, drops " +
  "them after seven days without a visit. Save them to a file to be sure.";
const IN_FRAME =
  "Saved games lie in this browser. This game is shown inside another site, so some browsers " +
  "drop them when you leave. To be sure, use “Save to a file” in the help.";

/** @param {SavedGames} saved */
export function watchPersistence(saved) {
  element("saves").hidden = false;
  showOutlook(false);
  // A page that was not sent securely has no navigator.storage.
  navigator.storage?.persisted?.().then(showOutlook, () => {});
  // Firefox asks the player, so the request waits until there is something to keep.
  saved.onSave = () => {
    saved.onSave = () => {};
    navigator.storage?.persist?.().then(showOutlook, () => {});
    if (isInsideAnotherSite()) showMessage("notice", IN_FRAME);
  };
}

/** @param {boolean} isPersistent */
function showOutlook(isPersistent) {
  element("savesText").textContent = outlook(isPersistent);
}

/** @param {boolean} isPersistent */
function outlook(isPersistent) {
  if (isStorageRefused()) return STORAGE_REFUSED;
  if (isInsideAnotherSite()) return IN_FRAME;
  return isPersistent ? KEPT : MAY_BE_DROPPED;
}

function isInsideAnotherSite() {
  try {
    return top?.location.origin !== location.origin;
  } catch {
    return true; // A browser hides the address of a page from another origin.
  }
}
