// Marks the word that the machine is at, and keeps it in view.

import type { Range } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import type { Moment, Place } from "../protocol.ts";
import type { Documents } from "./documents.ts";
import { makeLayer } from "./layer.ts";

/** The user counts as typing for this long after an edit. */
const TYPING_MS = 2000;
const SCROLL_MARGIN = 60;

const marks = makeLayer<Decoration>();

export function addCurrentWord(documents: Documents): void {
  const { studio, view } = documents;
  let lastEdit = -Infinity;
  /** An edit's replay ends at a new moment, which the user has not asked to see. */
  let replay: "due" | "running" | null = null;
  /** Each moment is scrolled to only once, so that the user can then look elsewhere. */
  let followed: Moment | null = null;

  const isStill = () => studio.mode !== "playing" && studio.moment !== null && !studio.moment.isBusy;

  function mark() {
    const calls = studio.moment && isStill() ? studio.moment.view.calls : [];
    const call = calls.at(studio.selectedCall);
    const found: { file: string; range: Range<Decoration> }[] = [];
    const add = (place: Place | null | undefined, style: string, isLine = false) => {
      const at = place && documents.locate(studio.builtProject, place);
      if (!place || !at) return;
      const { file } = place;
      const lineStart = documents.get(file)!.state.doc.lineAt(at.from).from;
      if (isLine) found.push({ file, range: Decoration.line({ class: style }).range(lineStart) });
      else if (at.from < at.to) found.push({ file, range: Decoration.mark({ class: style }).range(at.from, at.to) });
    };
    add(call?.word, "current-line", true);
    add(call?.word, "current-word");
    for (const word of call?.macroWords ?? []) add(word, "macro-word");
    if (studio.moment?.ending === "fault") add(calls.at(0)?.word, "fault-line", true);

    for (const [name, { state }] of documents.byName) {
      const ranges = found.filter(({ file }) => file === name).map(({ range }) => range);
      if (ranges.length + state.field(marks.field).size > 0) documents.update(name, marks.set(ranges));
    }
  }

  function scrollToWord() {
    const word = studio.moment?.view.calls.at(studio.selectedCall)?.word;
    const at = word && documents.locate(studio.builtProject, word);
    if (!word || !at) return;
    if (documents.shown !== word.file) documents.show(word.file);
    const { top } = view.lineBlockAt(at.from);
    const { scrollTop, clientHeight } = view.scrollDOM;
    const y = top < scrollTop || top > scrollTop + clientHeight ? "center" : "nearest";
    const margin = Math.min(SCROLL_MARGIN, clientHeight / 4);
    view.dispatch({ effects: EditorView.scrollIntoView(at.from, { y, yMargin: margin, xMargin: margin }) });
  }

  function follow() {
    mark();
    if (!isStill()) return;
    // A step is asked for, however soon after an edit, but slow motion goes on by itself.
    const hasJustEdited = studio.before === null && performance.now() - lastEdit < TYPING_MS;
    const isTyping = view.hasFocus && (studio.mode === "slow" || hasJustEdited);
    // The start of a run and a halt are no place to look at, unless a step or a test has led there.
    const isIdle = studio.moment?.ending === "halted" || (studio.moment?.cycles === 0 && studio.test === null);
    const isWanted = !isTyping && !replay && (!isIdle || studio.before !== null);
    if (studio.moment !== followed && isWanted) scrollToWord();
    followed = studio.moment;
  }

  studio.on("project", () => ([replay, lastEdit] = [null, -Infinity]));
  studio.on("edit", () => ([replay, lastEdit] = ["due", performance.now()]));
  studio.on("build", () => (replay = replay && studio.build?.isGood ? "running" : null));
  studio.on("moment", () => {
    follow();
    if (replay === "running" && !studio.moment?.isBusy) replay = null;
  });
  studio.on("mode", follow);
  studio.on("call", () => {
    mark();
    scrollToWord();
  });
  studio.on("reveal", (place) => {
    const isOfMoment = studio.moment?.view.calls.some(({ word }) => word === place);
    const at = documents.locate(isOfMoment ? studio.builtProject : studio.project, place);
    if (at) documents.reveal(place.file, at.from);
  });
  documents.extensions.push(marks.field, EditorView.decorations.from(marks.field));
}
