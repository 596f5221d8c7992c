// Keeps the Studio in the browser for visits without a network. See build/service-worker.js.

import { notify } from "./notices.ts";

/** Call it once Python has started: its files are then not in the way, nor downloaded twice. */
export async function startOffline(): Promise<void> {
  if (!import.meta.env.PROD) return;
  try {
    const registration = await navigator.serviceWorker.register("service-worker.js");
    const tellOfUpdate = () => {
      if (registration.active && registration.waiting && navigator.serviceWorker.controller) {
        notify("A new version of the Studio is ready. To get it, close all its tabs and open it again.");
      }
    };
    const watch = () => registration.installing?.addEventListener("statechange", tellOfUpdate);
    registration.addEventListener("updatefound", watch);
    watch();
    tellOfUpdate();
  } catch (error) {
    // Plain http, a private window and a sandboxed frame refuse, and nothing else depends on this.
    console.info("The Studio cannot be kept for use offline here:", error);
  }
}
