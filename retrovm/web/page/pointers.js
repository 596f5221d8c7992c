// Fingers and the mouse. Each keeps the job that it began with: stylus, D-pad, tool or buttons.

import { element, elements } from "./dom.js";
import { bitOf } from "./latch.js";
import { BUTTONS } from "./machine.js";

/** @import { Latch, Point } from "./latch.js" */
/** @typedef {{move: (event: PointerEvent) => void, lift: (event: PointerEvent) => void}} Job */
/** @typedef {{clientX: number, clientY: number}} Place */

const DPAD_DEAD_ZONE = 0.08; // As a share of the D-pad's width.
const DIAGONAL_SLOPE = 0.5; // Below this, a lean counts as straight.
const REACH = 0.2; // How far a finger may miss a button, as a share of the button's height.
const DPAD_REACH = 0.1; // The same for the D-pad, as a share of its width.

/**
 * @param {Latch} latch
 * @param {import("./tools.js").Actions} tools
 */
export function watchPointers(latch, tools) {
  /** @type {Map<number, Job>} */
  const jobs = new Map();
  const handheld = element("handheld");
  handheld.addEventListener("pointerdown", (event) => {
    window.focus(); // Inside another page, keys would otherwise stay with that one.
    // A tool that was reached with Tab would keep Space and Enter from the game.
    if (document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
    const job = event.button === 0 && jobFor(event, latch, tools);
    if (!job) return;
    if (event.isTrusted) handheld.setPointerCapture(event.pointerId); // A drag may leave the page.
    jobs.set(event.pointerId, job);
    job.move(event);
  });
  addEventListener("pointermove", (event) => jobs.get(event.pointerId)?.move(event));
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    addEventListener(type, (event) => {
      jobs.get(event.pointerId)?.lift(event);
      jobs.delete(event.pointerId);
    });
  }
  addEventListener("blur", () => jobs.clear());

  // These would take the focus, select, magnify, zoom or open a menu. iOS ignores the CSS for some.
  for (const type of ["mousedown", "contextmenu", "touchstart", "gesturestart"]) {
    handheld.addEventListener(type, (event) => event.preventDefault(), { passive: false });
  }
}

/** Keeps a swipe or the wheel on a dialog from scrolling a page that has this one in a frame. */
export function containScrolling() {
  /** @type {(event: Event, at: Place) => void} */
  const contain = (event, at) => {
    const box = event.target instanceof Element && event.target.closest("dialog");
    if (!box || !event.cancelable) return;
    // The CSS contains only a dialog that can scroll, and never its backdrop.
    const scrollsItself = box.scrollHeight > box.clientHeight && isOver(at, box);
    if (!scrollsItself) event.preventDefault();
  };
  // A listener on the dialog itself cannot stop the wheel over its backdrop.
  addEventListener("touchmove", (event) => contain(event, event.changedTouches[0]), { passive: false });
  addEventListener("wheel", (event) => {
    if (!event.ctrlKey) contain(event, event); // With Ctrl, the wheel zooms.
  }, { passive: false });
}

/**
 * This goes by the place, since a browser moves a touch's target to any button that is near.
 * @param {PointerEvent} event
 * @param {Latch} latch
 * @param {import("./tools.js").Actions} tools
 * @returns {Job | null}
 */
function jobFor(event, latch, tools) {
  if (isOver(event, element("lower"))) {
    if (latch.stylus.now) return null; // There is only one stylus.
    return { move: (at) => latch.stylus.set(pixelUnder(at)), lift: () => latch.stylus.set(null) };
  }
  const tool = Object.keys(tools).find((id) => isOver(event, element(id)));
  if (tool) return toolJob(element(tool), tools[tool]);
  const source = `pointer ${event.pointerId}`;
  const read = isOver(event, element("dpad"), DPAD_REACH) ? directionsUnder : buttonsUnder;
  return { move: (at) => latch.hold(source, read(at)), lift: () => latch.hold(source, 0) };
}

/**
 * A second finger makes no click. Its lifting counts as the gesture that full screen needs.
 * @param {HTMLElement} button
 * @param {() => void} action
 * @returns {Job}
 */
function toolJob(button, action) {
  return {
    move() {},
    lift(at) {
      if (at.type === "pointerup" && isOver(at, button, REACH)) action();
    },
  };
}

/**
 * @param {Place} place
 * @param {HTMLElement} part
 * @param {number} reach A margin, as a share of the part's height.
 */
function isOver({ clientX, clientY }, part, reach = 0) {
  const { left, top, right, bottom, height } = part.getBoundingClientRect();
  const margin = reach * height;
  const isAcross = left - margin <= clientX && clientX < right + margin;
  return isAcross && top - margin <= clientY && clientY < bottom + margin;
}

/**
 * @param {PointerEvent} event
 * @returns {Point}
 */
function pixelUnder({ clientX, clientY }) {
  const screen = /** @type {HTMLCanvasElement} */ (element("lower"));
  const box = screen.getBoundingClientRect();
  /** @type {(share: number, pixels: number) => number} */
  const pixel = (share, pixels) => Math.max(0, Math.min(pixels - 1, Math.floor(share * pixels)));
  return [
    pixel((clientX - box.left) / box.width, screen.width),
    pixel((clientY - box.top) / box.height, screen.height),
  ];
}

/** @param {PointerEvent} event */
function directionsUnder({ clientX, clientY }) {
  const box = element("dpad").getBoundingClientRect();
  const x = (clientX - box.left) / box.width - 0.5;
  const y = (clientY - box.top) / box.height - 0.5;
  if (Math.hypot(x, y) < DPAD_DEAD_ZONE) return 0;
  let bits = 0;
  if (Math.abs(x) > DIAGONAL_SLOPE * Math.abs(y)) bits |= x < 0 ? BUTTONS.left : BUTTONS.right;
  if (Math.abs(y) > DIAGONAL_SLOPE * Math.abs(x)) bits |= y < 0 ? BUTTONS.up : BUTTONS.down;
  return bits;
}

/**
 * A thumb between two neighbouring buttons presses both.
 * @param {PointerEvent} event
 */
function buttonsUnder({ clientX, clientY }) {
  let bits = 0;
  for (const button of elements(":not(#dpad) > [data-button]")) {
    // Each button is a circle, or a circle drawn out sideways.
    const box = button.getBoundingClientRect();
    const radius = box.height / 2;
    const nearestX = Math.max(box.left + radius, Math.min(box.right - radius, clientX));
    const distance = Math.hypot(clientX - nearestX, clientY - box.top - radius);
    if (distance < radius + REACH * box.height) bits |= bitOf(button.dataset.button);
  }
  return bits;
}
