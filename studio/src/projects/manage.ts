// The Projects menu: new, open, rename, duplicate and delete.

import { make } from "../dom.ts";
import { ask } from "../ask.ts";
import { showError } from "../notices.ts";
import { download } from "../share/downloads.ts";
import { FILE_SUFFIX, LONGEST_NAME, readFile } from "../share/payload.ts";
import type { Address } from "./address.ts";
import { unstored, type Keeper } from "./keeper.ts";
import type { MenuItem } from "./menu.ts";
import { readAll, type Work } from "./store.ts";

const NEW_ASSEMBLY = `.include "console.asm"

main: ( -- never )
    "Hello, " print  6 7 mul print_number
    halt
`;
const NEW_BASIC = `ACLS
PRINT "HELLO, ";6*7
`;

export function projectItems(keeper: Keeper, address: Address): MenuItem[] {
  const { current } = keeper;
  const start = (main: string, text: string) => keeper.open(unstored("Untitled", { files: { [main]: text }, main }));
  const items: MenuItem[] = [
    { label: "New assembly project", action: () => start("main.asm", NEW_ASSEMBLY) },
    { label: "New BASIC project", action: () => start("main.bas", NEW_BASIC) },
    { label: "Open a project file…", action: () => chooseFile(keeper) },
  ];
  if (current) {
    items.push({ label: "Rename…", action: () => rename(keeper, current) });
    items.push({ label: "Duplicate", action: () => duplicate(keeper, current) });
    if (keeper.isOwn(current)) items.push({ label: "Delete…", action: () => confirmDelete(keeper, address, current) });
  }
  const works = keeper.list();
  items.push(works.length ? "Your projects, in this browser" : "Whatever you edit will be listed here");
  for (const work of works) {
    items.push({
      label: work.name,
      detail: keeper.unsaved.has(work) ? "Not saved" : "",
      isCurrent: work === current || (work.key !== null && work.key === current?.key),
      action: () => keeper.open(work),
    });
  }
  for (const { json, isNewer } of readAll().unreadable) {
    items.push({
      label: isNewer ? "A project from a newer release" : "A damaged project",
      detail: "It cannot be opened. Download what is stored",
      action: () => download("stored-project.txt", json),
    });
  }
  return items;
}

export async function openProjectFile(keeper: Keeper, file: File): Promise<void> {
  const { name, project, run } = await readFile(file);
  await keeper.open(unstored(name, project), run ?? {}, run !== null);
}

function chooseFile(keeper: Keeper): void {
  const input = make("input", { type: "file", accept: FILE_SUFFIX });
  input.onchange = () => input.files?.[0] && openProjectFile(keeper, input.files[0]).catch(showError);
  input.click();
}

async function rename(keeper: Keeper, work: Work): Promise<void> {
  function check(name: string): string | null {
    if (!name || name.length > LONGEST_NAME) return `Give a name of 1 to ${LONGEST_NAME} characters.`;
    return keeper.freeName(work, name) === name ? null : "Another project has this name.";
  }
  const name = await ask("Name of the project", "Rename", { value: work.name, check });
  if (name === null) return;
  work.name = name;
  keeper.save(work);
}

/** The copy has the same files, so the editor and the run stay where they are. */
function duplicate(keeper: Keeper, work: Work): void {
  keeper.current = unstored(work.name, work.project, work.example);
  keeper.save(keeper.current);
}

async function confirmDelete(keeper: Keeper, address: Address, work: Work): Promise<void> {
  if ((await ask(`Delete “${work.name}” from this browser? This cannot be undone.`, "Delete")) === null) return;
  keeper.delete(work);
  await address.go({});
}
