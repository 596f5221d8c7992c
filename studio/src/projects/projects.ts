// The header's menus, and the opening of what the address names.

import "./projects.css";
import { make } from "../dom.ts";
import { isLesson, listExamples, type Example } from "../examples.ts";
import { addressOfLesson, isPassed } from "../lessons/progress.ts";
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
        detail: main,
        isCurrent: keeper.current?.example === name && !keeper.isOwn(keeper.current),
        action: () => address.go({ example: name }),
      }));
  }

  function lessonItems(): MenuItem[] {
    const { current } = keeper;
    const lessons = examples.filter(({ group }) => group === "lesson");
    const items: MenuItem[] = lessons.map(({ name, title }, index) => ({
      label: `${index + 1}. ${title}`,
      detail: isPassed(name) ? "✓ Passed" : "",
      isCurrent: current?.example === name,
      action: () => address.go(addressOfLesson(keeper, name)),
    }));
    const open = lessons.find(({ name }) => name === current?.example);
    if (!open || !current || !keeper.isOwn(current)) return items;
    const action = () => address.go({ example: open.name });
    return [...items, "This lesson", { label: "Start afresh", detail: "Your copy stays in Projects", action }];
  }

  const start = make("a", { id: "start-here", href: "#example=01-stack", hidden: true }, "New here? Start with lesson 1");
  studio.on("project", () => (start.hidden = isLesson(studio.project) || keeper.list().length > 0));

  const share = make("button", { onclick: () => keeper.current && showShare(studio, keeper.current.name) }, "Share");
  parent.append(
    makeMenu("Projects", () => projectItems(keeper, address)),
    makeMenu("Examples", () => ["ROMs", ...exampleItems("rom"), "Examples", ...exampleItems("example")]),
    makeMenu("Lessons", () => lessonItems()),
    makeMenu("Download", () => (keeper.current ? downloadItems(studio, keeper.current.name) : ["Nothing is open"])),
    share,
    makeStatus(keeper),
    start,
  );
  warnOfUnsaved(keeper);
  offerCopies(keeper, address);
}
