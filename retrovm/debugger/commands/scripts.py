"""Commands that wait their turn: the lines of a file, and those that a point runs at a hit."""

from collections import deque
from pathlib import Path
from typing import NamedTuple

from retrovm.debugger.points import Stop
from retrovm.errors import RetroError
from retrovm.formats.text import split_lines
from retrovm.host import input_files

MAX_DEPTH = 16
SILENT = "silent"  # As the first of a point's commands, this hides its stop.


class ScriptLine(NamedTuple):
    text: str
    origin: str = ""  # for an error's message
    depth: int = 0  # how many files have sourced each other to reach it
    is_of_point: bool = False


class CommandBlock(NamedTuple):
    """What has been read so far between `commands` and `end`."""

    points: list[int]
    lines: list[str]
    origin: str


def read_script(path: Path) -> list[ScriptLine]:
    texts = split_lines(input_files.read_text(path))
    return [ScriptLine(text, f"{path}:{number}") for number, text in enumerate(texts, 1)]


class Scripts:
    def __init__(self) -> None:
        self.waiting: deque[ScriptLine] = deque()
        self.running = ScriptLine("")
        self.of_points: dict[int, list[str]] = {}
        self.block: CommandBlock | None = None

    def source(self, path: Path) -> None:
        depth = self.running.depth + 1
        if depth > MAX_DEPTH:
            raise RetroError(
                f"files are sourced more than {MAX_DEPTH} deep; does one source itself?"
            )
        is_of_point = self.running.is_of_point
        lines = [line._replace(depth=depth, is_of_point=is_of_point) for line in read_script(path)]
        self.waiting.extendleft(reversed(lines))

    def follow(self, stop: Stop) -> None:
        """As in gdb, a move ends the commands of the point before. Ctrl-C ends files too."""
        if stop.reason == "interrupted":
            self.waiting.clear()
        self.drop_commands_of_points()
        lines = [
            ScriptLine(text, f"in the commands of {number}", self.running.depth, is_of_point=True)
            for number in _points(stop)
            for text in self.of_points.get(number, [])
            if text != SILENT
        ]
        self.waiting.extendleft(reversed(lines))

    def drop_commands_of_points(self) -> None:
        while self.waiting and self.waiting[0].is_of_point:
            self.waiting.popleft()

    def silences(self, stop: Stop) -> bool:
        are_silent = [self.of_points.get(number, [])[:1] == [SILENT] for number in _points(stop)]
        return bool(are_silent) and all(are_silent) and not stop.trouble


def _points(stop: Stop) -> list[int]:
    return [hit.point.number for hit in (stop, *stop.also) if hit.point]
