// The files that a project can be downloaded as, each with the way to run it.

import { make } from "../dom.ts";
import type { MenuItem } from "../projects/menu.ts";
import type { Studio } from "../studio.ts";
import { FILE_SUFFIX, pack, type Shared } from "./payload.ts";

export function download(fileName: string, content: Uint8Array | string): void {
  const href = URL.createObjectURL(new Blob([content as BlobPart], { type: "application/octet-stream" }));
  make("a", { href, download: fileName }).click();
  // The browser may ask where to save before it reads the address.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** This needs neither Python nor storage. */
export async function downloadProjectFile(shared: Shared): Promise<void> {
  download(fileStem(shared.name) + FILE_SUFFIX, await pack(shared));
}

/** After a broken build the engine runs other sources than the project's, or another project. */
export async function askOfRun<Answer>(studio: Studio, request: () => Promise<Answer>): Promise<Answer> {
  const answers: Answer[] = [];
  await studio.runner.inTurn(async () => studio.build?.isGood && answers.push(await request()));
  if (answers.length === 0) throw new Error("This needs a run, and the sources do not build. Mend their errors first.");
  return answers[0];
}

function fileStem(name: string): string {
  return name.toLowerCase().match(/[\p{L}\p{N}_]+/gu)?.join("-") ?? "project";
}

/** A file's name may be a stranger's, and the command is pasted into a shell. */
function isSafeInShell(path: string): boolean {
  return /^[\p{L}\p{N}_./ -]+$/u.test(path);
}

export function downloadItems(studio: Studio, name: string): MenuItem[] {
  const { engine, project } = studio;
  const stem = fileStem(name);
  const path = `${stem}.zip/${isSafeInShell(project.main) ? project.main : "MAIN_FILE"}`;
  const command = `retrovm ${path.includes(" ") ? `"${path}"` : path}`;
  return [
    {
      label: "Project file",
      detail: `Drop ${stem}${FILE_SUFFIX} on the Studio`,
      action: () => downloadProjectFile({ name, project, run: null }),
    },
    {
      label: "Zip for the desktop",
      detail: command,
      action: async () => download(`${stem}.zip`, await engine.zip(project)),
    },
    {
      label: "Recording of this run",
      detail: `${command} --replay ${stem}.rec`,
      action: async () => download(`${stem}.rec`, await askOfRun(studio, () => engine.recording())),
    },
    {
      label: "Page that plays it",
      detail: `Open ${stem}.html in a browser`,
      action: async () => download(`${stem}.html`, await askOfRun(studio, () => engine.page())),
    },
  ];
}
