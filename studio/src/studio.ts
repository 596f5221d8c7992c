// What the panels share: the project, its build, the moment that is shown, and what they may ask.

import { showError } from "./notices.ts";
import type { Breakpoint, Build, Engine, Moment, Place, Project, Run, Step } from "./protocol.ts";
import { Runner } from "./runner.ts";

export type Mode = "starting" | "playing" | "slow" | "moving" | "paused";

export interface Events {
  /** Another project has taken the place of the last. */
  project: [];
  /** Its files have changed. The source is whatever changed them, which need not look again. */
  edit: [source: unknown];
  build: [];
  /** The moment is null from the opening of a project until it has been built. */
  moment: [];
  mode: [];
  breakpoints: [];
  /** Another of the calls is selected. */
  call: [];
  /** The editor is to show this place. */
  reveal: [place: Place];
}

const TYPING_PAUSE_MS = 60;

export class Studio {
  project: Project = { files: {}, main: "" };
  /** The run that the project was opened with. */
  firstRun: Partial<Run> & { seed: number } = { seed: 0 };
  build: Build | null = null;
  /** The project as the running build has it. Places in a moment refer to this. */
  builtProject: Project | null = null;
  moment: Moment | null = null;
  /** The moment that the last step began from. */
  before: Moment | null = null;
  /** The name of the test that runs in the place of `main`. */
  test: string | null = null;
  mode: Mode = "starting";
  breakpoints: Breakpoint[] = [];
  selectedCall = 0;
  /** The page shows one program inside another site, and so keeps nothing. */
  isEmbedded = false;
  readonly runner = new Runner(this);

  readonly #listeners = new Map<keyof Events, ((...details: never) => void)[]>();
  /** A seed that was asked for holds for every restart too. */
  #seed: number | undefined;
  #buildTimer: number | undefined;

  /** Calls to the engine wait until Python has started. */
  constructor(readonly engine: Engine) {}

  on<Name extends keyof Events>(name: Name, listener: (...details: Events[Name]) => void): void {
    this.#listeners.set(name, [...(this.#listeners.get(name) ?? []), listener]);
  }

  emit<Name extends keyof Events>(name: Name, ...details: Events[Name]): void {
    for (const listener of this.#listeners.get(name) ?? []) listener(...(details as never));
  }

  /** Shows a project at once, and runs it from the start or from the moment of that run. */
  async open(project: Project, run: Partial<Run> = {}, isPaused = false): Promise<void> {
    this.#cancelBuild();
    this.project = project;
    this.#seed = run.seed;
    this.test = run.test ?? null;
    this.firstRun = { ...run, seed: run.seed ?? randomSeed() };
    this.build = this.builtProject = this.moment = this.before = null;
    this.breakpoints = [];
    this.selectedCall = 0;
    const opened = this.runner.open(isPaused ? "paused" : "playing");
    this.emit("project");
    this.emit("breakpoints");
    this.emit("moment");
    await opened;
  }

  /** Takes changed files, and builds them soon. */
  edit(project: Project, source?: unknown): void {
    this.project = project;
    this.#cancelBuild();
    this.#buildTimer = setTimeout(() => this.#buildEdits(), TYPING_PAUSE_MS);
    this.emit("edit", source);
  }

  /** Starts this project's run again, paused at the first word of a test if one is named. */
  async restart(test?: string): Promise<void> {
    this.#buildEdits();
    if (test !== undefined) this.runner.setPace("paused");
    this.test = test ?? null;
    // A test is given no seed, so that it goes just as it did when it was checked.
    await this.runner.restart(test === undefined ? { seed: this.#seed ?? randomSeed() } : { test });
  }

  /** A program that has ended starts again. */
  async play(pace: "playing" | "slow" = "playing"): Promise<void> {
    this.runner.setPace(pace);
    if (this.moment?.ending) await this.restart();
  }

  async pause(): Promise<void> {
    if (this.mode === "moving") await this.runner.move(() => this.engine.stop());
    else this.runner.setPace("paused");
  }

  async step(step: Step, isBackward: boolean): Promise<void> {
    this.#buildEdits();
    await this.runner.move(() => this.engine.step(step, isBackward), true);
  }

  async seek(frame: number): Promise<void> {
    await this.runner.move(() => this.engine.seek(frame));
  }

  /** The lower screen starts at y = 192. */
  async whoDrew(x: number, y: number): Promise<void> {
    await this.runner.move(() => this.engine.whoDrew(x, y));
    const word = this.moment?.view.calls[0]?.word;
    if (word) this.emit("reveal", word);
  }

  /** Gives what the engine says of each. */
  async setBreakpoints(breakpoints: Breakpoint[]): ReturnType<Engine["setBreakpoints"]> {
    this.breakpoints = breakpoints;
    this.emit("breakpoints");
    return this.engine.setBreakpoints(breakpoints);
  }

  selectCall(index: number): void {
    this.selectedCall = index;
    this.emit("call");
  }

  #buildEdits(): void {
    if (this.#buildTimer === undefined) return;
    this.#cancelBuild();
    this.runner.rebuild().catch(showError);
  }

  #cancelBuild(): void {
    clearTimeout(this.#buildTimer);
    this.#buildTimer = undefined;
  }
}

function randomSeed(): number {
  return crypto.getRandomValues(new Uint32Array(1))[0];
}
