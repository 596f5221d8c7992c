// The handheld has a frame of its own, so that the game's keys and the editor's never meet.

import { make } from "../dom.ts";
import type { Studio } from "../studio.ts";

/** What the Studio asks of the handheld. */
export interface Handheld {
  /** What the screens show, as 256x384 RGBA. */
  pixels(): Uint8ClampedArray;
  /** Lets the user choose a pixel, to see what drew it. */
  pick(): void;
}

/** What the handheld asks of the Studio. */
export interface Outside {
  /** Sees each key before the game does, and stops those that are its own. */
  onKey: (event: KeyboardEvent) => void;
  leave: () => void;
  showError: (error: unknown) => void;
}

export async function mountHandheld(parent: HTMLElement, studio: Studio, outside: Outside): Promise<Handheld> {
  const frame = make("iframe", { src: "handheld.html", title: "Handheld. Escape leaves it.", allow: "fullscreen; gamepad; autoplay" });
  parent.append(frame);
  const { connect } = await new Promise<typeof import("./handheld.ts")>((resolve) => {
    frame.addEventListener("handheld", (event) => resolve((event as CustomEvent<never>).detail));
  });
  return connect(studio, outside);
}
