// Takes files that are dropped on the page, or chosen with a button.

import { make } from "../dom.ts";
import { notify, showError } from "../notices.ts";
import type { Files } from "../protocol.ts";
import { ask } from "../ask.ts";
import { FILE_SUFFIX } from "../share/payload.ts";
import type { Documents } from "./documents.ts";

/** Opens a project's file, as Share and Download make it. */
export type OpenShared = (file: File) => Promise<void>;

function isSame(one: Files[string], other: Files[string]): boolean {
  if (typeof one === "string" || typeof other === "string") return one === other;
  return one.length === other.length && one.every((byte, index) => byte === other[index]);
}

async function join(documents: Documents, files: Files): Promise<void> {
  const { studio } = documents;
  const accepted: [string, Files[string]][] = [];
  for (const [given, content] of Object.entries(files)) {
    // Names that differ only in case are one name on most desktops.
    const name = Object.keys(studio.project.files).find((own) => own.toLowerCase() === given.toLowerCase()) ?? given;
    const isDifferent = Object.hasOwn(studio.project.files, name) && !isSame(studio.project.files[name], content);
    const question = `The project already has a different ${name}. Replace it?`;
    if (!isDifferent || (await ask(question, "Replace")) !== null) accepted.push([name, content]);
  }
  if (accepted.length === 0) return;
  studio.edit({ ...studio.project, files: { ...studio.project.files, ...Object.fromEntries(accepted) } });
  documents.show(accepted[0][0]);
  notify(`Added ${accepted.length === 1 ? accepted[0][0] : `${accepted.length} files`}.`);
}

/** Programs are opened first, so that the pictures that came with one join it. */
async function add(documents: Documents, openShared: OpenShared, chosen: File[]): Promise<void> {
  const { studio } = documents;
  const joining: Files[] = [];
  const isShared = ({ name }: File) => name.toLowerCase().endsWith(FILE_SUFFIX);
  if (studio.mode === "starting" && !chosen.every(isShared)) notify("The files will be read as soon as the Studio has started.");
  for (const file of chosen) {
    try {
      if (isShared(file)) {
        await openShared(file);
        continue;
      }
      const { files, main, notes } = await studio.engine.unpack(file.name, new Uint8Array(await file.arrayBuffer()));
      for (const note of notes) notify(note);
      const isProject = /\.(zip|ptc)$/i.test(file.name) || !studio.project.main;
      if (main !== null && isProject) await studio.open({ files, main });
      else joining.push(files);
    } catch (error) {
      // The browser's own error, as for a folder, does not name the file.
      showError(error instanceof DOMException ? `${file.name} could not be read. To add a folder, zip it.` : error);
    }
  }
  for (const files of joining) await join(documents, files);
}

export function makeAddButton(documents: Documents, openShared: OpenShared): HTMLElement {
  // These come before the editor's, which would paste.
  for (const type of ["dragover", "drop"] as const) {
    const take = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (type === "drop") add(documents, openShared, [...event.dataTransfer.files]).catch(showError);
    };
    document.addEventListener(type, take, { capture: true });
  }
  const input = make("input", { type: "file", multiple: true });
  input.onchange = () => {
    add(documents, openShared, [...(input.files ?? [])]).catch(showError);
    input.value = "";
  };
  const title = "Pictures, maps, sources, a zip, or a .PTC or .retrovm file. You can also drop them on the page.";
  return make("button", { title, onclick: () => input.click() }, "Add files");
}
