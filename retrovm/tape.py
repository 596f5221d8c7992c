"""All that has reached a machine from outside, so that a stretch of its run can be repeated."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from retrovm.input import IDLE, Controls

Change = tuple[int, Controls]  # from this frame on


class Tape:
    """Knows the controls of every frame before `end`. A machine plays it, and then extends it."""

    def __init__(
        self, end: int, changes: Iterable[Change] = (), answers: Iterable[tuple[int, bytes]] = ()
    ) -> None:
        self.end = end
        self.changes: list[Change] = list(changes)
        self.answers = dict(answers)  # the host's, by the number of the question
        self._distinct: dict[bytes, bytes] = {}

    def copy(self) -> "Tape":
        return Tape(self.end, self.changes, self.answers.items())

    def keep_answer(self, question: int, answer: bytes) -> None:
        """A file that is loaded again and again is kept once."""
        self.answers[question] = self._distinct.setdefault(answer, answer)

    def controls(self, frame: int) -> Controls:
        index = bisect_right(self.changes, frame, key=_frame)
        return self.changes[index - 1][1] if index else IDLE

    def append(self, controls: Controls) -> None:
        if controls != (self.changes[-1][1] if self.changes else IDLE):
            self.changes.append((self.end, controls))
        self.end += 1

    def cut(self, frame: int, question: int) -> None:
        """Forget that frame and that question, and all later ones."""
        while self.answers and next(reversed(self.answers)) >= question:
            self.answers.popitem()
        self.end = min(self.end, frame)
        del self.changes[bisect_left(self.changes, frame, key=_frame) :]

    @property
    def last_press(self) -> int:
        """The last frame in which something goes down, moves or is typed."""
        last, before = 0, IDLE
        for frame, now in self.changes:
            if now.buttons & ~before.buttons or now.typed or now.touch not in (None, before.touch):
                last = frame
            before = now
        return last


def _frame(change: Change) -> int:
    return change[0]
