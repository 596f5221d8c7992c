"""The control words, which become jumps to labels without names."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from retrovm.assembler.expressions import Definition, Expression, Reference
from retrovm.assembler.lexer import Line, Mistake, Report, Token
from retrovm.assembler.program import CountedLoop, ParsedProgram, Value
from retrovm.memory import CELL

MAX_BLOCKS = 1000
CONTROL_WORDS = frozenset(
    ("if", "else", "endif", "begin", "while", "repeat", "until", "for", "endfor", "break")
)
# The open blocks that a word may continue.
_BELONGS_TO = {
    "else": ("if",),
    "endif": ("if", "else"),
    "while": ("begin",),
    "repeat": ("begin",),
    "until": ("begin",),
    "endfor": ("for",),
}
_CLOSERS = {"if": "'endif'", "else": "'endif'", "begin": "'repeat' or 'until'", "for": "'endfor'"}


class OpenBlock(NamedTuple):
    opener: Token
    start: Reference | None  # Only a loop has one.
    end: Reference


class _Count(NamedTuple):
    """The two variables of an open `for`: its index, and where that stops."""

    current: Reference
    limit: Reference


class Control:
    def __init__(
        self,
        program: ParsedProgram,
        report: Report,
        emit: Callable[[str, Expression, Token], object],
        place: Callable[[Reference], Definition],
    ) -> None:
        self._program = program
        self._report = report
        self._emit = emit
        self._place = place
        self._blocks: list[OpenBlock] = []
        self._counts: list[_Count] = []
        self._hidden_names = 0
        self._index_names: Counter[str] = Counter()

    def word(self, token: Token) -> None:
        """Any control word but `for`, which has a name after it."""
        if token.word == "if":
            self._emit("jz", [self._open(token, None).end], token)
        elif token.word == "begin":
            start = self._hidden(token)
            self._place(start)
            self._open(token, start)
        elif token.word == "break":
            loops = [block for block in self._blocks if block.start]
            if not loops:
                raise Mistake(token, f"'{token.text}' must be inside a 'begin' or 'for' loop")
            self._emit("jump", [loops[-1].end], token)
        else:
            self._continue(token)

    def _open(self, token: Token, start: Reference | None) -> OpenBlock:
        if len(self._blocks) == MAX_BLOCKS:
            self._report.fatal(Mistake(token, f"control words nest at most {MAX_BLOCKS} deep"))
        self._blocks.append(OpenBlock(token, start, self._hidden(token)))
        return self._blocks[-1]

    def _continue(self, token: Token) -> None:
        word, allowed = token.word, _BELONGS_TO[token.word]
        if not self._blocks or self._blocks[-1].opener.word not in allowed:
            inside = f", not to '{self._blocks[-1].opener.text}'" if self._blocks else ""
            raise Mistake(token, f"'{token.text}' must belong to an open '{allowed[0]}'{inside}")
        if word == "while":
            self._emit("jz", [self._blocks[-1].end], token)
            return
        block = self._blocks.pop()
        if word == "else":
            self._emit("jump", [self._open(token, None).end], token)
        elif word == "endfor":
            self._end_for(block, token)
            return
        elif block.start:
            self._emit("jump" if word == "repeat" else "jz", [block.start], token)
        self._place(block.end)

    def begin_for(self, token: Token, name: Token, routine: str) -> None:
        """Each loop has variables of its own, so a loop in a routine that it calls is harmless."""
        shown = f"{routine}.{name.text.lstrip('.')}" if routine else name.text
        self._index_names[shown.lower()] += 1
        if (copies := self._index_names[shown.lower()]) > 1:
            shown += f".{copies}"
        count = _Count(self._variable(shown, name), self._variable(f"{shown}.count", name))
        self._counts.append(count)
        start = self._hidden(token)
        block = self._open(token, start)
        self._emit_all(token, "dup", ("set", count.limit), ("push", 0), ("set", count.current))
        self._emit_all(token, ("push", 0), "gt", ("jz", block.end))
        self._place(start)

    def _end_for(self, block: OpenBlock, token: Token) -> None:
        assert block.start
        index, limit = self._counts.pop()
        self._emit_all(token, ("get", index), ("push", 1), "add", "dup", ("set", index))
        self._emit_all(token, ("get", limit), "lt", ("jnz", block.start))
        start, end = self._program.names.find(block.start), self._place(block.end)
        cells = [self._program.names.find(index), self._program.names.find(limit)]
        self._program.counted_loops.append(CountedLoop(block.opener, start, end, cells))

    def index_called(self, name: Token) -> Reference | None:
        """The index of an open `for`. A macro's body and its user do not see each other's."""
        for index, _ in reversed(self._counts):
            if index.token.word == name.word and _macro(index.token.line) is _macro(name.line):
                return Reference(index.key, name)
        return None

    def close_all(self) -> None:
        while self._blocks:
            opener, _, end = self._blocks.pop()
            self._report.add(Mistake(opener, f"'{opener.text}' has no {_CLOSERS[opener.word]}"))
            self._place(end)
            self._program.has_unclosed_blocks = True
        self._counts.clear()

    def _emit_all(self, token: Token, *code: str | tuple[str, int | Reference]) -> None:
        for instruction in code:
            mnemonic, operand = (instruction, 0) if isinstance(instruction, str) else instruction
            self._emit(mnemonic, [operand], token)

    def _variable(self, name: str, token: Token) -> Reference:
        reference, definition = self._hidden(token), Definition(name, "variable", token)
        self._program.names.define(reference, definition)
        self._program.buffers.append((definition, Value([CELL.size], token)))
        return reference

    def _hidden(self, token: Token) -> Reference:
        self._hidden_names += 1
        return Reference(f"#{self._hidden_names}", token)


def _macro(line: Line) -> Token | None:
    """The use of a macro that a line was made by, if any."""
    while line.cause and line.cause.word in (".include", ".repeat"):
        line = line.cause.line
    return line.cause
