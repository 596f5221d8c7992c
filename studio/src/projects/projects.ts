// The header's menus, and the opening of what the address names.

import "./projects.css";
import { make } from "../dom.ts";
import { listExamples, type Example } from "../examples.ts";
import { showError } from "../notices.ts";
import { downloadItems } from "../share/downloads.ts";
import { FILE_SUFFIX } from "../share/payload.ts";
import { showShare } from "../share/share.ts";
import type { Studio } from "../studio.ts";
import { Address } from "./address.ts";
import { Keeper } from "./keeper.ts";
import { openProjectFile, projectItems } from "./manage.ts";
import { makeMenu, type MenuItem } from "./menu.ts";
import { makeStatus, offerCopies, warnOfUnsaved } from "./status.ts";

let openDropped: ((file: File) => Promise<void>) | undefined;

function takeDrop(event: DragEvent): void {
  const file = [...(event.dataTransfer?.files ?? [])].find(({ name }) => name.endsWith(FILE_SUFFIX));
  if (!file || !openDropped) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  openDropped(file).catch(showError);
}

// This listens before any panel is mounted, and so ahead of the editor, which takes all other files.
addEventListener("drop", takeDrop, { capture: true });

export async function mountProjects(parent: HTMLElement, studio: Studio): Promise<void> {
  const keeper = new Keeper(studio);
  const address = new Address(keeper);
  if (!studio.isEmbedded) mountMenus(parent, keeper, address);
  await address.follow();
}

function mountMenus(parent: HTMLElement, keeper: Keeper, address: Address): void {
  const { studio } = keeper;
  let examples: Example[] = [];
  listExamples().then((list) => (examples = list), showError);

  function exampleItems(group: Example["group"]): MenuItem[] {
    return examples
      .filter((example) => example.group === group)
      .map(({ name, title, main }) => ({
        label: title,
        detail: group === "lesson" ? "" : main,
        isCurrent: keeper.current?.example === name && !keeper.isOwn(keeper.current),
        action: () => address.go({ example: name }),
      }));
  }

  const share = make("button", { onclick: () => keeper.current && showShare(studio, keeper.current.name) }, "Share");
  parent.append(
    makeMenu("Projects", () => projectItems(keeper, address)),
    makeMenu("Examples", () => ["ROMs", ...exampleItems("rom"), "Examples", ...exampleItems("example")]),
    makeMenu("Lessons", () => exampleItems("lesson")),
    makeMenu("Download", () => (keeper.current ? downloadItems(studio, keeper.current.name) : ["Nothing is open"])),
    share,
    makeStatus(keeper),
  );
  warnOfUnsaved(keeper);
  offerCopies(keeper, address);
  openDropped = (file) => openProjectFile(keeper, file);
}
