// The selected call's own variables, and then the program's global ones.

import { make } from "../dom.ts";
import type { Variable } from "../protocol.ts";
import { List } from "./list.ts";
import { section, span, type Panel, type Shown } from "./panel.ts";

const MANY = 10; // More than this get a filter.

interface Row extends Variable {
  isOwn: boolean;
  /** What it held before, if that has changed. */
  oldText: string | undefined;
}

function compare(now: Variable[], before: Variable[], isOwn: boolean): Row[] {
  const oldTexts = new Map(before.map(({ name, text }) => [name, text]));
  return now.map(({ name, text, address }) => {
    const oldText = oldTexts.get(name);
    return { name: isOwn ? `.${name}` : name, text, address, isOwn, oldText: oldText === text ? undefined : oldText };
  });
}

/** A call's own are compared with those of the call that was as deep before. */
function variableRows({ now, before, call }: Shown): Row[] {
  const { calls, variables } = now.view;
  const oldCall = before?.view.calls.at(call - calls.length);
  const oldOwn = oldCall?.routine === calls[call].routine ? oldCall.variables : [];
  return [...compare(calls[call].variables, oldOwn, true), ...compare(variables, before?.view.variables ?? [], false)];
}

function makeRow({ name, text, isOwn, oldText }: Row, isRunning: boolean): HTMLElement {
  const className = `${isOwn ? "own" : "global"}${oldText === undefined ? "" : " changed"}`;
  const was = oldText === undefined || isRunning ? [] : [span("was", `was ${oldText}`)];
  return make("div", { className, title: `${name} = ${text}` }, span("name", name), ...was, span("value", text));
}

export function variablesPanel(onChoose: (address: number) => void): Panel {
  let all: Row[] = [];
  let rows: Row[] = [];
  let chosenName = "";
  let isRunning = false;
  let call = 0;
  const filter = make("input", { type: "search", ariaLabel: "Filter the variables", placeholder: "filter" });
  Object.assign(filter, { hidden: true, spellcheck: false, oninput: drawRows });
  const list = new List({
    label: "Variables",
    rowHeight: 19,
    placeholder: "The program's variables will be listed here, and light up as they change.",
    onSelect(index) {
      chosenName = rows[index].name;
      onChoose(rows[index].address);
      drawRows();
      list.bringIntoSight([index]); // Memory may have opened, and taken room from this list.
    },
  });

  function drawRows(): void {
    const wanted = filter.value.trim().toLowerCase();
    rows = all.filter(({ name }) => name.toLowerCase().includes(wanted));
    const selected = rows.findIndex(({ name }) => name === chosenName);
    const emptyText = wanted ? "No variable has such a name." : "There are no variables here.";
    list.show(rows.length, selected, (index) => makeRow(rows[index], isRunning), emptyText);
  }

  function draw(shown: Shown): void {
    [all, isRunning] = [variableRows(shown), shown.isRunning];
    filter.toggleAttribute("hidden", all.length <= MANY && !filter.value);
    drawRows();
    if (shown.call !== call) list.bringIntoSight([0]); // The own variables are at the top.
    call = shown.call;
    if (!shown.isNew || isRunning) return;
    list.bringIntoSight(rows.flatMap((row, index) => (row.oldText === undefined ? [] : [index])));
  }

  const element = section("inside-variables", [make("h2", {}, "Variables"), filter], list.element);
  return { element, draw };
}
