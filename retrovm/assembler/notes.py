"""What the assembler writes down for an editor as it works. An ordinary build takes no notes."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from retrovm.assembler.expressions import Reference
from retrovm.assembler.lexer import SourceFile, Token


class Depths(NamedTuple):
    """The cells on the stack before and after the instruction at each address, where known."""

    before: dict[int, int]
    after: dict[int, int]


@dataclass
class Notes:
    files: dict[SourceFile, Path] = field(default_factory=dict)
    references: list[Reference] = field(default_factory=list)
    macros: dict[str, Token] = field(default_factory=dict)  # where each one's name is defined
    depths: Depths = field(default_factory=lambda: Depths({}, {}))
