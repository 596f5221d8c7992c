"""The debugger's moves. A call begins one, and its caller then runs it a slice at a time."""

from collections.abc import Callable
from functools import cached_property

from retrovm.debugger.last_change import LastChange
from retrovm.debugger.points import Stop
from retrovm.debugger.screen_targets import find_screen_target
from retrovm.debugger.stop_finder import ANYWHERE, Goal, StopFinder
from retrovm.errors import RetroError, check_range
from retrovm.machine import NEVER, Machine
from retrovm.session.history import History
from retrovm.session.resumable import Slices, resumable


class Moves:
    """Each stops early at a breakpoint, a watchpoint, or either end of time."""

    def __init__(
        self,
        machine: Machine,
        history: History,
        finder: StopFinder,
        addresses: Callable[[str], frozenset[int]],
    ) -> None:
        """`addresses` finds the code at a location."""
        self.last_frame: Callable[[], int] = lambda: NEVER  # where a forward run gives up
        self._machine, self._history, self._finder = machine, history, finder
        self._addresses = addresses
        self._map = machine.rom.map
        starts = {span.address for span in self._map.spans}
        starts |= {label.value for label in self._map.labels}
        # In a ROM without source, a step of a line is a step of one instruction.
        self._line_starts = frozenset(filter(self._is_users, starts)) or ANYWHERE

    @cached_property
    def _word_starts(self) -> frozenset[int] | None:
        if self._line_starts is ANYWHERE:
            return ANYWHERE
        return self._line_starts.union(word.address for word in self._map.words)

    @resumable
    def stepi(self, count: int = 1, reverse: bool = False) -> Slices[Stop]:
        return self._go(Goal(ANYWHERE), count, reverse)

    @resumable
    def nexti(self, count: int = 1, reverse: bool = False) -> Slices[Stop]:
        """One instruction, where a call counts as one."""

        def once() -> Slices[Stop]:
            return self._go(Goal(ANYWHERE, max_calls=len(self._machine.cpu.returns)), 1, reverse)

        return _repeat(once, count, "step")

    @resumable
    def word(self, count: int = 1, reverse: bool = False) -> Slices[Stop]:
        """To the start of a word, or of a statement of BASIC. The library's do not count."""
        return self._go(Goal(self._word_starts), count, reverse)

    @resumable
    def step(self, count: int = 1, reverse: bool = False) -> Slices[Stop]:
        """To the start of a line, in whatever routine. The library's lines do not count."""
        return self._go(Goal(self._line_starts), count, reverse)

    @resumable
    def next(self, count: int = 1, reverse: bool = False) -> Slices[Stop]:
        """To the start of a line in this routine, or else out to its caller."""

        def once() -> Slices[Stop]:
            exits = self._exits(reverse)
            users_exits = frozenset(filter(self._is_users, exits))
            goal = Goal(self._line_starts, max_calls=len(exits), exits=users_exits)
            return self._go(goal, 1, reverse)

        return _repeat(once, count, "step")

    @resumable
    def finish(self, count: int = 1, reverse: bool = False) -> Slices[Stop]:
        """To just after the call of this routine, or back to just before it."""

        def once() -> Slices[Stop]:
            exits = self._exits(reverse)
            if not exits:
                raise RetroError("this routine was not called, so there is nowhere to return to")
            return self._go(Goal(max_calls=len(exits), exits=frozenset([exits[-1]])), 1, reverse)

        # Too large a count stops in the outermost routine, and is no error.
        calls = len(self._machine.cpu.returns)
        return _repeat(once, min(count, calls), "step")

    @resumable
    def resume(self, count: int = 1, reverse: bool = False) -> Slices[Stop]:
        return _repeat(lambda: self._go(Goal(), 1, reverse), count, "breakpoint", "watchpoint")

    @resumable
    def until(self, location: str) -> Slices[Stop]:
        return self._go(Goal(self._addresses(location)), 1, reverse=False)

    @resumable
    def frame(self, count: int = 1, reverse: bool = False) -> Slices[Stop]:
        """To the end of this video frame, or back to its start if it has begun."""
        if reverse:
            check_range("the count", count, 1, NEVER)
            return self._finder.backward_to_frame(self._machine.next_frame - count)
        return self._finder.forward(Goal(), last_frame=self._machine.frames + count)

    @resumable
    def restart(self) -> Slices[Stop]:
        # The start is a checkpoint, so this never pauses.
        yield from self._history.seek_in_slices(self._history.first_cycle)
        return self._finder.arrival(Goal()) or Stop("start")

    @resumable
    def who_drew(self, thing: str) -> Slices[Stop]:
        """Back to just before the instruction that last changed it. No point stops this move.

        The thing is `top[X,Y]`, `bottom[X,Y]`, `page[N,X,Y]`, `map[N,X,Y]`, `sprite[N]`, or
        `pixel[X,Y]` for whichever of those shows at that place of the picture.
        """
        target = find_screen_target(thing, self._machine)
        return LastChange(self._machine, self._history, target).go()

    def _go(self, goal: Goal, count: int, reverse: bool) -> Slices[Stop]:
        check_range("the count", count, 1, NEVER)
        if reverse:
            return self._finder.backward(goal, count)
        return self._finder.forward(goal, count, self.last_frame())

    def _exits(self, reverse: bool) -> list[int]:
        """Where each running routine is left, outermost first: after its call, or else at it."""
        returns = self._machine.cpu.returns
        if reverse:
            return [address - 1 for address in returns]
        return list(returns)

    def _is_users(self, address: int) -> bool:
        return not self._map.place(address).library


def _repeat(move: Callable[[], Slices[Stop]], count: int, *passed: str) -> Slices[Stop]:
    """Move that many times and at least once, until a stop has a reason that is not `passed`."""
    stop = yield from move()
    for _ in range(count - 1):
        if stop.reason not in passed:
            break
        stop = yield from move()
    return stop
