"""All that has reached a machine from outside, so that a stretch of its run can be repeated."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from retrovm.input import IDLE, Controls

Change = tuple[int, Controls]  # from this frame on

# A full tape is the most that a recording holds.
MAX_INPUT_CELLS = 5_000_000  # a change takes four, and one more for each typed key
MAX_QUESTIONS = 1_000_000
MAX_DISTINCT_ANSWERS = 100_000
MAX_ANSWER_BYTES = 96 << 20
MAX_PLANNED_CHANGES = 128


class Plan(NamedTuple):
    """The controls of some frames to come, so that the native engine can begin them by itself."""

    changes: list[Change]
    end: int  # the first frame that it does not cover

    @classmethod
    def of(cls, changes: Iterable[Change], end: int) -> "Plan":
        """As many as fit. It ends before a frame that has typed keys, which Python must queue."""
        kept: list[Change] = []
        for frame, controls in changes:
            if controls.typed or len(kept) == MAX_PLANNED_CHANGES:
                return cls(kept, frame)
            kept.append((frame, controls))
        return cls(kept, end)


NO_PLAN = Plan([], 0)


class Tape:
    """Knows the controls of every frame before `end`. A machine plays it, and then extends it."""

    def __init__(
        self, end: int, changes: Iterable[Change] = (), answers: Iterable[tuple[int, bytes]] = ()
    ) -> None:
        self.end = end
        self.changes: list[Change] = list(changes)
        self.answers: dict[int, bytes] = {}  # the host's, by the number of the request
        self.lines_heard = 0  # of the program's log; a copy or a recording prints them all again
        self._input_cells = _cells(self.changes)
        self._distinct: dict[bytes, bytes] = {}
        self._uses = Counter[bytes]()
        self._answer_bytes = 0
        for request, answer in dict(answers).items():
            self.keep_answer(request, answer)

    @property
    def fullness(self) -> float:
        """Above 1, the tape has passed a limit, and whoever runs the machine must shorten it."""
        return max(
            self._input_cells / MAX_INPUT_CELLS,
            len(self.answers) / MAX_QUESTIONS,
            len(self._distinct) / MAX_DISTINCT_ANSWERS,
            self._answer_bytes / MAX_ANSWER_BYTES,
        )

    def copy(self) -> "Tape":
        return Tape(self.end, self.changes, self.answers.items())

    def keep_answer(self, request: int, answer: bytes) -> None:
        """A file that is loaded again and again is kept once."""
        if answer not in self._distinct:
            self._distinct[answer] = answer
            self._answer_bytes += len(answer)
        self.answers[request] = self._distinct[answer]
        self._uses[answer] += 1

    def controls(self, frame: int) -> Controls:
        index = bisect_right(self.changes, frame, key=_frame)
        return self.changes[index - 1][1] if index else IDLE

    def append(self, controls: Controls) -> None:
        if controls != (self.changes[-1][1] if self.changes else IDLE):
            self.changes.append((self.end, controls))
            self._input_cells += _cells(self.changes[-1:])
        self.end += 1

    def extend(self, plan: Plan, end: int) -> None:
        """Append the frames of a plan that have been played, which are those before `end`."""
        index = bisect_right(plan.changes, self.end, key=_frame) - 1
        for frame, controls in plan.changes[max(0, index) :]:
            if max(frame, self.end) >= end:
                break
            self.end = max(frame, self.end)
            self.append(controls)
        self.end = max(end, self.end)

    def plan(self, frame: int) -> Plan:
        """From that frame on."""
        index = bisect_right(self.changes, frame, key=_frame)
        later = self.changes[index : index + MAX_PLANNED_CHANGES]
        return Plan.of([(frame, self.controls(frame)), *later], self.end)

    def cut(self, frame: int, request: int) -> None:
        """Forget that frame and that request, and all later ones."""
        while self.answers and next(reversed(self.answers)) >= request:
            self._release(self.answers.popitem()[1])
        self.end = min(self.end, frame)
        self._drop_changes(slice(bisect_left(self.changes, frame, key=_frame), None))

    def forget_before(self, frame: int, request: int) -> None:
        """Keep only what it takes to run on from that frame and that request."""
        for early in list(takewhile(lambda number: number < request, self.answers)):
            self._release(self.answers.pop(early))
        in_force = bisect_right(self.changes, frame, key=_frame) - 1
        self._drop_changes(slice(max(0, in_force)))

    def _release(self, answer: bytes) -> None:
        self._uses[answer] -= 1
        if not self._uses[answer]:
            del self._uses[answer], self._distinct[answer]
            self._answer_bytes -= len(answer)

    def _drop_changes(self, part: slice) -> None:
        self._input_cells -= _cells(self.changes[part])
        del self.changes[part]

    @property
    def last_press(self) -> int:
        """The last frame in which something goes down, moves or is typed."""
        last, before = 0, IDLE
        for frame, now in self.changes:
            if now.buttons & ~before.buttons or now.typed or now.touch not in (None, before.touch):
                last = frame
            before = now
        return last


def _cells(changes: list[Change]) -> int:
    return sum(4 + len(controls.typed) for _, controls in changes)


def _frame(change: Change) -> int:
    return change[0]
