"""The commands of a typed line that concern the program in memory, and do not run it."""

import re

from retrovm.basic.sources import Listing
from retrovm.session.direct.listing import ProgramInMemory
from retrovm.session.direct.stopping import BasicError

_PLACE = r"\s*([0-9]{1,9}|@\w+)?\s*"
_LINES = re.compile(f"{_PLACE}(?:([-,]){_PLACE})?", re.ASCII)


def names_a_program(name: str) -> bool:
    """LOAD takes other resources too, which the machine loads as it does for a program."""
    resource, colon, _ = name.partition(":")
    return not colon or resource.upper().startswith("PRG")


def listed(program: ProgramInMemory, wanted: str) -> list[str]:
    """`wanted` is what follows LIST."""
    if not (match := _LINES.fullmatch(wanted)):
        raise BasicError("Syntax error", "try LIST, LIST 5, LIST 5-9 or LIST @LABEL")
    program.take_up_edit()
    first, is_range, last = _place(match[1]), match[2], _place(match[3])
    if first is None or is_range:
        return program.listed(first, last)
    return program.listed_at(first)


def _place(text: str | None) -> int | str | None:
    return int(text) if text and text.isdecimal() else text


def as_listing(line: str, program: ProgramInMemory) -> Listing:
    """A typed line is a program of one line, with the PRGNAME$ and PACKAGE$ of that in memory."""
    return program.listing._replace(file="typed line", lines=[line], package={}, notes=())
