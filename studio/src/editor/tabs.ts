// A tab for each file, and the buttons that make, rename and delete files.

import { make } from "../dom.ts";
import type { Files } from "../protocol.ts";
import { ask } from "../ask.ts";
import type { Documents } from "./documents.ts";
import { isSource } from "./languages.ts";

/** A name must be one that a zip can hold, and that any desktop can unpack. */
function checkName(name: string, others: string[]): string | null {
  if (name.split("/").some((part) => /^$|^\.|[ .]$/.test(part)) || /[\\:*?"<>|\p{Cc}]/u.test(name)) {
    return 'Give a name such as walls.asm or levels/one.asm, with no dot at either end and none of \\ : * ? " < > |';
  }
  const isWithin = (path: string, folder: string) => `${path}/`.toLowerCase().startsWith(`${folder}/`.toLowerCase());
  const taken = others.find((other) => isWithin(name, other) || isWithin(other, name));
  return taken === undefined ? null : `The project already has ${taken}.`;
}

function without(files: Files, name: string): Files {
  return Object.fromEntries(Object.entries(files).filter(([other]) => other !== name));
}

function makeActions(documents: Documents) {
  const { studio } = documents;

  async function create() {
    const value = /\.bas$/i.test(studio.project.main) ? "new.bas" : "new.asm";
    const check = (name: string) => checkName(name, Object.keys(studio.project.files));
    const name = await ask("Name of the new file", "Create", { value, check });
    if (name === null) return;
    studio.edit({ ...studio.project, files: { ...studio.project.files, [name]: "" } });
    documents.show(name);
    documents.view.focus();
  }

  async function rename() {
    const old = documents.shown;
    const check = (name: string) =>
      old === studio.project.main && !isSource(name)
        ? "The main file's name must end in .asm or .bas."
        : checkName(name, Object.keys(without(studio.project.files, old)));
    const name = await ask(`New name for ${old}`, "Rename", { value: old, check });
    if (name === null || name === old) return;
    const { files, main } = studio.project;
    documents.rename(old, name);
    studio.edit({ files: { ...without(files, old), [name]: files[old] }, main: main === old ? name : main });
    documents.show(name);
  }

  async function remove() {
    const name = documents.shown;
    if ((await ask(`Delete ${name} from the project? This cannot be undone.`, "Delete")) === null) return;
    studio.edit({ ...studio.project, files: without(studio.project.files, name) });
  }

  const makeMain = () => studio.edit({ ...studio.project, main: documents.shown });
  return {
    create: make("button", { onclick: create }, "New file"),
    rename: make("button", { onclick: rename }, "Rename"),
    makeMain: make("button", { onclick: makeMain, title: "Make this the file that is built and run" }, "Make main"),
    remove: make("button", { onclick: remove }, "Delete"),
  };
}

export function makeTabs(documents: Documents, addButton: HTMLElement): HTMLElement[] {
  const { studio } = documents;
  const tabs = make("div", { className: "editor-tabs", role: "tablist", ariaLabel: "Files" });
  const list = make("select", { ariaLabel: "All files", onchange: () => documents.show(list.value) });
  const actions = makeActions(documents);
  let names: string[] = [];

  function makeTab(name: string) {
    const isShown = name === documents.shown;
    const kind = name === studio.project.main ? "main" : Object.hasOwn(studio.project.files, name) ? "" : "library";
    const title = name + { main: " (the main file)", library: " (library, read-only)", "": "" }[kind];
    const properties = { role: "tab", ariaSelected: String(isShown), tabIndex: isShown ? 0 : -1, className: kind, title };
    return make("button", { ...properties, onclick: () => documents.show(name) }, name.split("/").at(-1)!);
  }

  documents.onShow(() => {
    const { files, main } = studio.project;
    const { shown } = documents;
    const isOwn = Object.hasOwn(files, shown);
    const rank = (name: string) => (name === main ? 0 : isSource(name) ? 1 : 2);
    names = Object.keys(files).sort((one, other) => rank(one) - rank(other) || one.localeCompare(other));
    if (!isOwn) names.push(shown);

    const hadFocus = tabs.contains(document.activeElement);
    const buttons = names.map(makeTab);
    tabs.replaceChildren(...buttons);
    const tab = buttons[names.indexOf(shown)];
    // scrollIntoView would also scroll the page, where the source is below the handheld.
    tabs.scrollLeft = Math.min(tab.offsetLeft, Math.max(tabs.scrollLeft, tab.offsetLeft + tab.offsetWidth - tabs.clientWidth));
    if (hadFocus) tab.focus();

    list.replaceChildren(...names.map((name, index) => make("option", { value: name }, buttons[index].title)));
    list.value = shown;
    actions.rename.disabled = !isOwn;
    actions.remove.disabled = !isOwn || shown === main;
    actions.makeMain.disabled = actions.remove.disabled || !isSource(shown);
  });

  tabs.onkeydown = (event) => {
    const index = names.indexOf(documents.shown);
    const wanted = { ArrowLeft: index - 1, ArrowRight: (index + 1) % names.length, Home: 0, End: -1 }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    documents.show(names.at(wanted)!);
  };
  tabs.addEventListener("wheel", (event) => (tabs.scrollLeft += event.deltaY), { passive: true });

  const { create, rename, makeMain, remove } = actions;
  return [tabs, make("div", { className: "editor-actions" }, list, create, addButton, rename, makeMain, remove)];
}
