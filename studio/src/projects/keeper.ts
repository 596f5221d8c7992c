// Knows which project is open, saves each edit, and holds on to whatever could not be saved.

import { notify } from "../notices.ts";
import type { Project, Run } from "../protocol.ts";
import { LONGEST_NAME } from "../share/payload.ts";
import type { Studio } from "../studio.ts";
import { isSuperseded, readAll, remove, write, type Work } from "./store.ts";

const RETRY_MS = 2000;

/** A project as it is opened: it is stored only once it is edited. */
export function unstored(name: string, project: Project, example: string | null = null): Work {
  return { name, project, example, key: null };
}

export class Keeper {
  current: Work | null = null;
  /** Each stays here, even while another project is open, until storage takes it. */
  readonly unsaved = new Map<Work, "full" | "refused">();
  readonly #listeners: (() => void)[] = [];

  constructor(readonly studio: Studio) {
    const adopt = () => (this.current = unstored(nameOf(studio.project), studio.project));
    studio.on("project", () => {
      if (studio.project !== this.current?.project) adopt();
      this.#announce();
    });
    if (studio.isEmbedded) return;
    studio.on("edit", () => {
      const work = this.current ?? adopt();
      work.project = studio.project;
      if (work.example && !this.isOwn(work)) work.name += " copy";
      this.save(work);
    });
    addEventListener("storage", () => this.#announce());
    addEventListener("beforeunload", (event) => {
      this.#retry();
      if (this.unsaved.size) event.preventDefault();
    });
    setInterval(() => this.#retry(), RETRY_MS);
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  /** The user's projects, with the one last worked on first. */
  list(): Work[] {
    if (this.studio.isEmbedded) return [];
    const unsaved = [...this.unsaved.keys()].reverse();
    return [...unsaved, ...readAll().works.filter(({ key }) => !unsaved.some((work) => work.key === key))];
  }

  isOwn(work: Work): boolean {
    return work.key !== null || this.unsaved.has(work);
  }

  open(work: Work, run: Partial<Run> = {}, isPaused = false): Promise<void> {
    this.current = work;
    return this.studio.open(work.project, run, isPaused);
  }

  /** Work that is new, or that another tab has saved meanwhile, takes a name that is free. */
  save(work: Work): void {
    const { name } = work;
    if (!this.isOwn(work)) work.name = this.freeName(work);
    try {
      const isCopy = isSuperseded(work);
      if (isCopy) work.key = null;
      if (work.key === null) work.name = this.freeName(work);
      if (isCopy) notify(`Another tab has changed or deleted “${name}”, so this one is now “${work.name}”.`, "problem");
      write(work);
      this.unsaved.delete(work);
    } catch (error) {
      this.unsaved.set(work, (error as Error).name === "QuotaExceededError" ? "full" : "refused");
    }
    this.#announce();
  }

  delete(work: Work): void {
    remove(work);
    work.key = null;
    this.unsaved.delete(work);
    this.#retry();
    this.#announce();
  }

  /** The name that is wanted, with a number after it if another project has it. */
  freeName(work: Work, wanted = work.name): string {
    const others = this.list().filter((each) => each !== work && (each.key === null || each.key !== work.key));
    const taken = new Set(others.map(({ name }) => name));
    const stem = wanted.replace(/ \(\d+\)$/, "").slice(0, LONGEST_NAME - 7);
    let name = wanted;
    for (let number = 2; taken.has(name); number++) name = `${stem} (${number})`;
    return name;
  }

  #retry(): void {
    for (const work of this.unsaved.keys()) this.save(work);
  }

  #announce(): void {
    for (const listener of this.#listeners) listener();
  }
}

function nameOf({ main }: Project): string {
  return main.replace(/^.*\/|\.[^.]*$/g, "").slice(0, LONGEST_NAME).trim() || "Untitled";
}
