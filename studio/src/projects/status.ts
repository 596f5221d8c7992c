// Shows the project's name and whether it is saved, and what the user can do about it.

import { make, slot } from "../dom.ts";
import { showError } from "../notices.ts";
import { downloadProjectFile } from "../share/downloads.ts";
import type { Address } from "./address.ts";
import type { Keeper } from "./keeper.ts";
import { isSuperseded, type Work } from "./store.ts";

const REASONS = {
  full: "this browser's storage is full. Deleting another project makes room.",
  refused: "this browser refuses to store anything for this page.",
};

export function makeStatus(keeper: Keeper): HTMLElement {
  const name = make("strong", { id: "project-name" });
  const state = make("span", { id: "project-state" });
  function update(): void {
    const work = keeper.current;
    name.textContent = name.title = work?.name ?? "";
    state.textContent = work && describeState(keeper, work);
    state.className = work && keeper.unsaved.has(work) ? "unsaved" : "";
  }
  keeper.onChange(update);
  return make("div", { className: "project-status" }, name, state);
}

function describeState(keeper: Keeper, work: Work): string {
  if (keeper.unsaved.has(work)) return "Not saved";
  if (work.key === null) return "Edit to keep a copy";
  return isSuperseded(work) ? "Changed in another tab" : "Saved";
}

/** A warning cannot be closed: it goes when its project is saved or deleted. */
export function warnOfUnsaved(keeper: Keeper): void {
  const warnings = new Map<Work, HTMLElement>();
  keeper.onChange(() => {
    for (const [work, reason] of keeper.unsaved) {
      const text = `“${work.name}” is not saved: ${REASONS[reason]} Download it before you leave.`;
      if (warnings.get(work)?.firstChild?.textContent === text) continue;
      warnings.get(work)?.remove();
      const onclick = () => downloadProjectFile({ ...work, run: null }).catch(showError);
      warnings.set(work, showOffer("problem", text, make("button", { className: "primary", onclick }, "Download it")));
    }
    for (const [work, warning] of warnings) {
      if (keeper.unsaved.has(work)) continue;
      warning.remove();
      warnings.delete(work);
    }
  });
}

/** While an example is open and unedited, offers the latest edited copy of it. */
export function offerCopies(keeper: Keeper, address: Address): void {
  let offer: HTMLElement | undefined;
  keeper.studio.on("edit", () => offer?.remove());
  keeper.studio.on("project", () => {
    offer?.remove();
    const work = keeper.current;
    if (!work?.example || keeper.isOwn(work)) return;
    const copy = keeper.list().find(({ example }) => example === work.example);
    if (!copy) return;
    const onclick = () => address.go({ project: copy.name }).catch(showError);
    offer = showOffer(
      "note",
      `This is the original. You have an edited copy, “${copy.name}”.`,
      make("button", { className: "primary", onclick }, "Open my copy"),
      make("button", { ariaLabel: "Close", onclick: () => offer?.remove() }, "×"),
    );
  });
}

function showOffer(kind: string, text: string, ...buttons: HTMLElement[]): HTMLElement {
  const notice = make("div", { className: `notice ${kind}` }, make("p", {}, text), ...buttons);
  return slot("notices").appendChild(notice);
}
