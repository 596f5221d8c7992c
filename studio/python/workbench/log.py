"""What a program has logged, and the host's advice to it, up to the machine's present moment."""

from bisect import bisect_right, insort
from typing import NamedTuple

from retrovm.devices.log import LINES_LOGGED
from retrovm.input import FRAME
from retrovm.machine import Machine
from workbench.project import Json

LINES_SHOWN = 200
LINES_KEPT = 20_000  # Earlier ones are not shown even after going back to them.


class LogLine(NamedTuple):
    time: tuple[int, int]  # How many lines had been logged by then, and the frame.
    text: str


class RunLog:
    def __init__(self, machine: Machine) -> None:
        self._memory = machine.memory
        self._lines: list[LogLine] = []
        machine.on_log = lambda text: self._add(text, count=1)

    def advise(self, text: str) -> None:
        self._add(text, count=0)

    def latest(self) -> list[LogLine]:
        end = self._present()
        return self._lines[max(0, end - LINES_SHOWN) : end]

    def drop_future(self) -> None:
        del self._lines[self._present() :]

    def _present(self) -> int:
        now = self._memory.get(LINES_LOGGED), self._memory.get(FRAME)
        return bisect_right(self._lines, now, key=lambda line: line.time)

    def _add(self, text: str, count: int) -> None:
        time = self._memory.get(LINES_LOGGED) + count, self._memory.get(FRAME)
        insort(self._lines, LogLine(time, text), key=lambda line: line.time)
        if len(self._lines) > 2 * LINES_KEPT:
            del self._lines[:-LINES_KEPT]


def log_to_json(lines: list[LogLine]) -> list[Json]:
    return [{"frame": frame, "text": text} for (_, frame), text in lines]
