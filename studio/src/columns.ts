// On a narrow screen, tabs choose which of the three columns is shown.

import { make, slot } from "./dom.ts";
import type { Studio } from "./studio.ts";

const COLUMNS = { write: "Source", machine: "Play", inside: "Inside" };

export function mountColumns(parent: HTMLElement, studio: Studio): void {
  const tabs = Object.entries(COLUMNS).map(([id, name]) => make("button", { value: id, onclick: () => show(id) }, name));

  function show(id: string): void {
    slot(id).parentElement?.setAttribute("data-shown", id);
    for (const tab of tabs) tab.ariaCurrent = String(tab.value === id);
  }

  parent.append(...tabs);
  show("machine");
  studio.on("reveal", () => show("write"));
}
