// Chooses a pixel, by a click or with the arrow keys, and asks what drew it.

import { element } from "../../../retrovm/web/page/dom.js";
import { make } from "../dom.ts";
import type { Studio } from "../studio.ts";
import type { Outside } from "./frame.ts";

const WIDTH = 256;
const HEIGHT = 192;
const TILE = 8;
const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1],
};

/** Gives a function that shows a cursor for the keys to move. */
export function watchPicks(studio: Studio, { leave, showError }: Outside): () => void {
  const screens = [element("upper"), element("lower")];
  const cursor = make("div", { id: "cursor", tabIndex: -1, role: "application", hidden: true });
  let [x, y] = [TILE / 2, TILE / 2];
  document.body.append(cursor);

  function moveTo(newX: number, newY: number): void {
    x = Math.max(0, Math.min(WIDTH - 1, newX));
    y = Math.max(0, Math.min(2 * HEIGHT - 1, newY));
    const box = screens[Math.floor(y / HEIGHT)].getBoundingClientRect();
    cursor.style.left = `${box.left + ((x + 0.5) * box.width) / WIDTH}px`;
    cursor.style.top = `${box.top + (((y % HEIGHT) + 0.5) * box.height) / HEIGHT}px`;
    cursor.ariaLabel = `Pixel ${x}, ${y}. Arrows move, and Enter chooses.`;
  }

  screens.forEach((screen, index) => {
    screen.addEventListener("pointerdown", (event) => {
      const isStylus = index === 1 && studio.runner.pace === "playing" && !studio.moment?.ending;
      // An embedded page has no source to go to.
      if (event.button !== 0 || isStylus || studio.isEmbedded || !studio.moment) return;
      event.stopPropagation();
      const box = screen.getBoundingClientRect();
      const across = Math.floor(((event.clientX - box.left) / box.width) * WIDTH);
      const down = Math.floor(((event.clientY - box.top) / box.height) * HEIGHT);
      moveTo(across, index * HEIGHT + Math.max(0, Math.min(HEIGHT - 1, down)));
      studio.whoDrew(x, y).catch(showError);
    });
  });

  cursor.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    const distance = event.shiftKey ? 1 : TILE;
    if (arrow) moveTo(x + arrow[0] * distance, y + arrow[1] * distance);
    else if (event.key === "Enter" || event.key === " ") {
      leave();
      studio.whoDrew(x, y).catch(showError);
    } else return;
    event.preventDefault();
    event.stopPropagation();
  });
  cursor.addEventListener("blur", () => (cursor.hidden = true));

  return () => {
    studio.pause().catch(showError);
    moveTo(x, y);
    cursor.hidden = false;
    window.focus();
    cursor.focus();
  };
}
