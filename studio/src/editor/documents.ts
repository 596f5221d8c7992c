// The project's files as the editor holds them, and which of them is shown.

import { type ChangeDesc, ChangeSet, Compartment, EditorState, type Extension } from "@codemirror/state";
import type { StateEffect, Text, Transaction, TransactionSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Place, Project } from "../protocol.ts";
import type { Studio } from "../studio.ts";
import { languageFor } from "./languages.ts";
import { applyChanges, changeTo } from "./text.ts";

/** The engine's answers are never about a text that is more edits old, unless it is the running build's. */
const VERSIONS_KEPT = 100;

/** A text that a file has had, and the changes that lead from it to the present one. */
export interface Version {
  text: string;
  doc: Text;
  since: ChangeDesc;
}

export interface Document {
  state: EditorState;
  scroll: StateEffect<unknown> | null;
  isLibrary: boolean;
  /** The last is the present one. */
  versions: Version[];
}

function version(text: string, doc: Text): Version {
  return { text, doc, since: ChangeSet.empty(doc.length).desc };
}

const settingsOfName = new Compartment();

export class Documents {
  readonly view = new EditorView({ dispatchTransactions: (transactions) => this.#dispatch(transactions) });
  /** Every document gets these. The editor's parts add theirs before a project is opened. */
  readonly extensions: Extension[] = [];
  readonly byName = new Map<string, Document>();
  /** The name of the file that is shown, which may be a picture. */
  shown = "";

  #inView: Document | undefined;
  readonly #showListeners: (() => void)[] = [];

  constructor(readonly studio: Studio) {
    studio.on("project", () => {
      this.byName.clear();
      this.show(studio.project.main);
    });
    studio.on("edit", (source) => source === this || this.#takeFiles());
  }

  onShow(listener: () => void): void {
    this.#showListeners.push(listener);
  }

  /** Gives nothing for a file that is not text, or not there. */
  get(name: string): Document | undefined {
    const isLibrary = !Object.hasOwn(this.studio.project.files, name);
    const text = (isLibrary ? this.studio.build?.library : this.studio.project.files)?.[name];
    if (!this.byName.has(name) && typeof text === "string") {
      const extensions = [this.extensions, settingsOfName.of([]), EditorState.readOnly.of(isLibrary)];
      const state = EditorState.create({ doc: text, extensions });
      this.byName.set(name, { state, scroll: null, isLibrary, versions: [version(text, state.doc)] });
    }
    return this.byName.get(name);
  }

  show(name: string): void {
    const document = this.get(name);
    this.shown = name;
    if (document !== this.#inView) {
      if (this.#inView) this.#inView.scroll = this.view.scrollSnapshot();
      this.#inView = document;
      this.view.setState(document?.state ?? EditorState.create());
      this.view.dispatch({ effects: document?.scroll ?? EditorView.scrollIntoView(0) });
    }
    const label = EditorView.contentAttributes.of({ "aria-label": name });
    this.update(name, { effects: settingsOfName.reconfigure([languageFor(name), label]) });
    for (const listener of this.#showListeners) listener();
  }

  /** Shows a file with the cursor at a position. */
  reveal(name: string, position: number): void {
    this.show(name);
    this.view.dispatch({ selection: { anchor: position }, effects: EditorView.scrollIntoView(position, { y: "center" }) });
  }

  /** Changes a document's state, whether or not it is shown. */
  update(name: string, change: TransactionSpec): void {
    const document = this.get(name);
    if (document) this.#apply(document, document.state.update(change));
  }

  /** Gives a document its file's new name, so that it keeps its undo history and breakpoints. */
  rename(name: string, newName: string): void {
    const document = this.byName.get(name);
    this.byName.delete(name);
    if (document) this.byName.set(newName, document);
  }

  /** A file as an earlier state of the project has it, if that is still known. */
  versionIn(project: Project | null, name: string): Version | undefined {
    const document = this.get(name);
    return document?.versions.findLast(({ text }) => document.isLibrary || text === project?.files[name]);
  }

  /** Where a place in an earlier state of the project is now, or null if it has been edited away. */
  locate(project: Project | null, place: Place): { from: number; to: number } | null {
    const then = this.versionIn(project, place.file);
    if (!then) return null;
    const line = then.doc.line(Math.max(1, Math.min(place.line, then.doc.lines)));
    const [start, end] = [place.start, place.end].map((column) => Math.min(line.from + column, line.to));
    const [from, to] = [then.since.mapPos(start, 1), then.since.mapPos(end, -1)];
    return start < end && from >= to ? null : { from, to: Math.max(from, to) };
  }

  #apply(document: Document, transaction: Transaction): void {
    document.state = transaction.state;
    if (document === this.#inView) this.view.update([transaction]);
  }

  #dispatch(transactions: readonly Transaction[]): void {
    const [document, name] = [this.#inView, this.shown];
    if (!document) return this.view.update(transactions);
    for (const transaction of transactions) {
      this.#apply(document, transaction);
      if (!transaction.docChanged) continue;
      const text = applyChanges(document.versions.at(-1)!.text, transaction.startState.doc, transaction.changes);
      this.#addVersion(name, document, text, transaction);
      const { project } = this.studio;
      this.studio.edit({ ...project, files: { ...project.files, [name]: text } }, this);
    }
  }

  #addVersion(name: string, document: Document, text: string, { changes, newDoc }: Transaction): void {
    const built = this.versionIn(this.studio.builtProject, name);
    const kept = document.versions.filter((each, index, all) => each === built || all.length - index < VERSIONS_KEPT);
    for (const each of kept) each.since = each.since.composeDesc(changes.desc);
    document.versions = [...kept, version(text, newDoc)];
  }

  /** Follows a change that was not typed here. Undo takes it back like any other. */
  #takeFiles(): void {
    const { files, main } = this.studio.project;
    for (const [name, document] of this.byName) {
      const text = files[name];
      if (document.isLibrary ? Object.hasOwn(files, name) : typeof text !== "string") this.byName.delete(name);
      else if (typeof text === "string" && text !== document.versions.at(-1)!.text) {
        const transaction = document.state.update({ changes: changeTo(text, document.state.doc) });
        this.#apply(document, transaction);
        this.#addVersion(name, document, text, transaction);
      }
    }
    this.show(Object.hasOwn(files, this.shown) || this.byName.has(this.shown) ? this.shown : main);
  }
}
