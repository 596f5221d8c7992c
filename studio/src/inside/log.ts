// The lines that the program has logged up to this moment.

import { make } from "../dom.ts";
import type { Moment } from "../protocol.ts";
import { foldingSection, setChildren, span, type Panel } from "./panel.ts";

type Lines = NonNullable<Moment["log"]>;

const END_SLACK = 4; // pixels

function makeRow({ frame, text }: Lines[number]): HTMLElement {
  return make("div", {}, make("span", { className: "frame", title: `Frame ${frame}` }, `${frame}`), span("text", text));
}

export function logPanel(): Panel & { setLines: (lines: Lines) => void } {
  let lines: Lines = [];
  let drawn: Lines | null = null;
  const rows = make("div", { className: "rows", role: "log", ariaLive: "off", ariaLabel: "Log", tabIndex: 0 });
  const element = foldingSection("inside-log", "Log", rows);

  function draw(): void {
    if (lines === drawn || !element.open) return;
    drawn = lines;
    const isAtEnd = rows.scrollHeight - rows.scrollTop - rows.clientHeight <= END_SLACK;
    const note = make("p", { className: "inside-note" }, "What the program logs will appear here.");
    setChildren(rows, lines.length ? lines.map(makeRow) : [note]);
    if (isAtEnd) rows.scrollTop = rows.scrollHeight;
  }

  element.open = true;
  element.ontoggle = draw;
  return { element, draw, setLines: (latest) => (lines = latest) };
}
