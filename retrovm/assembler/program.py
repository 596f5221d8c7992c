"""A parsed program: everything is in order, but nothing has its final value yet."""

from dataclasses import dataclass, field
from typing import NamedTuple

from retrovm.assembler.expressions import Definition, Expression, Names
from retrovm.assembler.lexer import Line, Token

# A bare name does the obvious thing.
BARE_MNEMONICS = {"label": "call", "variable": "get", "data": "push", "constant": "push"}
# Each of these is its instruction twice. No name begins with a digit, so they hide none.
PAIRS = {"2dup": "over", "2drop": "drop"}


class Word(NamedTuple):
    """A stretch of a line that a debugger steps over as one, such as `set x`."""

    line: Line
    column: int
    length: int


@dataclass(slots=True, eq=False)
class Statement:
    """One instruction. A bare name's mnemonic is "", until the linker knows what it names."""

    mnemonic: str
    operand: Expression
    token: Token
    effect: Token | None = None  # of a `calli`
    value: int = 0  # the operand, once linked
    word: Word | None = None  # Only the first statement of a word has it.
    comment: Token | None = None  # a stack picture that stands just before it


class Local(NamedTuple):
    cell: Definition
    labels_above: int
    statements_above: int


@dataclass
class Segment:
    statements: list[Statement] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)  # one for each of the statements
    labels: list[tuple[Definition, int]] = field(default_factory=list)
    locals: list[Local] = field(default_factory=list)
    fault_notes: dict[int, str] = field(default_factory=dict)  # by the index of the statement


class Value(NamedTuple):
    """An expression, and the token to blame for it."""

    expression: Expression
    token: Token


class Patch(NamedTuple):
    offset: int
    width: int
    value: Value


class ParameterStatement(NamedTuple):
    definition: Definition
    default: Value
    low: Value
    high: Value
    help: str


class CountedLoop(NamedTuple):
    opener: Token
    start: Definition
    end: Definition
    cells: list[Definition]  # its index and its count


class ParsedTest(NamedTuple):
    name: str
    scope: str  # the label that the debugger knows it by
    budget: int | None
    opener: Token
    start: Definition
    end: Definition  # its `halt`


@dataclass
class ParsedProgram:
    names: Names = field(default_factory=Names)
    # The library's code goes after the user's, who can so include it anywhere.
    user: Segment = field(default_factory=Segment)
    library: Segment = field(default_factory=Segment)
    data: bytearray = field(default_factory=bytearray)
    patches: list[Patch] = field(default_factory=list)
    strings: dict[bytes, Definition] = field(default_factory=dict)
    buffers: list[tuple[Definition, Value]] = field(default_factory=list)
    parameters: list[ParameterStatement] = field(default_factory=list)
    assertions: list[tuple[Value, str]] = field(default_factory=list)
    targets: list[Value] = field(default_factory=list)
    symbols: list[tuple[str, str, Value]] = field(default_factory=list)
    saved_cells: list[tuple[Statement, Definition]] = field(default_factory=list)
    counted_loops: list[CountedLoop] = field(default_factory=list)
    tests: list[ParsedTest] = field(default_factory=list)
    is_compiled: bool = False  # It has a `.file`, so its real source is in another language.
    has_unclosed_blocks: bool = False
    title: str = ""
    clock: Value | None = None
    memory: Value | None = None
