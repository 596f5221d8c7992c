"""What a ROM remembers of its source: names, and which line each instruction came from."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PureWindowsPath
from typing import NamedTuple

from retrovm.devices.registry import FIELDS
from retrovm.errors import RetroError, suggestion

# A label is a code address, and a constant is only a number. The others are data addresses: of
# a cell, of bytes, of a 20.12 number, or of a BASIC string or array (see basic/values.py).
KINDS = ("label", "constant", "variable", "data", "fixed", "string", "numbers", "strings")
PICTURE_KINDS = ("routine", "comment", "calli")
SAVED_CELLS = "saved.cells"  # a symbol of every ROM that has a SavedCell
SAVED_TOP = "saved.top"  # the cell that holds the address of the first free one of those
MAX_CALLS_SHOWN = 12
MAX_QUOTED_CHARACTERS = 120
BASIC_RUNTIME = "library/basic/"
EXPECT_SOURCE = "library/expect.asm"


class Symbol(NamedTuple):
    name: str
    kind: str
    value: int


class Source(NamedTuple):
    name: str
    library: bool  # bundled code, which `step` passes over
    text: str  # empty if the source was left out

    def without_text(self) -> "Source":
        """The folders go too, since they may tell of the author's computer."""
        if self.library:
            return self._replace(text="")
        # A Windows path is split at either kind of slash.
        return self._replace(name=PureWindowsPath(self.name).name, text="")


class LineSpan(NamedTuple):
    """From this code address up to the next span's, instructions come from this line."""

    address: int
    source: int
    line: int


class WordSpan(NamedTuple):
    """From this code address up to the next word or line, instructions come from this word.

    A word in a macro has several, at one address: first each use that led there, then itself.
    """

    address: int
    source: int
    line: int
    column: int  # from 1
    length: int


class StackPicture(NamedTuple):
    """Such as `( x y -- code )`, as the source has it."""

    address: int
    # One of PICTURE_KINDS: the routine's that starts here, a comment on the stack before this
    # instruction, or what this `calli` calls.
    kind: str
    text: str


class SavedCell(NamedTuple):
    """This `call` may lead back into its own routine, so it keeps this variable meanwhile.

    The calls that are running keep their cells one after another at SAVED_CELLS: the outermost
    call's first, and each call's in the order of these rows.
    """

    call: int
    variable: int


class FaultNote(NamedTuple):
    """Text for the message of a fault in this instruction, or in a routine that it calls."""

    address: int
    text: str


class SourcePlace(NamedTuple):
    source: int
    file: str
    line: int
    library: bool

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class SourceMap:
    """What ties a ROM's addresses to names and to lines of source."""

    symbols: tuple[Symbol, ...] = ()
    sources: tuple[Source, ...] = ()
    spans: tuple[LineSpan, ...] = ()
    notes: tuple[FaultNote, ...] = ()
    words: tuple[WordSpan, ...] = ()  # The library has none.
    pictures: tuple[StackPicture, ...] = ()
    saved_cells: tuple[SavedCell, ...] = ()

    @cached_property
    def names(self) -> dict[str, Symbol]:
        """The ROM's own names, and those of the hardware that it has not reused."""
        hardware = (Symbol(field.name, field.kind, field.value) for field in FIELDS)
        return {symbol.name.lower(): symbol for symbol in (*hardware, *self.symbols)}

    @cached_property
    def labels(self) -> list[Symbol]:
        """In the order of their addresses."""
        labels = [symbol for symbol in self.symbols if symbol.kind == "label"]
        return sorted(labels, key=lambda label: label.value)

    @cached_property
    def _routines(self) -> list[Symbol]:
        return [label for label in self.labels if "." not in label.name]

    @cached_property
    def _scopes(self) -> list[Symbol]:
        return [label for label in self._routines if not label.name.startswith("_")]

    @cached_property
    def _lines(self) -> list[list[str]]:
        return [source.text.split("\n") if source.text else [] for source in self.sources]

    def without_source(self) -> "SourceMap":
        """Names, line numbers and notes stay, so that a fault still says where and why."""
        sources = tuple(source.without_text() for source in self.sources)
        return replace(self, sources=sources, words=(), pictures=())

    def label(self, name: str) -> int:
        """A label's address. Letter case and BASIC's @ do not matter."""
        bare = name.lower().removeprefix("@")
        for spelling in ("@" + bare, bare):
            symbol = self.names.get(spelling)
            if symbol and symbol.kind == "label":
                return symbol.value
        known = (label.name.lower() for label in self.labels)
        raise RetroError(f"there is no label '{name}'{suggestion(bare, known)}")

    def address(self, name: str) -> int:
        """Where a variable or other named data is."""
        symbol = self.names.get(name.lower())
        if not symbol:
            raise RetroError(f"there is no variable '{name}'{suggestion(name.lower(), self.names)}")
        if symbol.kind in ("label", "constant"):
            raise RetroError(f"'{name}' is a {symbol.kind}, not a variable")
        return symbol.value

    def routine(self, address: int) -> str:
        """The nearest label at or before an address, local ones aside."""
        return _nearest(self._routines, address)

    def scope(self, address: int) -> str:
        """The label that local names at an address belong to, which is never a private one."""
        return _nearest(self._scopes, address)

    def words_at(self, address: int) -> tuple[WordSpan, ...]:
        """The macros used on the way to an instruction, and its word. A line may have none."""
        end = bisect_right(self.words, address, key=lambda word: word.address)
        span = bisect_right(self.spans, address, key=lambda span: span.address)
        if not end or not span or self.words[end - 1].address < self.spans[span - 1].address:
            return ()
        start = bisect_left(self.words, self.words[end - 1].address, key=lambda word: word.address)
        return self.words[start:end]

    def place(self, address: int) -> SourcePlace:
        """Code without source gets a place that prints as `address:12`, in source -1."""
        index = bisect_right(self.spans, address, key=lambda span: span.address)
        if not index:
            return SourcePlace(-1, "address", address, False)
        _, source, line = self.spans[index - 1]
        return SourcePlace(source, self.sources[source].name, line, self.sources[source].library)

    def lines(self, source: int) -> list[str]:
        return self._lines[source] if source >= 0 else []

    def text(self, place: SourcePlace) -> str:
        """The line at that place, or nothing if the ROM does not have it."""
        lines = self.lines(place.source)
        return lines[place.line - 1] if 1 <= place.line <= len(lines) else ""

    @cached_property
    def is_basic(self) -> bool:
        return any(source.name.startswith(BASIC_RUNTIME) for source in self.sources)

    def visible(self, calls: Sequence[int]) -> Sequence[int]:
        """A BASIC program's author knows nothing of its runtime, so those calls are left out."""
        if not self.is_basic:
            return calls
        in_program = [address for address in calls if not self.place(address).library]
        return in_program or calls

    def notes_along(self, calls: Sequence[int]) -> list[str]:
        """The notes of an instruction and of the calls that led there, the outermost first."""
        texts = dict(self.notes)
        # A routine that calls itself gives its note only once.
        return [texts[address] for address in dict.fromkeys(reversed(calls)) if address in texts]

    def blame(self, calls: Sequence[int]) -> SourcePlace:
        """Of an instruction and the calls that led there, the first line that is the user's."""
        for address in calls:
            place = self.place(address)
            if not place.library:
                return place
        return self.place(calls[0])

    def describe_fault(self, cause: str, calls: Sequence[int], detail: str = "") -> str:
        """`calls` runs outward from the faulting instruction."""
        blamed = self.blame(calls)
        calls = self.visible(calls)
        quoted = self.text(blamed).strip()[:MAX_QUOTED_CHARACTERS]
        headline = f"{cause} at {blamed} ({detail})" if detail else f"{cause} at {blamed}"
        lines = [headline, f"    {quoted}"]
        if len(calls) > 1:
            for depth, address in enumerate(calls[:MAX_CALLS_SHOWN]):
                verb = "in" if depth == 0 else "called from"
                lines.append(f"  {verb} {self.routine(address)} ({self.place(address)})")
        if len(calls) > MAX_CALLS_SHOWN:
            lines.append(f"  and {len(calls) - MAX_CALLS_SHOWN} more calls")
        return "\n".join(line for line in lines if line.strip())


def _nearest(labels: list[Symbol], address: int) -> str:
    index = bisect_right(labels, address, key=lambda label: label.value)
    return labels[index - 1].name if index else "(start)"
