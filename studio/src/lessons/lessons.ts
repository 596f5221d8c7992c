// The project's tests, above its source. While the panel is open, they run after each good build.

import "./lessons.css";
import { make } from "../dom.ts";
import { type Example, isLesson, listExamples } from "../examples.ts";
import { showError } from "../notices.ts";
import type { Keeper } from "../projects/keeper.ts";
import type { Project, TestResult } from "../protocol.ts";
import { addressOfLesson, notePassed } from "./progress.ts";
import { describe, resultRow, summarise } from "./results.ts";

/** The tests let a new build show itself first. */
const DELAY_MS = 300;

function hasTests({ files }: Project): boolean {
  return Object.values(files).some((file) => typeof file === "string" && /^[ \t]*\.test[ \t]+"/im.test(file));
}

/** Where a lesson goes on. Its line is 0 if the source lacks those words. */
function nextPart({ files, main }: Project, isSolved: boolean): { label: string; line: number } {
  const [label, words] = isSolved ? ["Read on", "; WATCH IT"] : ["Go to the gap", "your words go below"];
  const source = files[main];
  return { label, line: typeof source === "string" ? source.split("\n").findIndex((line) => line.includes(words)) + 1 : 0 };
}

export function mountLessons(parent: HTMLElement, keeper: Keeper): void {
  const { studio } = keeper;
  const toggle = make("button", { className: "toggle", onclick: () => setOpen(!isOpen) }, "Tests");
  const summary = make("span", { className: "summary" });
  const toMain = make("button", { hidden: true, onclick: () => backToMain() }, "Back to main");
  const toPart = make("button", { hidden: true, onclick: () => showNextPart() });
  const next = make("button", { className: "next primary", hidden: true });
  const list = make("ul");
  const spoken = make("p", { className: "spoken", role: "status" });
  const bar = make("div", { className: "bar" }, toggle, summary, toPart, toMain, next);
  const panel = make("section", { className: "tests", ariaLabel: "Tests", hidden: true }, bar, list, spoken);
  parent.append(panel);

  let isOpen = false;
  let timer: ReturnType<typeof setTimeout> | undefined;
  /** The project whose results are shown, or are on their way. */
  let tested: Project | null = null;
  /** Counts the checks, since only the latest may go on. */
  let checks = 0;

  function say(state: "waiting" | "failing" | "passing", text: string): void {
    panel.dataset.state = state;
    summary.textContent = text;
    next.hidden = true;
    const { label, line } = nextPart(studio.project, state === "passing");
    toPart.textContent = label;
    toPart.hidden = line === 0;
  }

  function showNextPart(): void {
    const { line } = nextPart(studio.project, panel.dataset.state === "passing");
    studio.emit("reveal", { file: studio.project.main, line: line + 1, start: 0, end: 0 });
  }

  function setOpen(open: boolean): void {
    isOpen = open;
    toggle.ariaExpanded = String(open);
    list.hidden = !open;
    tested = null;
    say("waiting", open ? "Checking…" : "Open to run them");
    checkSoon();
  }

  function checkSoon(): void {
    clearTimeout(timer);
    timer = setTimeout(() => void check().catch(showError), DELAY_MS);
  }

  async function check(): Promise<void> {
    const { build, builtProject: project } = studio;
    if (!isOpen || panel.hidden || !build) return;
    if (!build.isGood) {
      tested = null;
      return say("waiting", "Waiting for the marked error to be mended");
    }
    if (studio.mode === "moving") return checkSoon();
    if (project !== studio.project || project === tested) return;
    tested = project;
    const number = ++checks;
    const isWanted = () => number === checks && tested === project && studio.project === project;
    const examples = await listExamples();
    let answer = isWanted() ? await studio.engine.test(project) : null;
    if (!answer && isWanted()) say("waiting", "Checking…");
    while (!answer && isWanted()) answer = await studio.engine.goOnTesting();
    if (!answer || !isWanted()) return;
    const { problems, results } = answer;
    const error = problems.find(({ severity }) => severity === "error");
    if (error) {
      say("waiting", `Line ${error.line}: ${error.message}`);
      spoken.textContent = summary.textContent;
    } else show(results, examples.filter(({ group }) => group === "lesson"));
  }

  function show(results: TestResult[], lessons: Example[]): void {
    const isSolved = results.length > 0 && results.every(({ failure }) => !failure);
    const index = lessons.findIndex(({ main }) => main === studio.project.main);
    const following = index < 0 ? undefined : lessons[index + 1];
    const isLast = index >= 0 && !following;
    const text = isSolved && isLast ? "★ All pass. That was the last lesson, and the machine is yours!" : summarise(results);
    say(isSolved ? "passing" : "failing", text);
    if (isSolved && keeper.current?.example) notePassed(keeper.current.example);
    if (isSolved && following) {
      next.textContent = `Next: ${following.title}`;
      next.onclick = () => goTo(following);
      next.hidden = false;
    }
    list.replaceChildren(...results.map((result) => resultRow(result, studio)));
    const firstFailure = results.find(({ failure }) => failure);
    spoken.textContent = `${summary.textContent} ${firstFailure ? describe(firstFailure) : ""}`;
  }

  // The buttons of these two are about to be hidden, so each hands the focus on.
  function goTo(lesson: Example): void {
    toggle.focus();
    location.hash = String(new URLSearchParams(addressOfLesson(keeper, lesson.name)));
  }

  function backToMain(): void {
    toggle.focus();
    studio.restart().then(() => studio.play()).catch(showError);
  }

  studio.on("project", () => {
    panel.hidden = !hasTests(studio.project);
    list.replaceChildren();
    spoken.textContent = "";
    setOpen(isLesson(studio.project));
  });
  studio.on("edit", () => {
    clearTimeout(timer);
    panel.hidden = !hasTests(studio.project);
  });
  studio.on("build", checkSoon);
  studio.on("moment", () => (toMain.hidden = studio.test === null));
}
