// Between a file's text, whose line ends may be of any kind, and the editor's, whose are all alike.

import type { ChangeSet, ChangeSpec, Text } from "@codemirror/state";

const LINE_END = /\r\n?|\n/g;

/** Makes the editor's changes in the file's text. New lines end as its first line does. */
export function applyChanges(text: string, before: Text, changes: ChangeSet): string {
  const ends = [...text.matchAll(LINE_END)];
  const starts = [0, ...ends.map((end) => end.index + end[0].length)];
  const lineEnd = ends[0]?.[0] ?? "\n";
  const offset = (position: number) => {
    const line = before.lineAt(position);
    return starts[line.number - 1] + position - line.from;
  };
  let result = "";
  let copied = 0;
  // A CR and an LF that an edit brings together must stay two line ends.
  const append = (piece: string) => (result += result.endsWith("\r") && piece.startsWith("\n") ? `\n${piece}` : piece);
  changes.iterChanges((from, to, _newFrom, _newTo, inserted) => {
    append(text.slice(copied, offset(from)));
    append(inserted.sliceString(0, inserted.length, lineEnd));
    copied = offset(to);
  });
  return append(text.slice(copied));
}

/** One change that leads to this text, and leaves alone the start and the end that are the same. */
export function changeTo(text: string, before: Text): ChangeSpec {
  const [old, wanted] = [before.toString(), text.replace(LINE_END, "\n")];
  const shorter = Math.min(old.length, wanted.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === wanted[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === wanted.at(-1 - tail)) tail++;
  return { from: head, to: old.length - tail, insert: wanted.slice(head, wanted.length - tail) };
}

/** Where a line is after some changes, or null if they have deleted it. */
export function followLine(number: number, before: Text, changes: ChangeSet["desc"], after: Text): number | null {
  if (number < 1 || number > before.lines) return null;
  const line = before.line(number);
  const [from, to] = [changes.mapPos(line.from, 1), changes.mapPos(line.to, -1)];
  return line.length > 0 && from >= to ? null : after.lineAt(from).number;
}
