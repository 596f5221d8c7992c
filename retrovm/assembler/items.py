"""What a compiler hands the assembler in place of text. Each item prints as its assembly.

Code is a plain string of labels, instructions, names, numbers, strings, fault notes, `2dup`,
`2drop`, `if`, `else` and `endif`, with spaces between. Its only expressions are `&name` and sums
of the form `[name + 4]`, and it has no local names.
"""

from collections.abc import Sequence
from typing import NamedTuple

from retrovm.assembler.lexer import quoted, quoted_bytes

ROW_BYTES = 32


class Comment(NamedTuple):
    text: str

    def __str__(self) -> str:
        return f"\n; {self.text}"


class FromFile(NamedTuple):
    """The code that follows comes from this file."""

    name: str

    def __str__(self) -> str:
        return f"\n.file {quoted(self.name)}"


class FromLine(NamedTuple):
    """The code that follows comes from this line. Each line's text is given once, in order."""

    number: int
    text: str | None = None

    def __str__(self) -> str:
        return f".line {self.number}" + ("" if self.text is None else f", {quoted(self.text)}")


class FromStatement(NamedTuple):
    """The code that follows comes from this part of a line that has several statements."""

    line: int
    column: int
    length: int

    def __str__(self) -> str:
        return f".line {self.line}, {self.column}, {self.length}"


class DataBytes(NamedTuple):
    label: str
    content: bytes

    def __str__(self) -> str:
        starts = range(0, len(self.content) or 1, ROW_BYTES)
        rows = (f".byte {quoted_bytes(self.content[at : at + ROW_BYTES])}" for at in starts)
        return f"{self.label}: " + "\n    ".join(rows)


class DataWords(NamedTuple):
    """Cells that hold numbers and names. A string in quotes is two: its address and length."""

    label: str
    rows: Sequence[Sequence[str]]

    def __str__(self) -> str:
        return f"{self.label}: " + "\n    ".join(f".word {', '.join(row)}" for row in self.rows)


class Buffer(NamedTuple):
    label: str
    size: int

    def __str__(self) -> str:
        return f".buffer {self.label}, {self.size}"


class Constant(NamedTuple):
    name: str
    number: int
    base: str = ""  # a name, whose value is added

    def __str__(self) -> str:
        return (
            f".const {self.name} = " + (f"{self.base} + " if self.base else "") + str(self.number)
        )


class DebugName(NamedTuple):
    name: str
    kind: str
    label: str

    def __str__(self) -> str:
        return f".symbol {quoted(self.name)}, {self.kind}, {self.label}"


Item = (
    str
    | Comment
    | FromFile
    | FromLine
    | FromStatement
    | DataBytes
    | DataWords
    | Buffer
    | Constant
    | DebugName
)


class Assembly(NamedTuple):
    """A whole program. Assembling its text gives the same ROM as linking it."""

    comment: str
    title: str
    clock: int
    includes: tuple[str, ...]  # files of the bundled library
    items: list[Item]

    def __str__(self) -> str:
        heading = [f"; {self.comment}", f".title {quoted(self.title)}", f".clock {self.clock}"]
        heading += (f".include {quoted(name)}" for name in self.includes)
        return "\n".join([*heading, *map(str, self.items), ""])
