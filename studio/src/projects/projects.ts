// The header's menus, and the opening of what the address names.

import "./projects.css";
import { make } from "../dom.ts";
import { listExamples, type Example } from "../examples.ts";
import { showError } from "../notices.ts";
import { downloadItems } from "../share/downloads.ts";
import { showShare } from "../share/share.ts";
import { Address } from "./address.ts";
import type { Keeper } from "./keeper.ts";
import { projectItems } from "./manage.ts";
import { makeMenu, type MenuItem } from "./menu.ts";
import { makeStatus, offerCopies, warnOfUnsaved } from "./status.ts";

export async function mountProjects(parent: HTMLElement, keeper: Keeper): Promise<void> {
  const address = new Address(keeper);
  if (!keeper.studio.isEmbedded) mountMenus(parent, keeper, address);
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
}
