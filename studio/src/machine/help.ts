// The list of keys.

import { make } from "../dom.ts";
import { PLAY, RESTART, SLOW, STEPS, keyName } from "./commands.ts";

const STEP_NAMES: Record<string, string> = { word: "A word", line: "A line", over: "A line, over calls", frame: "A frame" };

const ROWS: [what: string, keys: string[]][] = [
  ...[PLAY, SLOW, RESTART].map(({ name, keys }): [string, string[]] => [name, keys]),
  ...STEPS.map(({ step, back, forward }): [string, string[]] => [`${STEP_NAMES[step]}: back, forward`, [...back.keys, ...forward.keys]]),
  ["On the timeline", ["←", "→", "PgUp", "PgDn", "Home", "End"]],
  ["Breakpoint; with a condition", ["Ctrl+B", "Ctrl+Shift+B"]],
  ["Complete a word; explain it", ["Ctrl+Space", "Ctrl+I"]],
  ["Leave the handheld", ["Esc"]],
  ["Indent; leave the editor", ["Tab", "Esc, then Tab"]],
  ["This list", ["F1", "?"]],
];

export function makeHelp(): HTMLDialogElement {
  const rows = ROWS.map(([what, keys]) =>
    make("tr", {}, make("th", { scope: "row" }, what), make("td", {}, ...keys.flatMap((key) => [make("kbd", {}, keyName(key)), " "]))),
  );
  const help = make(
    "dialog",
    { id: "help", ariaLabel: "Keys" },
    make("h2", {}, "Keys"),
    make("table", {}, ...rows),
    make("p", {}, "Click the handheld's body, or Tab to it, to give it the keys that are written beside its buttons."),
    make("p", {}, "Click a pixel to go to the word that drew it. The touch screen answers so only while paused. ",
      "Or choose “Who drew?”, move with the arrows (by single pixels with Shift), and press Enter. ",
      "“Earlier change” then goes to the change before that one."),
    make("p", {}, "The small grey number after a line is the depth of the stack there. ",
      "The bar in the margin is the line's share of the latest cycles."),
    make("button", { className: "primary", onclick: () => help.close() }, "Close"),
  );
  return help;
}

/** A question mark is text wherever text can be typed. */
export function asksForHelp({ key, target }: KeyboardEvent): boolean {
  const element = target as HTMLElement;
  const isText = element.isContentEditable || element.matches("textarea, input:not([type=range])");
  return key === "F1" || (key === "?" && !isText);
}
