// What the language server knows: problems, stack depths, completions and what a word means.

import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, hoverTooltip, keymap, showTooltip, type Tooltip } from "@codemirror/view";
import { make } from "../dom.ts";
import { showError } from "../notices.ts";
import type { Analysis, Project } from "../protocol.ts";
import type { Documents } from "./documents.ts";
import { isSource } from "./languages.ts";
import { makeLayer } from "./layer.ts";
import { type Finding, ProblemList } from "./problems.ts";

/** Python does one thing at a time, so analysis waits for this long a lull after a build. */
const LULL_MS = 300;

const depths = makeLayer<Decoration>();

/** A depth is drawn by the style sheet, and so has no element of its own to hold a title. */
function explainDepth({ target, clientX, clientY }: MouseEvent, view: EditorView): void {
  const line = (target as Element).closest<HTMLElement>("[data-depth]");
  const end = line && view.coordsAtPos(view.lineBlockAt(view.posAtDOM(line)).to);
  const isOver = end && clientX > end.right && clientY >= end.top;
  view.contentDOM.title = isOver ? `The depth of the stack after this line is ${line.dataset.depth}. This number is not code.` : "";
}

// A tooltip that a key has asked for stays until the cursor moves, wherever the mouse is.
const setTip = StateEffect.define<Tooltip | null>();
const tipAtCursor = StateField.define<Tooltip | null>({
  create: () => null,
  update(tip, { effects, docChanged, selection }) {
    const set = effects.findLast((each) => each.is(setTip));
    return set ? set.value : docChanged || selection ? null : tip;
  },
  provide: (field) => showTooltip.from(field),
});

/** Gives the list of problems. */
export function addAnalysis(documents: Documents): HTMLElement {
  const { studio } = documents;
  const list = new ProblemList(documents);
  let ofBuild: Finding[] = [];
  let ofAnalysis: Finding[] = [];
  let asked: { project: Project; file: string } | null = null;
  let isBuildDue = true;
  let timer: number | undefined;

  function showDepths(found: Analysis["depths"]) {
    for (const [name, { state }] of documents.byName) {
      const lines = Object.hasOwn(found, name) ? found[name].filter(([line]) => line <= state.doc.lines) : [];
      const marks = lines.map(([line, depth]) =>
        Decoration.line({ attributes: { "data-depth": String(depth) } }).range(state.doc.line(line).from),
      );
      documents.update(name, depths.set(marks));
    }
  }

  async function analyse() {
    const { project } = studio;
    const { shown } = documents;
    const file = isSource(shown) && Object.hasOwn(project.files, shown) ? shown : project.main;
    if (asked?.project === project && asked.file === file) return;
    const question = (asked = { project, file });
    const analysis = await studio.engine.analyse(project, file);
    if (asked !== question || studio.project !== project) return;
    ofAnalysis = analysis.problems.map((problem) => ({ problem, project }));
    list.show(ofBuild, ofAnalysis);
    showDepths(analysis.depths);
  }

  function analyseSoon() {
    clearTimeout(timer);
    if (!isBuildDue) timer = setTimeout(() => void analyse().catch(showError), LULL_MS);
  }

  function awaitBuild() {
    isBuildDue = true;
    clearTimeout(timer);
  }

  studio.on("project", () => {
    awaitBuild();
    [ofBuild, ofAnalysis, asked] = [[], [], null];
    list.show([], []);
  });
  studio.on("edit", awaitBuild);
  documents.onShow(analyseSoon);
  studio.on("build", () => {
    const project = (studio.build?.isGood && studio.builtProject) || studio.project;
    isBuildDue = project !== studio.project;
    ofBuild = (studio.build?.problems ?? []).map((problem) => ({ problem, project }));
    // A build finds errors again at once. Warnings stay until the next analysis, so as not to flicker.
    ofAnalysis = ofAnalysis.filter((old) => old.project === project || old.problem.severity === "warning");
    list.show(ofBuild, ofAnalysis);
    analyseSoon();
  });

  const canAsk = () => studio.build !== null && isSource(documents.shown);

  async function complete(context: CompletionContext) {
    if (!canAsk() || !(context.explicit || context.matchBefore(/[A-Za-z_@.][\w@$.]*/))) return null;
    const { doc } = context.state;
    const line = doc.lineAt(context.pos);
    const file = documents.shown;
    if (asked?.file !== file) await analyse();
    const { start, items } = await studio.engine.complete(file, doc.toString(), line.number, context.pos - line.from);
    const options = items.map(({ name, detail, text }) => ({ label: name, detail, info: text || undefined }));
    return { from: line.from + start, options, validFor: /^[\w@$]*$/ };
  }

  async function explain({ state }: EditorView, position: number): Promise<Tooltip | null> {
    if (!canAsk() || isBuildDue) return null;
    const line = state.doc.lineAt(position);
    const file = documents.shown;
    await analyse();
    const found = await studio.engine.hover(file, line.number, position - line.from);
    if (!found || documents.view.state.doc !== state.doc) return null;
    const dom = make("div", { className: "editor-hover" }, found.text);
    return { pos: line.from + found.start, end: line.from + found.end, above: true, create: () => ({ dom }) };
  }

  function explainAtCursor(view: EditorView) {
    explain(view, view.state.selection.main.head).then((tip) => view.dispatch({ effects: setTip.of(tip) }), showError);
    return true;
  }

  documents.extensions.push(
    depths.field,
    EditorView.decorations.from(depths.field),
    EditorView.domEventObservers({ mousemove: explainDepth }),
    // With nothing selected at first, Enter after a whole word is still a new line.
    autocompletion({ override: [complete], icons: false, selectOnOpen: false, interactionDelay: 0 }),
    hoverTooltip(explain, { hideOnChange: true }),
    tipAtCursor,
    EditorView.focusChangeEffect.of(() => setTip.of(null)),
    keymap.of([{ key: "Mod-i", run: explainAtCursor }]),
  );
  return list.element;
}
