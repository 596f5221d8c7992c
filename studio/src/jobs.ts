// Takes the requests that move the machine in turn, so that only one is in flight.

export type Kind = "open" | "build" | "restart" | "move" | "frames" | "script";

/** The waiting jobs whose place a new one takes. */
const REPLACES: Record<Kind, Kind[]> = {
  open: ["open", "build", "restart", "move", "frames"],
  build: ["build"],
  restart: ["restart", "move"],
  move: ["move"],
  frames: [],
  script: [],
};

interface Job {
  kind: Kind;
  start(): Promise<void>;
  drop(): void;
}

export class Jobs {
  #waiting: Job[] = [];
  /** The kind of the job that is under way. */
  current: Kind | null = null;

  /** Whether a long move should give way. Frames and scripts wait for it. */
  get isInterrupted(): boolean {
    return this.#waiting.some(({ kind }) => kind !== "frames" && kind !== "script");
  }

  get lastWaiting(): Kind | undefined {
    return this.#waiting.at(-1)?.kind;
  }

  /** Settles when the job is done, or when another has taken its place. */
  add(kind: Kind, work: () => Promise<void>): Promise<void> {
    this.drop(...REPLACES[kind]);
    return new Promise((resolve, reject) => {
      this.#waiting.push({ kind, start: () => work().then(resolve, reject), drop: resolve });
      if (!this.current) void this.#work();
    });
  }

  drop(...kinds: Kind[]): void {
    for (const job of this.#waiting) if (kinds.includes(job.kind)) job.drop();
    this.#waiting = this.#waiting.filter((job) => !kinds.includes(job.kind));
  }

  async #work(): Promise<void> {
    for (let job; (job = this.#waiting.shift()); ) {
      this.current = job.kind;
      await job.start();
    }
    this.current = null;
  }
}
