// Prints the lines that a program logs, but never so many that they flood the browser's console.

// The desktop has the same limits, in `log_printer.py`.
const BURST_LINES = 5000;
const LINES_A_SECOND = 200;

export class LogPrinter {
  #lastTime = performance.now();
  #allowance = BURST_LINES;
  #isLeavingOut = false;

  /** @param {string} line */
  print(line) {
    const now = performance.now();
    const earned = ((now - this.#lastTime) / 1000) * LINES_A_SECOND;
    this.#allowance = Math.min(this.#allowance + earned, BURST_LINES);
    this.#lastTime = now;
    if (this.#allowance < (this.#isLeavingOut ? LINES_A_SECOND : 1)) {
      if (!this.#isLeavingOut) console.warn("The program prints too fast, so lines are left out here");
      this.#isLeavingOut = true;
      return;
    }
    this.#isLeavingOut = false;
    this.#allowance -= 1;
    // A lone argument is printed as it is, even if it has a % in it.
    console.log(line);
  }
}
