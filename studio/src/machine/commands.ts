// What the transport can do, and the keys for it. A key's code names its place on the keyboard.

import { showError } from "../notices.ts";
import type { Step } from "../protocol.ts";
import type { Studio } from "../studio.ts";

export interface Command {
  name: string;
  /** As in "Ctrl+Shift+Comma". */
  keys: string[];
  run(studio: Studio): Promise<void>;
}

export function isRunning({ mode, runner }: Studio): boolean {
  return mode === "starting" ? runner.pace === "playing" : mode !== "paused";
}

export const RESTART: Command = { name: "Restart", keys: ["Ctrl+Shift+Enter", "F4"], run: (studio) => studio.restart() };

export const PLAY: Command = {
  name: "Play or pause",
  keys: ["Ctrl+Enter", "F2"],
  run: (studio) => (isRunning(studio) ? studio.pause() : studio.play()),
};

export const SLOW: Command = {
  name: "Slow motion",
  keys: ["Ctrl+Backslash"],
  run: (studio) => (studio.mode === "slow" ? studio.pause() : studio.play("slow")),
};

function bothWays(step: Step, what: string, back: string, forward: string) {
  return {
    step,
    back: { name: `Back ${what}`, keys: [back], run: (studio) => studio.step(step, true) } satisfies Command,
    forward: { name: `Forward ${what}`, keys: [forward], run: (studio) => studio.step(step, false) } satisfies Command,
  };
}

export const STEPS = [
  bothWays("word", "a word", "Ctrl+Comma", "Ctrl+Period"),
  bothWays("line", "a line", "Ctrl+Semicolon", "Ctrl+Quote"),
  bothWays("over", "over calls", "Ctrl+Shift+Semicolon", "Ctrl+Shift+Quote"),
  bothWays("frame", "a frame", "Ctrl+Shift+Comma", "Ctrl+Shift+Period"),
];

export const COMMANDS = [PLAY, SLOW, RESTART, ...STEPS.flatMap(({ back, forward }) => [back, forward])];

const SIGNS: Record<string, string | undefined> = { Comma: ",", Period: ".", Semicolon: ";", Quote: "'", Backslash: "\\" };

export function keyName(key: string): string {
  return key.replace(/\w+$/, (code) => SIGNS[code] ?? code);
}

/** Runs the command that has this key, which then goes no further. */
export function runKey(event: KeyboardEvent, studio: Studio): void {
  // Some layouts have letters in these places, and Ctrl with a letter is the editor's or the browser's.
  if (event.altKey || event.metaKey || /^[a-z]$/i.test(event.key)) return;
  const key = `${event.ctrlKey ? "Ctrl+" : ""}${event.shiftKey ? "Shift+" : ""}${event.code}`;
  const command = COMMANDS.find(({ keys }) => keys.includes(key));
  if (!command) return;
  event.preventDefault();
  event.stopPropagation();
  const isStep = ![PLAY, SLOW, RESTART].includes(command);
  if (isStep || !event.repeat) command.run(studio).catch(showError);
}
