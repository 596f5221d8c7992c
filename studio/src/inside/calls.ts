// The return stack, as the calls that are under way. The innermost is on top.

import { make } from "../dom.ts";
import type { Call, Place } from "../protocol.ts";
import { List } from "./list.ts";
import { animateStep } from "./motion.ts";
import { section, setText, span, type Panel, type Shown } from "./panel.ts";

/** How many calls, from the outermost inward, are of the same routines in both. */
function keptCalls(before: Call[], now: Call[]): number {
  let kept = 0;
  while (kept < now.length && before.at(-1 - kept)?.routine === now.at(-1 - kept)?.routine) kept++;
  return kept;
}

function card({ routine, picture, word }: Call, kind: "kept" | "pushed" | "popped"): HTMLElement {
  const title = `${routine} ${picture}${word ? `\n${word.file}, line ${word.line}` : ""}`;
  const parts = [span("routine", routine), span("line", word ? `line ${word.line}` : ""), span("picture", picture)];
  return make("div", { className: `call ${kind}`, title }, ...parts);
}

export function callsPanel(onSelect: (index: number, word: Place | null) => void): Panel {
  let calls: Call[] = [];
  const depth = span("detail");
  const list = new List({
    label: "Calls",
    rowHeight: 34,
    placeholder: "Each routine that is under way will stand on the one that called it.",
    onSelect: (index) => onSelect(index, calls[index].word),
  });
  const returned = make("div", { className: "returned", ariaHidden: "true" });
  list.content.append(returned);

  function draw({ now, before, isRunning, isNew, call }: Shown): void {
    calls = now.view.calls;
    const oldCalls = before && !isRunning ? before.view.calls : calls;
    const kept = keptCalls(oldCalls, calls);
    const makeRow = (index: number) => card(calls[index], index < calls.length - kept ? "pushed" : "kept");
    list.show(calls.length, call, (index) => make("div", {}, makeRow(index)));
    setText(depth, `${calls.length} deep`);
    if (!isNew || isRunning) return;
    const ended = oldCalls.length > kept ? oldCalls.at(-1 - kept) : undefined;
    returned.replaceChildren(...(ended ? [card(ended, "popped")] : []));
    returned.style.setProperty("--kept", `${kept}`);
    list.bringIntoSight([call]);
    animateStep(list.element);
  }

  return { element: section("inside-calls", [make("h2", {}, "Calls"), depth], list.element), draw };
}
