"""A quick count of words of assembly that a program is sure to make, to refuse a huge one early.

The length of a statement's code does not depend on which variables, small whole numbers and plain
strings it has. With those made alike, most statements of a generated program share a few outlines,
and each outline is compiled once. Whatever is in doubt counts as nothing.
"""

import re
from collections import Counter

from retrovm.basic import builtins
from retrovm.basic.sources import Listing
from retrovm.basic.statements import Line
from retrovm.basic.storage import Storage
from retrovm.basic.unit import Unit
from retrovm.basic.values import MAX_STRING

WORDS_A_LINE = 4  # of its `.line` directive
MIN_REPEATS = 4  # Compiling rarer outlines would take nearly as long as compiling the program.

_STRING = re.compile(r'"([^"]*)"?')
_PLAIN_TEXT = re.compile(rf"[A-Za-z0-9 .,:!?]{{0,{MAX_STRING}}}")
# After any of these, the rest of a line may not be statements.
_DOUBT = re.compile("'|REM|DATA|LABEL")
_RESERVED = "|".join(map(re.escape, sorted(builtins.RESERVED)))
_VARIABLE = re.compile(rf"(?<![\w&])(?!(?:{_RESERVED})\b)[A-Z_]\w{{0,63}}+(?![\w$])")
_SMALL_NUMBER = re.compile(r"(?<![\w.])[0-9]{1,5}+(?![0-9.])")


def fewest_words(listing: Listing) -> int:
    """Never more than the compiler counts for this listing."""
    text = ":".join(map(_certain_part, listing.lines))
    text = _SMALL_NUMBER.sub("1", _VARIABLE.sub("V", text))
    repeats = Counter(text.split(":"))
    outlines = [
        outline
        for outline, count in repeats.items()
        # The code for a label or a NEXT depends on the rest of the program.
        if count >= MIN_REPEATS and "@" not in outline and "NEXT" not in outline
    ]
    unit, storage = Unit(listing._replace(lines=outlines), ""), Storage()
    words = WORDS_A_LINE * len(listing.lines)
    for number, outline in enumerate(outlines, 1):
        for code in Line(unit, storage, number).compile():
            if code.startswith(" "):  # The others are labels, which statements may share.
                words += repeats[outline] * len(code.split())
    return words


def _certain_part(line: str) -> str:
    """The whole statements before anything doubtful, in capitals and with empty strings."""
    line = _STRING.sub(_empty_string, line)
    if not line.isascii() or line.lstrip().startswith("@"):
        return ""
    line = line.upper()
    if doubt := _DOUBT.search(line):
        return line[: doubt.start()].rpartition(":")[0]
    return line


def _empty_string(string: re.Match[str]) -> str:
    """A string that the compiler might refuse becomes a comment, which ends the counting."""
    return '""' if _PLAIN_TEXT.fullmatch(string[1]) else "'"
