// How a cell or a call comes onto its stack, and how it leaves.

const TIMING = { duration: 180, easing: "ease-out" };
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export function animateStep(stack: HTMLElement): void {
  if (reducedMotion.matches) return;
  for (const pushed of stack.querySelectorAll(".pushed")) {
    pushed.animate({ translate: ["0 -48px", "0 0"], opacity: [0, 1] }, TIMING);
  }
  // Where a popped one comes to rest is up to the style sheet.
  for (const popped of stack.querySelectorAll(".popped")) {
    popped.animate({ translate: "0 0", opacity: 1, offset: 0 }, TIMING);
  }
}
