"""What the lines of one program share: its labels, its DATA, its loops and its warnings."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from retrovm.assembler.items import Constant, DataBytes, DataWords, Item
from retrovm.basic.lexer import BadStatement, BasicToken, label_of
from retrovm.basic.loops import Loops
from retrovm.basic.pace import HANDHELD, Costs
from retrovm.basic.sources import Listing
from retrovm.basic.value_code import Variable
from retrovm.errors import Diagnostic, suggestion

MAX_SUGGESTIONS = 100  # they are slow to find
MAX_ITEM = 254
BAD_ITEM = b"\xff"  # in place of a length


class Advice(Diagnostic):
    """A warning about a statement that is legal, so `--strict` lets it pass."""


class Typed(NamedTuple):
    """What a line that is typed at the prompt knows of the latest error: ERR and ERL."""

    error_number: int = 0
    error_line: int = 0


class FileUse(NamedTuple):
    """A command that concerns a file, and the text that its first argument starts with."""

    command: str
    start: str
    is_whole: bool


class WrittenString(NamedTuple):
    """A string in quotes, or an item of DATA."""

    command: str  # This is the first word of its statement.
    text: str
    is_continued: bool = False  # A + follows it.


class CompilationUnit:
    def __init__(
        self, listing: Listing, prefix: str, typed: Typed | None = None, costs: Costs = HANDHELD
    ) -> None:
        self.costs = costs
        self.typed = typed
        self.listing = listing
        self.prefix = prefix  # of its labels, where several programs share a ROM
        self.loops = Loops()
        self.warnings: list[Diagnostic] = []
        self.has_good_statement = False
        self.computes_labels = False
        self.file_uses: set[FileUse] = set()
        self.strings: set[WrittenString] = set()
        # These have the code of each text that was compiled before.
        self.known_statements: dict[str, str] = {}
        self.known_variables: dict[str, tuple[Variable, int]] = {}  # with its cost
        self.label_lines: dict[str, int] = {}
        for number, line in enumerate(listing.lines, 1):
            if label := label_of(line):
                self.label_lines.setdefault(label, number)
        self._data = bytearray()
        self._data_offsets: dict[str, int] = {}

    def warn(self, number: int, bad: BadStatement) -> None:
        """Once a line, since what follows a mistake is often only its echo."""
        last = self.warnings[-1] if self.warnings else None
        if not last or last.line != number or isinstance(last, Advice):
            self.warnings.append(
                Diagnostic(*self._place(number, bad.token.column), str(bad), "warning")
            )

    def advise(self, number: int, column: int, message: str) -> None:
        if not self.warnings or self.warnings[-1].line != number:
            self.warnings.append(Advice(*self._place(number, column), message, "warning"))

    def _place(self, number: int, column: int) -> tuple[str, int, int, str]:
        return self.listing.file, number, column, self.listing.lines[number - 1]

    def suggest(self, word: str, known: Iterable[str]) -> str:
        return suggestion(word, known) if len(self.warnings) < MAX_SUGGESTIONS else ""

    def check_label(self, token: BasicToken, label: str) -> None:
        if label not in self.label_lines:
            hint = self.suggest(label, self.label_lines)
            raise BadStatement(token, "Undefined label", f"there is no {label}{hint}")

    def computed_label(self, name_code: str, field: str) -> str:
        """Code that looks a label up by a string, and leaves that field of its row."""
        self.computes_labels = True
        return f"{name_code} find_label {field} add load"

    def pass_label(self, label: str) -> None:
        self._data_offsets[label] = len(self._data)

    def add_data(self, items: list[bytes | None]) -> None:
        for item in items:
            self._data += BAD_ITEM if item is None else bytes([len(item)]) + item

    def data_place(self, label: str) -> str:
        return f"_data.{self.prefix}{label}"

    def tables(self) -> Iterator[Item]:
        """DATA is each item's length and then its text. Labels are in order, to be searched."""
        data = self.data_place("start")
        yield DataBytes(data, bytes(self._data))
        yield Constant(self.data_place("end"), len(self._data), data)
        for label, offset in self._data_offsets.items():
            yield Constant(self.data_place(label), offset, data)
        labels = sorted(self.label_lines) if self.computes_labels else []
        rows = [[f'"{label}"', self.prefix + label, self.data_place(label)] for label in labels]
        yield DataWords(f"_labels.{self.prefix}", [[str(len(labels))], *rows])
