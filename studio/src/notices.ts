// Tells the user something, without a dialog in the way.

import { make, slot } from "./dom.ts";

const NOTICE_MS = 6000;

/** A problem stays until it is closed. Gives a function that takes the notice away. */
export function notify(text: string, kind: "note" | "problem" = "note"): () => void {
  const close = make("button", { ariaLabel: "Close", onclick: () => notice.remove() }, "×");
  const notice = make("div", { className: `notice ${kind}` }, make("p", {}, text), close);
  slot("notices").append(notice);
  if (kind === "note") setTimeout(() => notice.remove(), NOTICE_MS);
  return () => notice.remove();
}

export function showError(error: unknown): void {
  notify(error instanceof Error ? error.message : String(error), "problem");
}
