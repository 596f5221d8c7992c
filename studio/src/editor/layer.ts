// Marks that are set all at once, and then move with the text until they are set again.

import { RangeSet, type RangeValue, StateEffect, StateField } from "@codemirror/state";
import type { Range } from "@codemirror/state";

export function makeLayer<Mark extends RangeValue>() {
  const replace = StateEffect.define<RangeSet<Mark>>();
  const field = StateField.define<RangeSet<Mark>>({
    create: () => RangeSet.of<Mark>([]),
    update: (marks, { effects, changes }) => effects.findLast((each) => each.is(replace))?.value ?? marks.map(changes),
  });
  return { field, set: (marks: Range<Mark>[]) => ({ effects: replace.of(RangeSet.of(marks, true)) }) };
}
