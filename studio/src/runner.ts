// Builds and moves the machine through the engine, and keeps the studio's build, moment and mode.

import { Jobs, type Kind } from "./jobs.ts";
import { showError } from "./notices.ts";
import type { Controls, Moment, Run } from "./protocol.ts";
import type { Mode, Studio } from "./studio.ts";

/** How the user wants it to run. This outlasts a replay, and an ending that an edit takes away. */
export type Pace = "playing" | "slow" | "paused";

/** Waits for an answer, and ends the job if another project has been opened meanwhile. */
type Ask = <Answer>(request: Promise<Answer>) => Promise<Answer>;

/** Shows where a move leads. */
export type Follow = (request: Promise<Moment>) => Promise<void>;

export class Runner {
  pace: Pace = "paused";
  wordsPerSecond = 3;
  /** Says how Python's start is going, from when it is first needed until it has answered. */
  startupText = "";

  readonly #studio: Studio;
  readonly #jobs = new Jobs();
  #openings = 0;
  #hasStarted = false;
  #frames: Controls[] = [];
  /** The frames that are played before Python is there. It replays them, which is far quicker. */
  #earlyFrames: Controls[] | null = null;
  #slowTimer: number | undefined;

  constructor(studio: Studio) {
    this.#studio = studio;
  }

  /** How many frames have been given to `play` and not yet sent. */
  get framesWaiting(): number {
    return this.#jobs.lastWaiting === "frames" ? this.#frames.length : 0;
  }

  /** Whether the job under way opens a project or plays it, and so is no restart, edit or move. */
  get isPlayingOn(): boolean {
    return this.#jobs.current === "open" || this.#jobs.current === "frames";
  }

  /** Waits for Python, and gives false if it could not start. */
  canRun(): Promise<boolean> {
    return this.#studio.engine.ping().then(() => true, () => false);
  }

  setPace(pace: Pace): void {
    this.pace = pace;
    this.#showMode(true);
  }

  open(pace: Pace): Promise<void> {
    this.#openings++;
    this.#earlyFrames = [];
    if (!this.#hasStarted) this.startupText = "The Studio is starting…";
    this.setPace(pace);
    return this.#add("open", (ask) => this.#build(ask));
  }

  rebuild(): Promise<void> {
    return this.#add("build", (ask) => this.#build(ask));
  }

  restart(run: Partial<Run>): Promise<void> {
    return this.#add("restart", async (ask) => {
      const { engine, builtProject } = this.#studio;
      if (!builtProject) return;
      const { isGood, problems } = await ask(engine.open(builtProject, run));
      if (!isGood) throw new Error(problems[0].message);
      await this.#follow(ask, engine.goOn());
    });
  }

  /** Pauses, and makes a move. */
  move(request: () => Promise<Moment>, isStep = false): Promise<void> {
    this.setPace("paused");
    return this.#move(request, isStep);
  }

  /** Runs one more frame. Those that come while the engine is at work go to it together. */
  play(controls: Controls): void {
    const waiting = this.#earlyFrames ?? (this.framesWaiting > 0 ? this.#frames : null);
    if (waiting) {
      waiting.push(controls);
      return;
    }
    const frames = (this.#frames = [controls]);
    this.#add("frames", async (ask) => {
      if (this.#studio.builtProject) await this.#follow(ask, this.#studio.engine.play(frames), { mustFinish: true });
    }).catch(showError);
  }

  /** Does a script's work after all that is waiting. It makes its moves with `follow`. */
  inTurn(work: (follow: Follow) => Promise<unknown>): Promise<void> {
    return this.#add("script", async (ask) => {
      await work((request) => this.#follow(ask, request, { mustFinish: true }));
    });
  }

  #add(kind: Kind, work: (ask: Ask) => Promise<void>): Promise<void> {
    const opening = this.#openings;
    const ask: Ask = async (request) => {
      const answer = await request;
      if (opening !== this.#openings) throw new Error("another project has been opened");
      return answer;
    };
    return this.#jobs.add(kind, () =>
      work(ask).catch(async (error: unknown) => {
        if (!this.#hasStarted) this.startupText = (await this.canRun()) ? "" : "The Studio could not start.";
        if (opening !== this.#openings) return;
        this.setPace("paused"); // Playing on would repeat the error at every frame.
        throw error;
      }),
    );
  }

  #move(request: () => Promise<Moment>, isStep: boolean): Promise<void> {
    return this.#add("move", async (ask) => {
      const { builtProject, moment } = this.#studio;
      if (builtProject) await this.#follow(ask, request(), { before: isStep ? moment : null });
    });
  }

  async #build(ask: Ask): Promise<void> {
    const studio = this.#studio;
    const { engine, project, builtProject } = studio;
    // Until a project has been built, the engine still has the last one and its breakpoints.
    if (!builtProject) await ask(engine.setBreakpoints(studio.breakpoints));
    const early = this.#earlyFrames ?? [];
    this.#earlyFrames = null;
    const run = early.length > 0 ? { ...studio.firstRun, input: changesIn(early), frames: early.length } : studio.firstRun;
    const build = await ask(builtProject ? engine.edit(project) : engine.open(project, run));
    this.#hasStarted = true;
    this.startupText = "";
    studio.build = build;
    if (build.isGood) studio.builtProject = project;
    studio.emit("build");
    if (build.isGood && early.length > 0) await this.#follow(ask, engine.seek(early.length), { mustFinish: true });
    else if (build.isGood || studio.moment?.isBusy) await this.#follow(ask, engine.goOn());
    else this.#showMode();
  }

  /** Shows where a move leads, until it is there or something else is wanted. */
  async #follow(ask: Ask, request: Promise<Moment>, { before = null as Moment | null, mustFinish = false } = {}): Promise<void> {
    const studio = this.#studio;
    for (;;) {
      const moment = await ask(request);
      if (moment.isAtBreakpoint) this.pace = "paused";
      if (moment.isAtBreakpoint || moment.ending) this.#jobs.drop("frames");
      studio.moment = moment;
      studio.before = before;
      studio.selectedCall = 0;
      this.#showMode();
      studio.emit("moment");
      if (!moment.isBusy || (this.#jobs.isInterrupted && !mustFinish)) return;
      request = studio.engine.goOn();
    }
  }

  #mode(): Mode {
    const { moment } = this.#studio;
    if (!this.#hasStarted) return "starting";
    if (moment?.isBusy && this.#jobs.current !== "frames") return "moving";
    return !moment || moment.ending ? "paused" : this.pace;
  }

  #showMode(isNewPace = false): void {
    const studio = this.#studio;
    const before = studio.mode;
    studio.mode = this.#mode();
    clearTimeout(this.#slowTimer);
    if (studio.mode === "slow") {
      const step = () => this.#move(() => studio.engine.step("word", false), true).catch(showError);
      this.#slowTimer = setTimeout(() => void step(), 1000 / this.wordsPerSecond);
    }
    if (studio.mode !== before || isNewPace) studio.emit("mode");
  }
}

function changesIn(frames: Controls[]): Run["input"] {
  const texts = frames.map((controls) => JSON.stringify(controls));
  return [...frames.entries()].filter(([frame]) => texts[frame] !== texts[frame - 1]);
}
