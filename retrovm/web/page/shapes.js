// The handheld's shapes, measured in the console's pixels.
//
// PLAY AGAIN takes the place of START and SELECT. The tools keep out of the D-pad's margin, which
// is a tenth of its width. In a shape for fingers they have 30 CSS pixels even on a small phone.

/**
 * @typedef {object} Shape
 * @property {number} width
 * @property {number} height
 * @property {"packed" | "columns" | "ends"} tools How the tools lie in their box; see style.css.
 * @property {Record<string, number[]>} parts Left, top, width and height, by element id. A shape
 *   with one screen calls it `screen`.
 */

// For a keyboard and a mouse: small buttons, each with the name of its key.

/** @type {Shape} The screens one above the other, with the buttons beside them. */
const CLAMSHELL = {
  width: 440, height: 456, tools: "packed",
  parts: {
    lid: [4, 4, 432, 218], base: [4, 234, 432, 218],
    hinge: [14, 219, 412, 18], plate: [86, 219, 268, 18],
    upper: [92, 16, 256, 192], lower: [92, 248, 256, 192],
    leftSpeaker: [26, 92, 40, 40], rightSpeaker: [374, 92, 40, 40], logo: [18, 196, 56, 8],
    l: [16, 246, 60, 16], r: [364, 246, 60, 16], dpad: [13, 292, 66, 66], face: [358, 295, 70, 70],
    start: [364, 385, 60, 14], select: [364, 418, 60, 14],
    tools: [12, 398, 68, 42], again: [360, 398, 68, 42],
  },
};

/** @type {Shape} The screens side by side, with the buttons below. */
const BOOK = {
  width: 576, height: 320, tools: "packed",
  parts: {
    lid: [4, 2, 278, 316], base: [294, 2, 278, 316],
    hinge: [281, 14, 14, 292], plate: [96, 262, 176, 18],
    upper: [15, 14, 256, 192], lower: [305, 14, 256, 192],
    leftSpeaker: [226, 216, 40, 40], rightSpeaker: [310, 216, 40, 40], logo: [380, 262, 56, 8],
    l: [104, 222, 60, 16], r: [412, 222, 60, 16], dpad: [18, 224, 66, 66], face: [490, 228, 70, 70],
    start: [412, 282, 60, 14], select: [342, 282, 60, 14],
    tools: [96, 287, 176, 20], again: [346, 280, 124, 26],
  },
};

/** @type {Shape} One screen, with the buttons beside it. */
const SLATE = {
  width: 432, height: 236, tools: "packed",
  parts: {
    base: [2, 2, 428, 232], screen: [88, 12, 256, 192], plate: [84, 213, 264, 14],
    l: [12, 12, 60, 16], r: [360, 12, 60, 16], dpad: [9, 66, 66, 66], face: [354, 66, 70, 70],
    start: [360, 164, 60, 14], select: [360, 197, 60, 14],
    tools: [9, 182, 68, 42], again: [355, 182, 68, 42],
  },
};

// For fingers: large buttons under the thumbs.

/**
 * The buttons of a narrow shape, which take 191 pixels from `top` downward.
 * @param {number} top
 */
function buttonsBelow(top) {
  return {
    l: [8, top + 3, 56, 22], r: [208, top + 3, 56, 22],
    select: [76, top + 4, 56, 20], start: [140, top + 4, 56, 20], again: [76, top, 120, 36],
    dpad: [8, top + 38, 96, 96], face: [164, top + 36, 100, 100], logo: [106, top + 120, 56, 8],
    tools: [8, top + 144, 256, 40],
  };
}

/** @type {Shape} For a tall phone held upright: everything in one column. */
const UPRIGHT = {
  width: 272, height: 618, tools: "packed",
  parts: {
    lid: [0, 0, 272, 210], base: [0, 218, 272, 400], plate: [8, 207, 256, 14],
    upper: [8, 9, 256, 192], lower: [8, 227, 256, 192], ...buttonsBelow(427),
  },
};

/** @type {Shape} For a short phone held upright: the tools move up beside the upper screen. */
const COMPACT = {
  width: 372, height: 532, tools: "columns",
  parts: {
    lid: [0, 0, 372, 210], base: [0, 218, 372, 314],
    hinge: [12, 207, 348, 14], plate: [58, 207, 256, 14],
    upper: [58, 9, 256, 192], lower: [58, 227, 256, 192], tools: [6, 12, 360, 186],
    leftSpeaker: [7, 244, 40, 40], rightSpeaker: [325, 244, 40, 40], logo: [156, 448, 56, 8],
    l: [7, 364, 40, 40], r: [325, 364, 40, 40], dpad: [12, 427, 96, 96], face: [260, 425, 100, 100],
    select: [122, 490, 58, 24], start: [188, 490, 58, 24], again: [124, 474, 120, 42],
  },
};

/** @type {Shape} For a squarish display: the screens one above the other, between the thumbs. */
const TOWER = {
  width: 496, height: 428, tools: "columns",
  parts: {
    lid: [0, 0, 496, 210], base: [0, 218, 496, 210],
    hinge: [14, 207, 468, 14], plate: [120, 207, 256, 14],
    upper: [120, 9, 256, 192], lower: [120, 227, 256, 192], tools: [24, 14, 448, 182],
    l: [20, 229, 80, 24], r: [396, 229, 80, 24], dpad: [11, 267, 96, 96], face: [388, 263, 100, 100],
    select: [26, 386, 68, 26], start: [402, 386, 68, 26], again: [390, 368, 96, 52],
  },
};

/** @type {Shape} For a phone held sideways: the screens side by side, between the thumbs. */
const SIDEWAYS = {
  width: 756, height: 298, tools: "packed",
  parts: {
    lid: [0, 0, 375, 298], base: [381, 0, 375, 298],
    hinge: [373, 14, 10, 270], plate: [112, 12, 256, 18],
    upper: [112, 44, 256, 192], lower: [388, 44, 256, 192],
    rightSpeaker: [496, 248, 40, 40], logo: [488, 17, 56, 8],
    l: [14, 16, 80, 30], r: [662, 16, 80, 30], dpad: [6, 96, 96, 96], face: [652, 94, 100, 100],
    select: [20, 254, 68, 28], start: [668, 254, 68, 28],
    tools: [112, 245, 256, 46], again: [650, 244, 96, 46],
  },
};

/** @type {Shape} For a tablet: the screens side by side, above the thumbs. */
const SPREAD = {
  width: 560, height: 400, tools: "packed",
  parts: {
    base: [0, 0, 560, 400], plate: [152, 220, 256, 18],
    upper: [14, 14, 256, 192], lower: [290, 14, 256, 192],
    l: [18, 222, 100, 30], r: [442, 222, 100, 30], dpad: [14, 274, 108, 108], face: [436, 272, 112, 112],
    select: [184, 268, 88, 30], start: [288, 268, 88, 30],
    tools: [136, 330, 288, 56], again: [184, 256, 192, 56],
  },
};

/** @type {Shape} One screen, for a phone held upright. */
const BRICK = {
  width: 272, height: 426, tools: "packed",
  parts: {
    base: [0, 0, 272, 426], screen: [8, 10, 256, 192], plate: [8, 213, 256, 14], ...buttonsBelow(235),
  },
};

/** @type {Shape} One screen, for a phone held sideways. */
const BAR = {
  width: 508, height: 232, tools: "ends",
  parts: {
    base: [0, 0, 508, 232], screen: [126, 10, 256, 192], plate: [126, 211, 256, 14],
    l: [22, 9, 80, 22], r: [406, 9, 80, 22], dpad: [14, 43, 96, 96], face: [396, 39, 100, 100],
    select: [28, 153, 68, 22], start: [412, 153, 68, 22],
    tools: [8, 188, 492, 35], again: [396, 146, 100, 35],
  },
};

/** @type {Record<string, {mouse: Shape[], fingers: Shape[]}>} Of two as large, the first wins. */
export const LAYOUTS = {
  auto: { mouse: [CLAMSHELL, BOOK, UPRIGHT], fingers: [COMPACT, UPRIGHT, SIDEWAYS, SPREAD, TOWER] },
  stacked: { mouse: [CLAMSHELL, UPRIGHT], fingers: [COMPACT, UPRIGHT, TOWER] },
  beside: { mouse: [BOOK], fingers: [SIDEWAYS, SPREAD] },
  top: { mouse: [SLATE, BRICK], fingers: [BRICK, BAR] },
  bottom: { mouse: [SLATE, BRICK], fingers: [BRICK, BAR] },
};

/** These leave room for the names of the keys. */
export const WITH_KEY_NAMES = [CLAMSHELL, BOOK, SLATE];
