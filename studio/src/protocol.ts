// What the page asks of Python, and what it gets. python/workbench/ answers, in a worker.
// Lines count from 1 and columns from 0, in UTF-16. A file is named by its path in the project.

/** A source is a string, and any other file is bytes. */
export type Files = Record<string, string | Uint8Array>;

export interface Project {
  files: Files;
  main: string;
}

export interface Place {
  file: string;
  line: number;
  start: number;
  end: number;
}

export interface Problem extends Place {
  message: string;
  severity: "error" | "warning";
}

export interface Controls {
  buttons: number;
  touch: number[] | null;
  typed: number[];
}

/** The lower screen starts at y = 192. */
export type Pixel = [x: number, y: number];

/** With the project, this is all that it takes to come to the same moment again. */
export interface Run {
  seed: number;
  /** As in 2026-01-31T12:00:00. The program's clock starts here, and goes by its frames. */
  date: string;
  /** Each holds from its frame on. */
  input: [frame: number, controls: Controls][];
  /** How far the run has ever gone. */
  frames: number;
  /** The moment is the first that has come to both of these. */
  frame: number;
  cycle: number;
  /** What drew this pixel is asked at that moment, and the run opens at the answer. */
  pixel: Pixel | null;
  /** The program starts at its `.test` of this name. */
  test: string | null;
}

export interface Build {
  /** If not, the last good build is still there, at the same moment. */
  isGood: boolean;
  problems: Problem[];
  title: string;
  isBasic: boolean;
  /** The texts of the library files that it includes, by the names that places give them. */
  library: Record<string, string>;
}

export interface Variable {
  name: string;
  text: string;
  address: number;
}

export interface Call {
  routine: string;
  picture: string;
  word: Place | null;
  macroWords: Place[];
  variables: Variable[];
}

/** The debugger's `CodeView`. */
export interface CodeView {
  calls: Call[];
  stack: { name: string; value: number; call: number }[];
  /** The next word pops this many cells, though it may push the same values again. */
  cellsTaken: number;
  variables: Variable[];
  instruction: string;
}

export interface Moment {
  /** A move or a replay is under way. `goOn` continues it, and any other command ends it. */
  isBusy: boolean;
  frame: number;
  cycles: number;
  /** How far the run has ever gone. */
  lastFrame: number;
  ending: "halted" | "fault" | null;
  isAtBreakpoint: boolean;
  /** Why it stopped, what a word is about to draw, or a fault's text. */
  message: string;
  /** The pixel that was asked about, if this moment is the answer. */
  pixel: Pixel | null;
  /** Whether the program takes text, and whether it shows INPUT's cursor. */
  isTyping: boolean;
  hasCaret: boolean;
  view: CodeView;
  /** Both screens as RGBA, or null if they have not changed. */
  pixels: Uint8Array | null;
  /** For each frame that `play` has run, 735 pairs of 16-bit samples. */
  sound: Uint8Array[];
  /** The latest lines that were logged up to this moment, or null if they have not changed. */
  log: { frame: number; text: string }[] | null;
  /** The frames at which something was pressed, touched or typed, or null if they are the same. */
  presses: { frame: number; what: string }[] | null;
}

export type Step = "word" | "line" | "over" | "out" | "frame" | "breakpoint";

export interface Breakpoint {
  file: string;
  line: number;
  condition: string;
}

export interface Analysis {
  problems: Problem[];
  /** For each file, the stack's depth at the end of each line where it is known. */
  depths: Record<string, [line: number, depth: number][]>;
}

export interface Completions {
  start: number;
  items: { name: string; kind: string; detail: string; text: string }[];
}

export interface TestResult {
  name: string;
  file: string;
  line: number;
  cycles: number;
  budget: number | null;
  failure: { message: string; file: string; line: number; isOverBudget: boolean } | null;
}

export interface Tested {
  problems: Problem[];
  results: TestResult[];
}

/** What `--json` prints on the desktop. */
export interface Report {
  status: string;
  error: string | null;
  seed: number;
  frames: number;
  cycles: number;
  top: number[][];
  bottom: number[][];
}

/** A call that fails rejects with an Error, whose message is for the user. */
export interface Workbench {
  /** Does nothing, once Python has started. */
  ping(): null;
  /** Builds a project and begins a run. If the run has a cycle, `goOn` then leads there. */
  open(project: Project, run: Partial<Run>): Build;
  /** Builds it again. `goOn` then replays the input, up to the frame where the run was. */
  edit(project: Project): Build;
  /** Runs a frame for each. Recorded input is replayed until these have some of their own. */
  play(controls: Controls[]): Moment;
  step(step: Step, isBackward: boolean): Moment;
  seek(frame: number): Moment;
  /** Goes back to the word that drew a pixel. The lower screen starts at y = 192. */
  whoDrew(x: number, y: number): Moment;
  goOn(): Moment;
  /** Ends any move, and gives the present moment. */
  stop(): Moment;
  /** For each, the line where it really lies, or else why it cannot. They outlive a build. */
  setBreakpoints(breakpoints: Breakpoint[]): ({ line: number } | { error: string })[];
  /** `where` is an expression of the debugger's, such as `trail` or `0x2000`. */
  memory(where: string, length: number): { address: number; bytes: Uint8Array; text: string };
  /** For each file, each line's share of the cycles, from 0 to 1. */
  shares(): Record<string, [line: number, share: number][]>;
  run(): Run;

  analyse(project: Project, file: string): Analysis;
  /** These two answer from the latest analysis. Their prose is plain text. */
  complete(file: string, text: string, line: number, column: number): Completions;
  hover(file: string, line: number, column: number): (Place & { text: string }) | null;
  /** These give null while tests are still running, so that an endless one holds nothing up. */
  test(project: Project): Tested | null;
  goOnTesting(): Tested | null;

  /** A file that the user has dropped, as a project's files. `main` is a program among them. */
  unpack(name: string, bytes: Uint8Array): { files: Files; main: string | null; notes: string[] };
  zip(project: Project): Uint8Array;
  /** These two are of the running build. */
  recording(): Uint8Array;
  page(): Uint8Array;

  /** For scripts, as on an exported page. */
  press(button: string, frames: number): null;
  touch(x: number, y: number, frames: number): null;
  type(text: string): null;
  report(): Report;
  rom(): Uint8Array;
}

/** Each call, as the page makes it. */
export type Engine = {
  [Name in keyof Workbench]: (
    ...parameters: Parameters<Workbench[Name]>
  ) => Promise<ReturnType<Workbench[Name]>>;
};
