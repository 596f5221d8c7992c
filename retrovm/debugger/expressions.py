"""What `print`, `set`, `watch` and conditions take. Parsed once, and evaluated at each stop."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import ClassVar, NamedTuple

from retrovm import charset, isa
from retrovm.assembler.grammar import Grammar, precedence
from retrovm.basic.values import CELL_BYTES, Value, from_decimal
from retrovm.debugger import compiled, operators
from retrovm.debugger.own_variables import as_moved, moved_variables
from retrovm.debugger.slots import Slot, Slots, check_indices, refuse_to_set, whole
from retrovm.devices.maths import ONE
from retrovm.display import SCREENS
from retrovm.errors import RetroError, check_range, suggestion
from retrovm.input import FRAME
from retrovm.machine import Machine
from retrovm.symbols import Symbol

MAX_TOKENS = 200
MAX_DIGITS = 40

_TOKEN = re.compile(
    r"""0[xX]\w+ | [0-9]\w*(?:\.[0-9]*)? | \$\w+ | \.?[A-Za-z_@][\w@$.]* | '.' | "[^"]*"
      | << | >> | [<>=!]= | && | \|\| | \S""",
    re.VERBOSE,
)
_STACK_CELL = re.compile(r"\$([0-9]{1,3})")
_WIDTHS = {"byte": 1, "half": 2, "cell": CELL_BYTES}
_COUNTERS: dict[str, Callable[[Machine], int]] = {
    "$pc": lambda machine: machine.cpu.pc,
    "$cycles": lambda machine: machine.cycles,
    "$frame": lambda machine: machine.frames,
    "$depth": lambda machine: len(machine.cpu.stack),
}


class Expression:
    def __init__(
        self, text: str, machine: Machine, scope: str = "", depth: int | None = None
    ) -> None:
        """Local names are those of `scope`, or else of the routines that are running.

        With a `depth` in `Machine.calls` they are that call's own, until the machine moves.
        """
        self.text = text.strip()
        self._machine = machine
        moved = {} if depth is None else moved_variables(machine)[depth]
        self._node = _Parser(text, machine, scope, moved).parse()
        self.code = self._node.code
        self.symbol = self._node.symbol  # if it is just a name

    def value(self) -> Value:
        return self._node.value()

    def slot(self) -> Slot:
        """The place that it names.

        A constant names the cell at that address. Any other value gives a slot that cannot be set,
        and that may depend on all of memory.
        """
        result = self._node.evaluate()
        memory_size = self._machine.memory.size
        if isinstance(result, Slot):
            return result
        if self._node.is_constant:
            address = check_range("an address", whole(result), FRAME, memory_size - CELL_BYTES)
            return Slots(self._machine).memory(address)
        return Slot(self.value, refuse_to_set, range(memory_size))

    @property
    def is_slot(self) -> bool:
        return isinstance(self._node.evaluate(), Slot)


class _Node(NamedTuple):
    """A part of an expression."""

    evaluate: Callable[[], Value | Slot]
    code: compiled.Code  # the same, for the native engine
    is_constant: bool = False
    symbol: Symbol | None = None  # if the part is just a name

    def value(self) -> Value:
        result = self.evaluate()
        return result.read() if isinstance(result, Slot) else result

    def address(self) -> Value:
        """The name of data or of a label is its own address."""
        result = self.evaluate()
        if not isinstance(result, Slot):
            return result
        if not result.addresses:
            raise RetroError("that has no address")
        return result.addresses.start


class _Token(NamedTuple):
    text: str
    word: str  # in lower case


class _Tokens:
    def __init__(self, text: str) -> None:
        self._tokens = [_Token(found, found.lower()) for found in _TOKEN.findall(text)]
        self._position = 0
        if len(self._tokens) > MAX_TOKENS:
            raise RetroError(f"an expression has at most {MAX_TOKENS} parts")

    def peek(self) -> _Token | None:
        return self._tokens[self._position] if self._position < len(self._tokens) else None

    def take(self, wanted: str) -> _Token:
        token = self.peek()
        if token is None:
            raise RetroError(f"expected {wanted}")
        self._position += 1
        return token

    def accept(self, *words: str) -> bool:
        """Take the next token if it is one of these."""
        token = self.peek()
        if token is None or token.word not in words:
            return False
        self._position += 1
        return True

    def expect(self, *words: str) -> None:
        if not self.accept(*words):
            raise RetroError(f"expected '{words[0]}'")


class _Parser(Grammar[_Token, _Node]):
    """The debugger's dialect, which has the precedence of C."""

    levels = precedence(
        "||", "&&", "| or", "^", "& and", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"
    )
    prefixes = frozenset("-~!*&")
    brackets: ClassVar = {"(": ")"}
    max_nesting = MAX_TOKENS

    _tokens: _Tokens

    def __init__(self, text: str, machine: Machine, scope: str, moved: dict[int, int]) -> None:
        self._tokens = _Tokens(text)
        self._machine = machine
        self._slots = Slots(machine)
        self._scope = scope
        self._moved = moved

    def parse(self) -> _Node:
        node = self.expression()
        if extra := self._tokens.peek():
            hint = "; compare with ==" if extra.text == "=" else ""
            raise RetroError(f"unexpected '{extra.text}'{hint}")
        return node

    def _mistake(self, token: _Token, message: str) -> Exception:
        return RetroError(message)

    def _binary(self, sign: _Token, left: _Node, right: _Node) -> _Node:
        is_constant = left.is_constant and right.is_constant
        code = compiled.binary(sign.word, left.code, right.code)
        return _Node(
            lambda: operators.binary(sign.word, left.value, right.value), code, is_constant
        )

    def _prefixed(self, sign: _Token, operand: _Node) -> _Node:
        if sign.word == "*":
            code = compiled.memory([operand.code])
            return _Node(lambda: self._slots.memory(whole(operand.value())), code)
        if sign.word == "&":
            code = compiled.constant(operand.symbol.value) if operand.symbol else None
            return _Node(operand.address, code, is_constant=True)
        code = compiled.prefix(sign.word, operand.code)
        return _Node(
            lambda: operators.prefix(sign.word, operand.value()), code, operand.is_constant
        )

    def _atom(self, token: _Token) -> _Node:
        word = token.word
        if counter := _COUNTERS.get(word):
            return _Node(lambda: counter(self._machine), compiled.counter(word))
        if match := _STACK_CELL.fullmatch(word):
            depth = int(match[1])
            return _Node(lambda: self._slots.stack_cell(depth), compiled.stack_cell(depth))
        if word[0].isdigit():
            return _constant(_number(token.text))
        if word[0] in "'\"" and len(word) > 1:
            return _constant(_quoted(token.text))
        if self._tokens.accept("[", "("):
            return self._indexed(token)
        symbol = self._find(token)
        is_constant = symbol.kind in ("label", "constant", "data")
        return _Node(lambda: self._slots.named(symbol), compiled.named(symbol), is_constant, symbol)

    def _indexed(self, name: _Token) -> _Node:
        nodes = [self.expression()]
        while self._tokens.accept(","):
            nodes.append(self.expression())
        self._tokens.expect("]", ")")
        slot_at, code = self._indexer(name, [node.code for node in nodes])
        return _Node(lambda: slot_at([whole(node.value()) for node in nodes]), code)

    def _indexer(
        self, name: _Token, codes: list[compiled.Code]
    ) -> tuple[Callable[[list[int]], Slot], compiled.Code]:
        """How indices after that name find a slot. A program's arrays hide the built-in names."""
        slots = self._slots
        if array := slots.basic.find_array(name.word):
            code = compiled.element(array, codes, self._machine.rom.map)
            return lambda indices: slots.element(array, indices), code
        if name.word in SCREENS:
            screen = SCREENS.index(name.word)
            code = compiled.screen_cell(screen, codes)
            return lambda indices: slots.screen_cell(screen, *check_indices(indices, 2)), code
        if width := _WIDTHS.get(name.word):
            code = compiled.memory(codes, width)
            return lambda indices: slots.memory(check_indices(indices, 1)[0], width), code
        symbol = self._find(name)
        if symbol.kind == "data":
            base = symbol.value
            code = compiled.memory(codes, 1, base)
            return lambda indices: slots.memory(base + check_indices(indices, 1)[0], 1), code
        raise RetroError(f"'{name.text}' takes no index")

    def _find(self, name: _Token) -> Symbol:
        """A global name, or else a local one of the innermost routine that has it."""
        source_map = self._machine.rom.map
        scopes = [self._scope, *map(source_map.scope, self._machine.calls)]
        as_local = [f"{scope.lower()}.{name.word.lstrip('.')}" for scope in scopes]
        for spelling in (name.word, *as_local):
            if symbol := source_map.names.get(spelling):
                return as_moved(symbol, self._moved)
        hint = suggestion(name.word, [*source_map.names, *_COUNTERS])
        raise RetroError(f"there is no name '{name.text}'{hint}")


def _constant(value: Value) -> _Node:
    return _Node(lambda: value, compiled.constant(value), is_constant=True)


def _number(text: str) -> Value:
    if len(text) > MAX_DIGITS:
        raise RetroError("this number is too large")
    try:
        if "." in text:
            return Fraction(from_decimal(text), ONE)
        if not text.lower().startswith(("0x", "0b")):
            return int(text)
        bits = int(text, 0)
    except ValueError:
        raise RetroError(f"'{text}' is not a number") from None
    # A pattern that fits a cell means what the cell would, so that 0xFFFFFFFF is -1.
    return isa.wrap(bits) if bits < 2**32 else bits


def _quoted(text: str) -> Value:
    """The code of a character in single quotes, or the string in double ones."""
    try:
        codes = charset.encode(text[1:-1])
    except ValueError as error:
        raise RetroError(error) from None
    return codes[0] if text[0] == "'" else charset.decode(codes)
