// The data stack, as a column of cells that grows upward.

import { make } from "../dom.ts";
import type { Moment } from "../protocol.ts";
import { List } from "./list.ts";
import { animateStep } from "./motion.ts";
import { hex, section, setText, span, type Panel, type Shown } from "./panel.ts";

const POPPED_ABOVE_TOP = 3; // More would push the top cell out of sight.
const WIDE_DIGITS = 7;

/** How many cells, from the bottom up, a step in either direction has left as they were. */
function keptCells(before: Moment, now: Moment): number {
  if (before.cycles === now.cycles) return now.view.stack.length;
  const [earlier, later] = before.cycles < now.cycles ? [before.view, now.view] : [now.view, before.view];
  const untouched = Math.min(earlier.stack.length - earlier.cellsTaken, later.stack.length);
  let kept = 0;
  while (kept < untouched && earlier.stack[kept].value === later.stack[kept].value) kept++;
  return kept;
}

/** The machine's characters are ASCII's only from 32 to 126, and 92 is not. */
function otherForms(value: number): string {
  const isAscii = value >= 32 && value <= 126 && value !== 92;
  return `0x${hex(value, 2)}${isAscii ? ` '${String.fromCharCode(value)}'` : ""}`;
}

function cell(value: number, kind: "kept" | "pushed" | "popped", isTop: boolean): HTMLElement {
  const text = `${value}`;
  const className = `cell ${kind}${text.length > WIDE_DIGITS ? " wide" : ""}${isTop ? " top" : ""}`;
  const title = `${text} = ${otherForms(value)}${kind === "kept" ? "" : `, just ${kind}`}`;
  return make("span", { className, title }, text);
}

export function stackPanel(): Panel {
  const title = make("h2", {}, "Stack");
  const detail = span("detail");
  const list = new List({
    label: "Stack",
    rowHeight: 22,
    placeholder: "Numbers will pile up here as the program works on them.",
    onSelect(row) {
      selected = row;
      drawCells();
    },
  });
  const element = section("inside-stack", [title, detail], list.element);
  let shown: Shown;
  let selected = -1;

  /** Gives the row of the top cell. */
  function drawCells(): number {
    const { now, call } = shown;
    const before = shown.isRunning ? now : (shown.before ?? now);
    const [cells, oldCells, kept] = [now.view.stack, before.view.stack, keptCells(before, now)];
    const height = Math.max(cells.length, Math.min(oldCells.length, cells.length + POPPED_ABOVE_TOP));
    const isResult = now.ending === "halted" && cells.length > 0;

    function makeRow(row: number): HTMLElement {
      const index = height - 1 - row;
      const parts = [];
      if (index < cells.length) {
        const { name, value } = cells[index];
        parts.push(make("span", { className: "name", title: name }, name));
        parts.push(cell(value, index < kept ? "kept" : "pushed", index === cells.length - 1));
      }
      if (index >= kept && index < oldCells.length) {
        parts.push(cell(oldCells[index].value, "popped", row === 0 || index === oldCells.length - 1));
      }
      return make("div", { className: isResult || cells.at(index)?.call === call ? "own" : "outer" }, ...parts);
    }

    list.show(height, selected, makeRow, shown.isRunning ? "The stack is empty here, as it often is between frames." : "empty");
    element.classList.toggle("result", isResult);
    setText(title, isResult ? "Stack: the result" : "Stack");
    const chosen = cells.find((_, index) => index === height - 1 - selected);
    const size = cells.length ? `${cells.length} deep` : "";
    setText(detail, chosen ? otherForms(chosen.value) : size);
    return height - cells.length;
  }

  function draw(next: Shown): void {
    shown = next;
    if (shown.isNew) selected = -1;
    const top = drawCells();
    if (!shown.isNew || shown.isRunning) return;
    list.bringIntoSight([0]);
    list.bringIntoSight([top]);
    animateStep(list.element);
  }

  return { element, draw };
}
