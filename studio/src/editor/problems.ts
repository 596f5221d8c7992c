// Underlines errors and warnings, and lists them under the editor.

import { setDiagnostics } from "@codemirror/lint";
import { make } from "../dom.ts";
import type { Problem, Project } from "../protocol.ts";
import type { Documents } from "./documents.ts";

/** A problem, and the state of the project that its place refers to. */
export interface Finding {
  problem: Problem;
  project: Project;
}

export class ProblemList {
  readonly #list = make("ul", { ariaLabel: "Problems" });
  readonly #state = make("p", { role: "status" });
  readonly element = make("div", { className: "editor-problems" }, this.#state, this.#list);

  constructor(readonly documents: Documents) {}

  show(ofBuild: Finding[], ofAnalysis: Finding[]): void {
    const { documents } = this;
    const locate = (finding: Finding) => ({ ...finding, range: documents.locate(finding.project, finding.problem) });
    const built = ofBuild.map(locate);
    // The analysis finds many of the build's problems again, in slightly other words.
    const isNew = ({ problem, range }: (typeof built)[number]) =>
      !built.some((other) => other.problem.file === problem.file && other.range?.from === range?.from);
    const found = [...built, ...ofAnalysis.map(locate).filter(isNew)];
    found.sort((one, other) => one.problem.severity.localeCompare(other.problem.severity));

    for (const [name, { state }] of documents.byName) {
      const diagnostics = found.flatMap(({ problem: { file, severity, message }, range }) =>
        range && file === name ? [{ ...range, severity, message }] : [],
      );
      documents.update(name, setDiagnostics(state, diagnostics));
    }
    this.#list.replaceChildren(...found.map((finding) => this.#makeRow(finding)));

    const { build, builtProject } = documents.studio;
    const broken = builtProject ? "This does not build, so the last good build is still running." : "This does not build yet.";
    const state = build && !build.isGood ? broken : "";
    if (this.#state.textContent !== state) this.#state.textContent = state;
  }

  #makeRow({ problem, project }: Finding): HTMLElement {
    const onclick = () => {
      const range = this.documents.locate(project, problem);
      if (range) this.documents.reveal(problem.file, range.from);
      this.documents.view.focus();
    };
    const where = make("span", {}, `${problem.file}:${problem.line}`);
    const properties = { className: problem.severity, title: problem.message, onclick };
    return make("li", {}, make("button", properties, where, ` ${problem.severity}: ${problem.message}`));
  }
}
