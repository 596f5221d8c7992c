"""Colours a line of source. It marks only what helps the eye, and never judges the text."""

import re
from collections.abc import Iterable, Iterator

from retrovm.assembler.control import CONTROL_WORDS
from retrovm.basic.builtins import RESERVED
from retrovm.window.code.style import TEXT

COLOURS = {
    "comment": "#5f7f88",
    "picture": "#7fb0a4",
    "literal": "#d9b38c",
    "label": "#ffffff",
    "keyword": "#82b4e0",
    "plain": TEXT,
}


def _any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(words))) + r")(?![\w@$.])"


_ASSEMBLY = re.compile(
    rf"""(?P<comment> ;.* )
       | (?P<picture> \( (?=[^();]*--) [^();]*+ \) )
       | (?P<literal> "(?:[^"\\]|\\.)*+"? | '(?:[^'\\]|\\x..|\\.)' | [0-9][\w.]* )
       | (?P<label>   [\w@$.]++: )
       | (?P<keyword> ^\.\w+ | {_any_of([*CONTROL_WORDS, "ret", "jump", "wait", "halt"])} )
       | (?P<plain>   [\w@$.]+ | \S )""",
    re.VERBOSE | re.IGNORECASE,
)
_BASIC = re.compile(
    rf"""(?P<comment> '.* | REM\b.* )
       | (?P<literal> "[^"]*"? | [0-9][0-9.]* | &[HB][0-9A-F]+ )
       | (?P<label>   @\w+ )
       | (?P<keyword> {_any_of(RESERVED)} )
       | (?P<plain>   \w+\$? | \S )""",
    re.VERBOSE | re.IGNORECASE,
)


def coloured(line: str, is_basic: bool) -> Iterator[tuple[int, str, str]]:
    """Each piece's column from 0, its text and its colour."""
    for match in (_BASIC if is_basic else _ASSEMBLY).finditer(line):
        yield match.start(), match[0], COLOURS[match.lastgroup or "plain"]
