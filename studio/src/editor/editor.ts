// The source column: the files' tabs, the editor or a picture, and the problems.

import "./editor.css";
import { acceptCompletion, moveCompletionSelection, selectedCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorView, highlightSpecialChars, keymap, tooltips } from "@codemirror/view";
import { make } from "../dom.ts";
import { isLesson } from "../examples.ts";
import { showError } from "../notices.ts";
import type { Studio } from "../studio.ts";
import { makeAddButton, type OpenShared } from "./adding.ts";
import { addAnalysis } from "./analysis.ts";
import { addBreakpoints } from "./breakpoints.ts";
import { addCurrentWord } from "./current.ts";
import { Documents } from "./documents.ts";
import { firstRoutine, loadWords } from "./languages.ts";
import { addShares } from "./shares.ts";
import { makeTabs } from "./tabs.ts";

const LEAVING = "Tab indents. Esc and then Tab leaves the editor.";
const SCROLL_MARGIN = 18;
/** A program whose first routine starts after this line is opened there, and not at its header. */
const LONGEST_HEADER = 20;

function completeOrIndent(view: EditorView): boolean {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view) || indentMore(view);
}

function editing() {
  return [
    history(),
    search({ top: true }),
    highlightSpecialChars(),
    EditorView.lineWrapping,
    indentUnit.of("    "),
    tooltips({ position: "fixed" }),
    EditorView.scrollMargins.of(() => ({ bottom: SCROLL_MARGIN })),
    EditorView.darkTheme.of(true),
    EditorView.contentAttributes.of({ "aria-description": LEAVING }),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
    keymap.of([{ key: "Tab", run: completeOrIndent, shift: indentLess }]),
  ];
}

/** The problems and the tests take room from the editor as one types, which must not hide the cursor. */
function keepCursorInView(view: EditorView): void {
  let oldHeight = 0;
  new ResizeObserver(() => {
    const { scrollTop, clientHeight } = view.scrollDOM;
    const { head } = view.state.selection.main;
    const { top, bottom } = view.lineBlockAt(head);
    const wasInView = bottom > scrollTop && top < scrollTop + oldHeight;
    if (view.hasFocus && wasInView && clientHeight < oldHeight) view.dispatch({ effects: EditorView.scrollIntoView(head) });
    oldHeight = clientHeight;
  }).observe(view.scrollDOM);
}

/** Takes the editor's place while the file that is shown is not text. */
function makePreview(documents: Documents): HTMLElement {
  const preview = make("figure", { className: "editor-preview", hidden: true });
  documents.onShow(() => {
    const name = documents.shown;
    const bytes = documents.studio.project.files[name];
    preview.hidden = !(bytes instanceof Uint8Array);
    if (!(bytes instanceof Uint8Array)) return;
    const caption = make("figcaption", {}, `${name} has ${bytes.length.toLocaleString("en")} bytes, and is not text.`);
    preview.replaceChildren(caption);
    if (!/\.png$/i.test(name)) return;
    const image = make("img", { alt: name, src: URL.createObjectURL(new Blob([bytes.slice()], { type: "image/png" })) });
    image.onerror = () => URL.revokeObjectURL(image.src);
    image.onload = () => {
      URL.revokeObjectURL(image.src);
      const { naturalWidth: width, naturalHeight: height } = image;
      image.width = width * Math.max(1, Math.min(8, Math.floor((preview.clientWidth - 32) / Math.max(width, height))));
      caption.textContent = `${name}: ${width}x${height} pixels`;
      caption.before(image);
    };
  });
  return preview;
}

export function mountEditor(parent: HTMLElement, studio: Studio, openShared: OpenShared): void {
  const documents = new Documents(studio);
  const { view } = documents;
  const problems = addAnalysis(documents);
  addBreakpoints(documents);
  addShares(documents);
  addCurrentWord(documents);
  documents.extensions.push(editing());
  keepCursorInView(view);

  const text = make("div", { className: "editor-text" }, view.dom);
  const page = make("div", { className: "editor-page" }, text, makePreview(documents));
  parent.append(make("div", { className: "editor" }, ...makeTabs(documents, makeAddButton(documents, openShared)), page, problems));
  text.inert = true;
  documents.onShow(() => (text.inert = !documents.get(documents.shown)));

  studio.on("project", () => {
    const { number, from } = view.state.doc.line(firstRoutine(view.state.doc));
    if (number <= LONGEST_HEADER || isLesson(studio.project)) return;
    view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "start" }) });
  });
  loadWords().then(() => documents.shown && documents.show(documents.shown), showError);
}
