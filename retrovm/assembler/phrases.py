"""Cuts a plain line into phrases, so that the parser reads each different phrase only once.

A phrase is a name, a number or a string, together with any mnemonic that takes it as its operand.
A fault note is a phrase too, if its text is plain ASCII with no escapes.
Compiled BASIC repeats a few thousand phrases hundreds of thousands of times. Sharing their
statements makes it assemble about four times as fast, in a fraction of the memory.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from retrovm import isa
from retrovm.assembler.directives import FAULT_NOTE
from retrovm.assembler.lexer import Line
from retrovm.formats.rom_file import MAX_TEXT

_TAKES_OPERAND = "|".join(row.mnemonic for row in isa.BY_MNEMONIC.values() if row.operand)
_PHRASE = re.compile(
    rf"""\s*+ (?:
         ( (?: (?:{_TAKES_OPERAND}) [ ]++ )?
           (?: [A-Za-z_@][A-Za-z0-9_@$.]*+ | -?[0-9]\w*+ | "(?:[^"\\]++|\\.)*+" )
         | {re.escape(FAULT_NOTE)} [ ] "[ !#-\[\]-~]{{0,{MAX_TEXT}}}+"
         ) (?!\S)
       | \S.* )  # Anything else takes the rest of the line, and captures nothing.
    """,
    re.VERBOSE,
)


class PlainLine(NamedTuple):
    """A line of a program's own file that has nothing but phrases."""

    line: Line
    phrases: tuple[str, ...]


def plain_line(line: Line) -> PlainLine | None:
    # The same name can mean something else in the library.
    if line.file.library:
        return None
    phrases = _phrases_of(line.text)
    if not phrases or not phrases[-1]:
        return None
    return PlainLine(line, phrases)


@lru_cache(maxsize=4096)
def _phrases_of(text: str) -> tuple[str, ...]:
    phrases = tuple(_PHRASE.findall(text.rstrip()))
    # A `for` must be read together with the name after it.
    return () if "for" in map(str.lower, phrases) else phrases
