// Which lessons have been passed in this browser, and where each goes on.

import type { Keeper } from "../projects/keeper.ts";

const PREFIX = "retrovm.passed.";

export function notePassed(lesson: string): void {
  try {
    localStorage.setItem(PREFIX + lesson, "yes");
  } catch {
    // The keeper already warns that nothing can be stored.
  }
}

export function isPassed(lesson: string): boolean {
  try {
    return localStorage.getItem(PREFIX + lesson) !== null;
  } catch {
    return false;
  }
}

/** The fields of the address for the user's latest copy of a lesson, or else for the lesson itself. */
export function addressOfLesson(keeper: Keeper, lesson: string): Record<string, string> {
  const copy = keeper.list().find(({ example }) => example === lesson);
  return copy ? { project: copy.name } : { example: lesson };
}
