"""A move that can be broken off, by a log message or a request, and still end where it should."""

from typing import Literal

from retrovm.debugger.debugger import Debugger
from retrovm.debugger.points import Stop
from retrovm.session.resumable import Slices

Kind = Literal["resume", "step", "next", "stepw", "nextw", "stepi", "nexti", "finish"]


class Move:
    def __init__(self, debugger: Debugger, kind: Kind, reverse: bool = False) -> None:
        self.reverse = reverse
        self._debugger, self._kind = debugger, kind
        self._machine = debugger.machine
        calls = len(self._machine.cpu.returns)
        if kind == "finish" and calls == 0:
            self._kind = "resume"  # The outermost routine ends only with the program.
        # The move cannot end while more calls than this are open.
        self._max_calls = {"next": calls, "nextw": calls, "nexti": calls, "finish": calls - 1}.get(
            self._kind
        )

    def go_on(self) -> Slices[Stop]:
        """Run to the end of the move, or to whatever breaks it off."""
        moves = self._debugger.moves
        if calls := self._calls_to_leave():
            stop = yield from moves.finish(calls, self.reverse)
            if stop.reason != "step" or self.has_arrived():
                return stop
        move = {
            "resume": moves.resume,
            "step": moves.step,
            "next": moves.next,
            "stepw": moves.word,
            "nextw": moves.word,
            "stepi": moves.stepi,
            "nexti": moves.nexti,
            "finish": moves.finish,
        }[self._kind]
        stop = yield from move(1, self.reverse)
        if self._kind == "nextw" and stop.reason == "step" and self._calls_to_leave():
            return (yield from self.go_on())
        return stop

    def has_arrived(self) -> bool:
        """Whether the move ends here, after the machine has run to here."""
        if self._kind == "resume" or self._calls_to_leave():
            return False
        if self._kind in ("step", "next"):
            return is_at_users_line(self._debugger)
        if self._kind in ("stepw", "nextw"):
            address = self._machine.cpu.pc
            words = self._machine.rom.map.words_at(address)
            return is_at_users_line(self._debugger) or any(w.address == address for w in words)
        return True

    def _calls_to_leave(self) -> int:
        if self._max_calls is None:
            return 0
        return max(0, len(self._machine.cpu.returns) - self._max_calls)


def is_at_users_line(debugger: Debugger) -> bool:
    """Whether the next instruction begins a line. Without source, each instruction is a line."""
    source_map, address = debugger.machine.rom.map, debugger.machine.cpu.pc
    place = source_map.place(address)
    if place.library:
        return False
    return address == 0 or place != source_map.place(address - 1)
