// The third column: both stacks, the variables, memory and the log.

import "./inside.css";
import { make } from "../dom.ts";
import type { Moment } from "../protocol.ts";
import type { Mode, Studio } from "../studio.ts";
import { callsPanel } from "./calls.ts";
import { logPanel } from "./log.ts";
import { memoryPanel } from "./memory.ts";
import { setText, type Shown } from "./panel.ts";
import { stackPanel } from "./stack.ts";
import { variablesPanel } from "./variables.ts";

const REDRAW_MS = 250; // while the machine runs too quickly to be followed

function hint(mode: Mode, moment: Moment | null): string {
  if (!moment) return "The inside of the machine will appear here.";
  if (moment.ending === "halted") return "The program has ended. Step back to see how it got here.";
  if (moment.ending === "fault") return "A fault stopped the program. Step back to see why.";
  if (mode === "playing") return "Each frame's end. Choose Slow, or step, to see every word.";
  return `Next instruction: ${moment.view.instruction}`;
}

export function mountInside(parent: HTMLElement, studio: Studio): void {
  const stack = stackPanel();
  const calls = callsPanel((index, word) => {
    studio.selectCall(index);
    if (word) studio.emit("reveal", word);
  });
  const memory = memoryPanel(studio.engine);
  const variables = variablesPanel(memory.showAddress);
  const log = logPanel();
  const hintLine = make("p", { className: "inside-hint" }, hint(studio.mode, null));
  const stacks = make("div", { className: "inside-stacks" }, stack.element, calls.element);
  parent.append(make("div", { className: "inside" }, hintLine, stacks, variables.element, memory.element, log.element));

  let drawn: Moment | null = null;
  let timer: number | undefined;
  const isRunning = () => studio.mode === "playing" || studio.mode === "moving";

  function draw(): void {
    clearTimeout(timer);
    timer = undefined;
    const now = studio.moment;
    if (!now) return;
    const shown: Shown = {
      now,
      before: isRunning() ? drawn : studio.before,
      isRunning: isRunning(),
      isNew: now !== drawn,
      call: Math.min(studio.selectedCall, now.view.calls.length - 1),
    };
    drawn = now;
    stack.element.hidden = studio.build?.isBasic ?? false;
    setText(hintLine, hint(studio.mode, now));
    for (const panel of [stack, calls, variables, memory, log]) panel.draw(shown);
  }

  function update(): void {
    if (isRunning()) timer ??= setTimeout(draw, REDRAW_MS);
    else draw();
  }

  studio.on("moment", () => {
    // The log comes only when it has changed, and perhaps with a moment that is never drawn.
    if (studio.moment?.log) log.setLines(studio.moment.log);
    update();
  });
  studio.on("mode", update);
  studio.on("call", update);
  studio.on("project", () => {
    drawn = null;
    variables.clearFilter();
  });
}
