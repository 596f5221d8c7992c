"""What can go wrong, and how to say it safely."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

# Control codes, surrogates, and the marks that reorder text on a terminal.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_EXCERPT_WIDTH = 120


Warn = Callable[[str], None]  # It takes a message for the user, and the work goes on.


class RetroError(Exception):
    """A wrong option or an unusable file. The message is meant for the user."""


class Fault(Exception):
    """A running ROM's mistake. Whoever raises it has changed nothing yet.

    Its text is the error's name alone. The detail says what was wrong, and what is allowed.
    """

    def __init__(self, name: str = "", detail: str = "") -> None:
        super().__init__(name)
        self.detail = detail


class BadAddress(Fault):
    """A block of bytes that is not all inside the memory."""

    def __init__(self, address: int, length: int, size: int) -> None:
        super().__init__(bad_address_name(address), bad_address_detail(length, size))
        self.address = address


def bad_address_name(address: int) -> str:
    return f"Bad address {address & 0xFFFF_FFFF:#x}"


def bad_address_detail(length: int, size: int) -> str:
    block = "a byte" if length == 1 else f"{length} bytes"
    return f"{block} from there must lie within memory, which is 0 to {size - 1:#x}"


class Diagnostic(NamedTuple):
    """One mistake in a source file. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    text: str
    message: str
    severity: str = "error"
    trail: tuple[str, ...] = ()

    def __str__(self) -> str:
        start = max(0, self.column - _EXCERPT_WIDTH + 20)
        before = self.text[start : self.column - 1].expandtabs(4)
        lines = [
            f"{self.file}:{self.line}:{self.column}: {self.severity}: {self.message}",
            "    " + self.text[start : start + _EXCERPT_WIDTH].expandtabs(4),
            "    " + " " * len(before) + "^",
            *(f"    {step}" for step in self.trail),
        ]
        return "\n".join(printable(line) for line in lines)


class SourceError(RetroError):
    """A source that does not build, with everything that is wrong in it."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__("\n".join(map(str, diagnostics)))
        self.diagnostics = list(diagnostics)
        self.sources: Sequence[Path] = ()  # Saving one of these files may mend it.


def warnings_before(error: RetroError) -> list[str]:
    """A warning, such as that of a guessed encoding, may explain the error that follows it."""
    return list(getattr(error, "__notes__", []))


def printable(text: str) -> str:
    """One line of a stranger's text, made harmless to a terminal."""
    if text.isprintable():  # Nearly all text is, and the pattern is slow to compile.
        return text
    return re.sub(_UNSAFE, "\ufffd", text.expandtabs(4))


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message that offers the nearest known word, if any is near."""
    import difflib

    alike = islice((other for other in known if abs(len(other) - len(word)) <= 3), 2000)
    nearest = difflib.get_close_matches(word[:64], list(alike), n=1, cutoff=0.65)
    return f"; did you mean '{nearest[0]}'?" if nearest else ""


def some_of(names: Sequence[str], most: int = 20) -> str:
    """A list for a message."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return printable(", ".join(names[:most]) + more)


def check_range(what: str, value: int, low: int, high: int) -> int:
    """Gives a plain int, also for one of numpy's."""
    if not hasattr(value, "__index__") or not low <= value <= high:
        raise RetroError(f"{what} must be from {low} to {high}, not {value!r}")
    return int(value)
