// The dialog that gives a link, the code that embeds it, and the same as a file.

import "./share.css";
import { make } from "../dom.ts";
import { showError } from "../notices.ts";
import type { Studio } from "../studio.ts";
import { askOfRun, downloadProjectFile } from "./downloads.ts";
import { pack, toLinkData, type Shared } from "./payload.ts";

/** Browsers, mail and most chat programs take an address of this many characters. */
const LONGEST_LINK = 32_000;

export function showShare(studio: Studio, name: string): void {
  const result = make("div", { className: "share-result" });
  const hasRun = studio.build?.isGood ?? true;
  let latest = 0;

  async function show(hasMoment: boolean): Promise<void> {
    const request = ++latest;
    result.replaceChildren(make("p", {}, hasMoment ? "Waiting for the machine…" : "Packing…"));
    const parts = await gather(studio, name, hasMoment).then(describe).catch((error: Error) => [error.message]);
    if (request === latest) result.replaceChildren(...parts);
  }

  function choice(label: string, hasMoment: boolean): HTMLElement {
    const checked = hasMoment === hasRun;
    const input = make("input", { type: "radio", name: "opening", checked, onchange: () => show(hasMoment) });
    return make("label", {}, input, label);
  }

  const choices = make(
    "fieldset",
    {},
    make("legend", {}, "It opens"),
    choice("Paused at this moment, with your seed and input", true),
    choice("Playing from the start, as for a game or a lesson", false),
  );
  const title = make("h2", {}, `Share “${name}”`);
  const close = make("button", { onclick: () => dialog.close() }, "Close");
  const dialog = make("dialog", { id: "share", ariaLabel: "Share", onclose: () => dialog.remove() });
  dialog.append(title, choices, result, close);
  document.body.append(dialog);
  dialog.showModal();
  void show(hasRun);
}

async function gather(studio: Studio, name: string, hasMoment: boolean): Promise<Shared> {
  if (!hasMoment) return { name, project: studio.project, run: null };
  await studio.pause();
  const run = await askOfRun(studio, () => studio.engine.run());
  return { name, project: studio.project, run };
}

async function describe(shared: Shared): Promise<Node[]> {
  const data = toLinkData(await pack(shared));
  const page = location.href.split("#")[0];
  const link = `${page}#link=${data}`;
  const onclick = () => downloadProjectFile(shared).catch(showError);
  const asFile = make("button", { onclick }, "Download as a file");
  const length = `${link.length.toLocaleString("en")} characters`;
  if (link.length > LONGEST_LINK) {
    const limit = LONGEST_LINK.toLocaleString("en");
    const text = `A link would have ${length}, and the limit is ${limit}. Send a file, which opens by a drop on the Studio.`;
    return [make("p", {}, text), asFile];
  }
  // `embed` comes first, so that a link that is cut short is still an embedded one.
  const src = `${page}#embed&link=${data}`;
  const frame = make("iframe", { src, title: shared.name, width: "440", height: "600" });
  return [
    copyField("Link", link),
    copyField("Code to embed it", frame.outerHTML),
    make("p", {}, `The link's ${length} hold everything: nothing is uploaded. If a chat refuses it, send a file.`),
    asFile,
  ];
}

function copyField(label: string, value: string): HTMLElement {
  const field = make("input", { value, readOnly: true, onfocus: () => field.select() });
  const outcome = make("output");
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(value);
      outcome.value = "Copied.";
    } catch {
      field.focus();
      outcome.value = "The browser refused to copy. The text is selected: press Ctrl+C or ⌘C.";
    }
  }
  const button = make("button", { ariaLabel: `Copy the ${label.toLowerCase()}`, onclick: copy }, "Copy");
  return make("div", { className: "share-field" }, make("label", {}, label, field), button, outcome);
}
