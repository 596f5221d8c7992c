"""Long work on a machine that pauses between slices, so that its caller needs no thread.

The work is a generator. Before each slice it yields whether it should keep to real time, and is
sent how many frames may run. To stop it, `Interrupted` is thrown in at that place.
"""

from collections.abc import Callable, Generator
from functools import wraps
from typing import Generic, ParamSpec, TypeVar

from retrovm.session.pacing import SLICE_FRAMES

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

Slices = Generator[bool, int, Result]


class Interrupted(Exception):
    """The work catches this, leaves the machine in order, and returns."""


class Resumable(Generic[Result]):
    """Work that has begun. End or interrupt it before anything else changes the machine."""

    result: Result  # This is set once it is done.

    def __init__(self, slices: Slices[Result]) -> None:
        self.is_done = False
        self.is_paced = False  # whether the next slice should keep to real time
        self._slices = slices
        self._resume(lambda: next(slices))

    def advance(self, frames: int) -> Result | None:
        """Run one slice, of at most that many frames. None means that there is more to do."""
        if not self.is_done:
            self._resume(lambda: self._slices.send(frames))
        return self.result if self.is_done else None

    def interrupt(self) -> Result:
        while not self.is_done:
            self._resume(lambda: self._slices.throw(Interrupted()))
        return self.result

    def run_to_end(self) -> Result:
        while not self.is_done:
            self.advance(SLICE_FRAMES)
        return self.result

    def __iter__(self) -> Slices[Result]:
        """With `yield from`, this becomes a part of larger work."""
        try:
            while not self.is_done:
                self.advance((yield self.is_paced))
        except Interrupted:
            self.interrupt()
        return self.result

    def _resume(self, to_next_pause: Callable[[], bool]) -> None:
        try:
            self.is_paced = to_next_pause()
        except StopIteration as end:
            self.is_done, self.result = True, end.value


def resumable(work: Callable[Arguments, Slices[Result]]) -> Callable[Arguments, Resumable[Result]]:
    """A call of the decorated generator runs it up to its first pause."""

    @wraps(work)
    def begin(*arguments: Arguments.args, **options: Arguments.kwargs) -> Resumable[Result]:
        return Resumable(work(*arguments, **options))

    return begin
