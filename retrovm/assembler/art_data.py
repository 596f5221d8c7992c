"""Adds what the art directives make to a program: data, and the constants that describe it."""

import re
import struct
from collections.abc import Callable, Mapping, Sequence

from retrovm.assembler.directives import MAX_DATA
from retrovm.assembler.expressions import Definition, Expression
from retrovm.assembler.lexer import Mistake, Token
from retrovm.assembler.program import ParsedProgram, Patch, Value
from retrovm.memory import CELL, RAM_START

# The first cell of what each stores, by which the library tells that it was given the right kind.
KINDS = {".sprites": 0x41525400, ".tiles": 0x41525401, ".picture": 0x41525402, ".map": 0x41525403}


def words(values: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(values)}I", *(value & 0xFFFFFFFF for value in values))


def halves(values: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(values)}H", *values)


class ArtData:
    def __init__(
        self, program: ParsedProgram, string: Callable[[bytes, Token], list[Expression]]
    ) -> None:
        self._program = program
        self._string = string

    def append(self, blame: Token, header: Sequence[int | Expression], body: bytes = b"") -> range:
        """Store some cells and then a body, and give their addresses."""
        data = self._program.data
        data += bytes(-len(data) % CELL.size)
        start = len(data)
        if start + CELL.size * len(header) + len(body) > MAX_DATA:
            raise Mistake(blame, f"a ROM holds at most {MAX_DATA >> 20} MiB of data")
        for cell in header:
            if not isinstance(cell, int):
                self._program.patches.append(Patch(len(data), CELL.size, Value(cell, blame)))
            data += words([cell if isinstance(cell, int) else 0])
        data += body
        return range(RAM_START + start, RAM_START + len(data))

    def shared(self, blame: Token, content: bytes) -> Expression:
        """The address of some bytes. Equal ones get one address."""
        return self._string(content, blame)[0]

    def offer(self, owner: Definition, name: Token, values: Mapping[str, int | str]) -> None:
        """Define constants after the name and a dot. A text is the reason that one has no value.

        They count as the library's, so they cannot clash with a name of the program's own.
        """
        # A local name is known by its routine's name and its own.
        key = owner.name if name.word.startswith(".") else name.word
        seen = set()
        for field, value in values.items():
            spelt = re.sub(r"[^a-z0-9_.]", "_", field)
            token = name._replace(text=f"{name.text}.{spelt}", word=f"{name.word}.{spelt}")
            definition = Definition(f"{owner.name}.{spelt}", "constant", token)
            if spelt in seen:
                refuse(definition, f"two names in Tiled are both '{token.text}' here; rename one")
            elif isinstance(value, str):
                refuse(definition, value)
            else:
                definition.value = value
            seen.add(spelt)
            self._program.names.library[f"{key}.{spelt}"] = definition


def settle(definition: Definition, addresses: range) -> None:
    definition.value, definition.size, definition.broken = addresses.start, len(addresses), False


def refuse(definition: Definition, reason: str) -> None:
    """Make it a mistake to use that name."""
    definition.broken, definition.refusal = True, reason
