"""Which files of the runtime some code needs. Assembling all would slow a typed line's answer."""

import posixpath
import re
from functools import cache
from typing import NamedTuple

from retrovm.assembler.libraries import BASIC_LIBRARY, library_files

_COMMENT = re.compile(r";.*")
_WORD = re.compile(r"(?<![\w.])[A-Za-z]\w*")
_LABEL_OR_BUFFER = re.compile(r"^(?:\.buffer )?(\w+)[:,]", re.MULTILINE)
_DECLARATION = re.compile(r"^\.(?:var|const) (.*)", re.MULTILINE)
_DECLARED_NAME = re.compile(r"(?:^|, )([A-Za-z]\w*)(?=[\w.]*\s*(?:[=,]|$))")
_INCLUDE = re.compile(r'^\.include "(.*)"', re.MULTILINE)


class Part(NamedTuple):
    include: str
    defined: set[str]
    used: set[str]


def includes_for(code: str) -> list[str]:
    """A word that only looks like a name, such as one in a string, costs no more than time."""
    wanted, needed = set(_WORD.findall(code)), []
    while more := [part for part in _parts() if part not in needed and part.defined & wanted]:
        needed += more
        wanted = wanted.union(*(part.used for part in more))
    return [f'.include "{part.include}"' for part in _parts() if part in needed]


@cache
def _parts() -> list[Part]:
    names = _INCLUDE.findall((BASIC_LIBRARY / "runtime.asm").read_text(encoding="utf-8"))
    parts = []
    for name in [*names, "reply.asm", "commands.asm"]:
        include = posixpath.normpath(f"basic/{name}")
        text = _COMMENT.sub("", library_files()[include].read_text(encoding="utf-8"))
        defined = set(_LABEL_OR_BUFFER.findall(text))
        for declaration in _DECLARATION.findall(text):
            defined.update(_DECLARED_NAME.findall(declaration))
        parts.append(Part(include, defined, set(_WORD.findall(text))))
    return parts
