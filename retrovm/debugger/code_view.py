"""One moment of a run as plain data, which the window's Code view and the Studio both draw."""

from typing import NamedTuple

from retrovm.debugger.debugger import Debugger
from retrovm.replay.state import Ending


class WordPlace(NamedTuple):
    """`source` is an index into the ROM's sources, or -1 where there is no text to show."""

    source: int
    line: int
    column: int  # from 1
    length: int


class StackCell(NamedTuple):
    name: str  # It is empty where the source gives none.
    value: int
    call: int  # the index of the call that it belongs to


class NamedValue(NamedTuple):
    name: str
    text: str  # such as `12`, `1.5`, `"UDLL"` or `10 x 4 numbers`
    address: int


class CallView(NamedTuple):
    routine: str
    picture: str  # such as `( direction -- flag )`, or nothing
    word: WordPlace  # the word that runs next, or for an outer call the one that is running
    macro_words: tuple[WordPlace, ...]  # If that word is a macro: the way into it, outermost first.
    variables: tuple[NamedValue, ...]  # This call's own.


class CodeView(NamedTuple):
    calls: tuple[CallView, ...]  # from the innermost of the user's code outward; never empty
    stack: tuple[StackCell, ...]  # from the bottom up
    variables: tuple[NamedValue, ...]  # The program's global ones, without the library's.
    instruction: str  # the next one, disassembled
    breakpoints: tuple[tuple[int, int], ...]  # each one's source and line
    cycles: int
    frames: int
    ending: Ending | None
    error: str  # the headline of a fault


def code_view(debugger: Debugger) -> CodeView:
    raise NotImplementedError
