// Chooses the handheld's shape for the window, and scales it to fit.

import { element, elements } from "./dom.js";

/**
 * @typedef {object} Shape
 * @property {number} width
 * @property {number} height
 * @property {Record<string, number[]>} parts Left, top, width and height, by element id.
 */

/** @type {Shape} The screens one above the other, with the buttons beside them. */
const CLAMSHELL = {
  width: 440, height: 456,
  parts: {
    lid: [4, 4, 432, 218], base: [4, 234, 432, 218],
    hinge: [14, 219, 412, 18], plate: [86, 219, 268, 18],
    upper: [92, 16, 256, 192], lower: [92, 248, 256, 192],
    leftSpeaker: [26, 92, 40, 40], rightSpeaker: [374, 92, 40, 40], logo: [18, 196, 56, 8],
    l: [16, 246, 60, 16], r: [364, 246, 60, 16], dpad: [13, 292, 66, 66], face: [358, 295, 70, 70],
    start: [364, 385, 60, 14], select: [364, 418, 60, 14], tools: [12, 398, 68, 42],
  },
};

/** @type {Shape} The screens side by side, with the buttons below. */
const BOOK = {
  width: 576, height: 324,
  parts: {
    lid: [4, 4, 278, 316], base: [294, 4, 278, 316],
    hinge: [281, 16, 14, 292], plate: [96, 264, 176, 18],
    upper: [15, 16, 256, 192], lower: [305, 16, 256, 192],
    leftSpeaker: [226, 218, 40, 40], rightSpeaker: [310, 218, 40, 40], logo: [380, 264, 56, 8],
    l: [104, 224, 60, 16], r: [412, 224, 60, 16], dpad: [18, 226, 66, 66], face: [490, 230, 70, 70],
    start: [412, 284, 60, 14], select: [342, 284, 60, 14], tools: [96, 289, 176, 20],
  },
};

/** @type {Shape} For a phone held upright: large buttons under both screens. */
const UPRIGHT = {
  width: 272, height: 590,
  parts: {
    lid: [0, 0, 272, 210], base: [0, 218, 272, 372], plate: [8, 207, 256, 14],
    upper: [8, 9, 256, 192], lower: [8, 227, 256, 192],
    l: [8, 429, 56, 22], r: [208, 429, 56, 22], select: [76, 430, 56, 20], start: [140, 430, 56, 20],
    dpad: [8, 464, 96, 96], face: [164, 462, 100, 100],
    tools: [74, 563, 124, 20], logo: [108, 470, 56, 8],
  },
};

/** @type {Shape} For a phone held sideways: the screens between the thumbs. */
const SIDEWAYS = {
  width: 756, height: 290,
  parts: {
    lid: [0, 0, 375, 290], base: [381, 0, 375, 290],
    hinge: [373, 14, 10, 262], plate: [112, 12, 256, 18],
    upper: [112, 44, 256, 192], lower: [388, 44, 256, 192], logo: [488, 17, 56, 8],
    l: [14, 16, 80, 30], r: [662, 16, 80, 30], dpad: [6, 96, 96, 96], face: [652, 94, 100, 100],
    select: [20, 248, 68, 28], start: [668, 248, 68, 28], tools: [140, 250, 200, 28],
    rightSpeaker: [496, 245, 40, 40],
  },
};

// On a phone's small, dense screen, size matters more than pixels of exactly equal width.
const LEAST_FILL_ON_A_PHONE = 0.92;

/**
 * How many of the display's pixels one of the console's would take.
 * @param {Shape} shape
 * @param {boolean} forFingers
 */
function scaleOf(shape, forFingers) {
  const { clientWidth, clientHeight } = document.body;
  const most = devicePixelRatio * Math.min(clientWidth / shape.width, clientHeight / shape.height);
  const whole = Math.floor(most);
  const wastesRoom = forFingers && whole < LEAST_FILL_ON_A_PHONE * most;
  return whole === 0 || wastesRoom ? most : whole;
}

/** @param {string} layout */
export function fitHandheld(layout) {
  const forFingers = matchMedia("(pointer: coarse)").matches;
  const shapes = forFingers ? [UPRIGHT, SIDEWAYS, CLAMSHELL] : [CLAMSHELL, BOOK, UPRIGHT];
  const scales = shapes.map((shape) => scaleOf(shape, forFingers));
  const best = Math.max(...scales);
  const shape = shapes[scales.indexOf(best)];
  for (const part of elements("#handheld > *")) {
    const box = shape.parts[part.id];
    part.hidden = !box;
    if (box) {
      const [left, top, width, height] = box.map((length) => `${length}px`);
      Object.assign(part.style, { left, top, width, height });
    }
  }
  const scale = best / devicePixelRatio;
  const left = margin(document.body.clientWidth - scale * shape.width);
  const top = margin(document.body.clientHeight - scale * shape.height);
  const handheld = element("handheld");
  handheld.style.transform = `translate(${left}px, ${top}px) scale(${scale})`;
  handheld.classList.toggle("for-fingers", shape === UPRIGHT || forFingers);
  handheld.hidden = false;
}

/**
 * Half of the spare room, in whole pixels of the display, so that the picture stays sharp.
 * @param {number} spare
 */
function margin(spare) {
  return Math.round((spare / 2) * devicePixelRatio) / devicePixelRatio;
}
