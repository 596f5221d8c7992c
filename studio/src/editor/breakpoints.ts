// The breakpoints, which move with the text. The engine is given their lines in the running build.

import { RangeSet, StateEffect, StateField } from "@codemirror/state";
import { type BlockInfo, type EditorView, gutter, GutterMarker, keymap, lineNumbers } from "@codemirror/view";
import { make } from "../dom.ts";
import { notify, showError } from "../notices.ts";
import { ask } from "../ask.ts";
import type { Documents } from "./documents.ts";
import { isSource } from "./languages.ts";
import { followLine } from "./text.ts";

const HELP = "Click for a breakpoint (F9 or Ctrl+B). Right-click to give it a condition (Shift+F9 or Ctrl+Shift+B).";

interface Point {
  condition: string;
  /** Why the engine cannot stop here. */
  error: string | null;
}

/** A file's breakpoints, by line. */
type Points = ReadonlyMap<number, Point>;

const setPoints = StateEffect.define<Points>();

const points = StateField.define<Points>({
  create: () => new Map(),
  update(old, { effects, docChanged, startState, changes, newDoc }) {
    if (!docChanged) return effects.findLast((each) => each.is(setPoints))?.value ?? old;
    const moved = [...old].map(([line, point]) => [followLine(line, startState.doc, changes, newDoc), point] as const);
    return new Map(moved.filter((entry): entry is [number, Point] => entry[0] !== null));
  },
});

class Dot extends GutterMarker {
  constructor(readonly breakpoint: Point) {
    super();
  }

  eq(other: Dot): boolean {
    return other.breakpoint === this.breakpoint;
  }

  toDOM(): HTMLElement {
    const { condition, error } = this.breakpoint;
    const className = `breakpoint${condition ? " conditional" : ""}${error ? " refused" : ""}`;
    return make("span", { className, title: error ?? (condition ? `Stops if ${condition}` : HELP) });
  }
}

export function addBreakpoints(documents: Documents): void {
  const { studio } = documents;
  const pointsOf = (file: string): Points => documents.get(file)?.state.field(points) ?? new Map();
  let sends = 0;

  function put(file: string, line: number, point: Point | undefined) {
    const changed = new Map(pointsOf(file));
    if (point) changed.set(line, point);
    else changed.delete(line);
    documents.update(file, { effects: setPoints.of(changed) });
  }

  /** One on a line that the running build does not have waits for the next good build. */
  function listInBuild() {
    return [...documents.byName].flatMap(([file, { state }]) => {
      const built = documents.versionIn(studio.builtProject, file);
      return [...pointsOf(file)].flatMap(([shownLine, { condition }]) => {
        const line = built && followLine(shownLine, state.doc, built.since.invertedDesc, built.doc);
        return line ? [{ shownLine, built, breakpoint: { file, line, condition } }] : [];
      });
    });
  }

  /** Moves each to where the engine says that it lies. Gives the error of the one on this line. */
  async function send(file?: string, line?: number): Promise<string | null> {
    const [sent, turn, { project }] = [listInBuild(), ++sends, studio];
    if (sent.length + studio.breakpoints.length === 0) return null;
    const answers = await studio.setBreakpoints(sent.map(({ breakpoint }) => breakpoint));
    // A later call, or the build after an edit, sets them all again.
    if (turn !== sends || project !== studio.project) return null;
    let [error, hasMoved] = [null as string | null, false];
    for (const { breakpoint, shownLine } of sent) put(breakpoint.file, shownLine, undefined);
    sent.forEach(({ breakpoint, shownLine, built }, index) => {
      const answer = answers[index];
      const { doc } = documents.get(breakpoint.file)!.state;
      const newLine = ("line" in answer && followLine(answer.line, built.doc, built.since, doc)) || shownLine;
      const point = { condition: breakpoint.condition, error: "error" in answer ? answer.error : null };
      // One that slides onto another must not take away its condition.
      if (newLine === shownLine || !pointsOf(breakpoint.file).has(newLine)) put(breakpoint.file, newLine, point);
      if (breakpoint.file === file && shownLine === line) error = point.error;
      hasMoved ||= newLine !== shownLine;
    });
    if (hasMoved) await studio.setBreakpoints(listInBuild().map(({ breakpoint }) => breakpoint));
    return error;
  }

  async function toggle(file: string, line: number) {
    put(file, line, pointsOf(file).has(line) ? undefined : { condition: "", error: null });
    const error = await send(file, line);
    if (error === null) return;
    notify(error);
    put(file, line, undefined);
    await send();
  }

  async function askCondition(file: string, line: number) {
    const before = pointsOf(file);
    const check = (condition: string) => {
      put(file, line, { condition, error: null });
      return send(file, line);
    };
    const question = `Stop at line ${line} only if this is true, as in x == 5. Leave it empty to stop always.`;
    if ((await ask(question, "Set breakpoint", { value: before.get(line)?.condition ?? "", check })) !== null) return;
    put(file, line, before.get(line));
    await send();
  }

  function act(action: typeof toggle, view: EditorView, position = view.state.selection.main.head) {
    if (isSource(documents.shown)) action(documents.shown, view.state.doc.lineAt(position).number).catch(showError);
    return true;
  }

  const domEventHandlers = {
    click: (view: EditorView, line: BlockInfo, event: Event) =>
      act((event as MouseEvent).shiftKey ? askCondition : toggle, view, line.from),
    contextmenu: (view: EditorView, line: BlockInfo) => act(askCondition, view, line.from),
  };
  const markers = ({ state }: EditorView) =>
    RangeSet.of([...state.field(points)].map(([line, point]) => new Dot(point).range(state.doc.line(line).from)), true);
  const [run, shift] = [toggle, askCondition].map((action) => (view: EditorView) => act(action, view));

  documents.extensions.push(
    points,
    gutter({ class: "editor-breakpoints", markers, domEventHandlers }),
    lineNumbers({ domEventHandlers }),
    keymap.of(["F9", "Mod-b"].map((key) => ({ key, run, shift }))),
  );
  documents.onShow(() => documents.view.dom.querySelector(".cm-gutters")?.setAttribute("title", HELP));
  studio.on("build", () => void send().catch(showError));
}
