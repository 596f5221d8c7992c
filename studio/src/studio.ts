// What the panels share: the project, its build, the moment that is shown, and what they may ask.

import type { Breakpoint, Build, Engine, Moment, Place, Project, Run, Step } from "./protocol.ts";

export type Mode = "starting" | "playing" | "slow" | "moving" | "paused";

export interface Events {
  /** Another project has taken the place of the last. */
  project: [];
  /** Its files have changed. The source is whatever changed them, which need not look again. */
  edit: [source: unknown];
  build: [];
  moment: [];
  mode: [];
  breakpoints: [];
  /** Another of the calls is selected. */
  call: [];
  /** The editor is to show this place. */
  reveal: [place: Place];
}

export class Studio {
  project: Project = { files: {}, main: "" };
  build: Build | null = null;
  /** The project as the running build has it. Places in a moment refer to this. */
  builtProject: Project | null = null;
  moment: Moment | null = null;
  /** The moment that the last step began from. */
  before: Moment | null = null;
  mode: Mode = "starting";
  breakpoints: Breakpoint[] = [];
  selectedCall = 0;
  /** The page shows one program inside another site, and so keeps nothing. */
  isEmbedded = false;

  readonly #listeners = new Map<keyof Events, ((...details: never) => void)[]>();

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
    throw new Error("not written yet");
  }

  /** Takes changed files, and builds them soon. */
  edit(project: Project, source?: unknown): void {
    throw new Error("not written yet");
  }

  /** Starts this project's run again, paused at the first word of a test if one is named. */
  async restart(test?: string): Promise<void> {
    throw new Error("not written yet");
  }

  async step(step: Step, isBackward: boolean): Promise<void> {
    throw new Error("not written yet");
  }

  /** Gives what the engine says of each. */
  async setBreakpoints(breakpoints: Breakpoint[]): ReturnType<Engine["setBreakpoints"]> {
    throw new Error("not written yet");
  }

  selectCall(index: number): void {
    this.selectedCall = index;
    this.emit("call");
  }
}
