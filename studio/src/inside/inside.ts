// The third column: both stacks, the variables, memory and the log.

import "./inside.css";
import { make } from "../dom.ts";
import type { Moment } from "../protocol.ts";
import type { Studio } from "../studio.ts";
import { callsPanel } from "./calls.ts";
import { logPanel } from "./log.ts";
import { memoryPanel } from "./memory.ts";
import { setText, type Shown } from "./panel.ts";
import { stackPanel } from "./stack.ts";
import { variablesPanel } from "./variables.ts";

const REDRAW_MS = 250; // while the machine runs too quickly to be followed

const isRunning = ({ mode }: Studio) => mode === "playing" || mode === "moving";

function hint({ mode, build }: Studio, moment: Moment): string {
  if (moment.ending === "halted") return "The program has ended. Step back to see how it got here.";
  if (moment.ending === "fault") return "A fault stopped the program. Step back to see why.";
  if (mode === "playing") return "To see each word, press Slow, or step with Ctrl+Period.";
  if (mode === "moving") return "The machine is on its way to another moment…";
  return build?.isBasic ? "Choose a call to see its line." : `Next instruction: ${moment.view.instruction}`;
}

/** Puts empty panels in the column, and gives what fills them. */
function makePanels(parent: HTMLElement, studio: Studio) {
  const stack = stackPanel();
  const calls = callsPanel((index, word) => {
    studio.selectCall(index);
    if (word) studio.emit("reveal", word);
  });
  const memory = memoryPanel(studio.engine);
  const variables = variablesPanel(memory.showAddress);
  const log = logPanel();
  const hintLine = make("p", { className: "inside-hint" }, "Once the program is ready, watch it work here.");
  const stacks = make("div", { className: "inside-stacks" }, stack.element, calls.element);
  const lower = [variables.element, memory.element, log.element];
  parent.replaceChildren(make("div", { className: "inside" }, hintLine, stacks, ...lower));
  let drawn: Moment | null = null;

  function draw(now: Moment): void {
    const shown: Shown = {
      now,
      before: isRunning(studio) ? drawn : studio.before,
      isRunning: isRunning(studio),
      isNew: now !== drawn,
      call: studio.selectedCall,
    };
    drawn = now;
    stack.element.hidden = studio.build?.isBasic ?? false;
    setText(hintLine, hint(studio, now));
    for (const panel of [stack, calls, variables, memory, log]) panel.draw(shown);
  }

  return { draw, setLog: log.setLines };
}

export function mountInside(parent: HTMLElement, studio: Studio): void {
  let panels = makePanels(parent, studio);
  let timer: number | undefined;

  function draw(): void {
    clearTimeout(timer);
    timer = undefined;
    if (studio.moment) panels.draw(studio.moment);
  }

  function update(): void {
    if (isRunning(studio)) timer ??= setTimeout(draw, REDRAW_MS);
    else draw();
  }

  studio.on("project", () => (panels = makePanels(parent, studio)));
  studio.on("moment", () => {
    // The log comes only when it has changed, and perhaps with a moment that is never drawn.
    if (studio.moment?.log) panels.setLog(studio.moment.log);
    update();
  });
  studio.on("mode", update);
  studio.on("call", draw);
}
