// Chooses the handheld's shape for the window, and scales it to fit.

import { element, elements } from "./dom.js";
import { LAYOUTS, WITH_KEY_NAMES } from "./shapes.js";

/** @import { Shape } from "./shapes.js" */

// Pixels of exactly equal width are worth a picture this much smaller than the largest that fits.
const LEAST_FILL = 0.88;

/**
 * How many of the display's pixels one of the console's would take.
 * @param {Shape} shape
 */
function scaleOf(shape) {
  const { clientWidth, clientHeight } = document.body;
  const most = devicePixelRatio * Math.min(clientWidth / shape.width, clientHeight / shape.height);
  const whole = Math.floor(most);
  return whole >= LEAST_FILL * most ? whole : most;
}

/** @param {string} layout One of the window's layouts, or "auto" for either with both screens. */
export function fitHandheld(layout) {
  const { mouse, fingers } = LAYOUTS[layout];
  const shapes = matchMedia("(pointer: coarse)").matches ? fingers : mouse;
  const scales = shapes.map(scaleOf);
  const best = Math.max(...scales);
  const shape = shapes[scales.indexOf(best)];
  const onlyScreen = layout === "bottom" ? "lower" : "upper";
  const boxes = { [onlyScreen]: shape.parts.screen, ...shape.parts };
  for (const part of elements("#handheld > *")) {
    const box = boxes[part.id];
    part.hidden = !box;
    if (box) {
      const [left, top, width, height] = box.map((length) => `${length}px`);
      Object.assign(part.style, { left, top, width, height });
    }
  }
  element("tools").className = shape.tools;
  element("touchHint").hidden = !boxes.lower;
  const scale = best / devicePixelRatio;
  const left = margin(document.body.clientWidth - scale * shape.width);
  const top = margin(document.body.clientHeight - scale * shape.height);
  const handheld = element("handheld");
  handheld.style.transform = `translate(${left}px, ${top}px) scale(${scale})`;
  handheld.classList.toggle("for-fingers", !WITH_KEY_NAMES.includes(shape));
  handheld.hidden = false;
}

/**
 * Half of the spare room, in whole pixels of the display, so that the picture stays sharp.
 * @param {number} spare
 */
function margin(spare) {
  return Math.round((spare / 2) * devicePixelRatio) / devicePixelRatio;
}
