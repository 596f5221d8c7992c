"""What `print`, `set`, `watch` and conditions take. Parsed once, and evaluated at each stop."""

import operator
import re
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from retrovm import isa
from retrovm.basic import values as basic
from retrovm.common import charset
from retrovm.common.errors import Fault, RetroError, check_range, suggestion
from retrovm.core.symbols import Symbol
from retrovm.devices import screens
from retrovm.devices.maths import ONE
from retrovm.input import FRAME
from retrovm.machine import SCREENS, Machine

MAX_TOKENS = 200

Value = int | Fraction | str


class Slot(NamedTuple):
    """Somewhere that holds a value."""

    read: Callable[[], Value]
    write: Callable[[Value], None]
    addresses: range = range(0)


Node = Callable[[], Value | Slot]

_TOKEN = re.compile(
    r"""0[xX]\w+ | [0-9]\w*(?:\.[0-9]*)? | \$\w+ | \.?[A-Za-z_@][\w@$.]* | '.' | "[^"]*"
      | << | >> | [<>=!]= | && | \|\| | \S""",
    re.VERBOSE,
)
_LEVELS: list[dict[str, Callable[..., Value]]] = [
    {"||": lambda a, b: bool(a or b)},
    {"&&": lambda a, b: bool(a and b)},
    {"|": operator.or_, "or": lambda a, b: a // 1 | b // 1},
    {"^": operator.xor},
    {"&": operator.and_, "and": lambda a, b: a // 1 & b // 1},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    {"<<": lambda a, b: a << (b & 31), ">>": lambda a, b: a >> (b & 31)},
    {"+": operator.add, "-": operator.sub},
    {
        "*": operator.mul,
        "/": lambda a, b: isa.quotient(a, b) if type(a) is type(b) is int else a / b,
        "%": lambda a, b: a - b * isa.quotient(a, b),
    },
]
_BINARY = {word: (level, do) for level, row in enumerate(_LEVELS) for word, do in row.items()}
_UNARY: dict[str, Callable[..., Value]] = {"-": operator.neg, "~": operator.inv, "!": operator.not_}
_WIDTHS = {"byte": 1, "half": 2, "cell": 4}
_COUNTERS: dict[str, Callable[[Machine], int]] = {
    "$pc": lambda machine: machine.cpu.pc,
    "$cycles": lambda machine: machine.cycles,
    "$frame": lambda machine: machine.frames,
    "$depth": lambda machine: len(machine.cpu.stack),
}


class Expression:
    def __init__(self, text: str, machine: Machine, routine: str = "") -> None:
        """Local names are those of `routine`, or else of the routines that are running."""
        self.text = text.strip()
        self._machine = machine
        parser = _Parser(text, machine, routine)
        self._node = parser.whole()
        self._is_constant = parser.is_constant

    def value(self) -> Value:
        return _value(self._node)

    def slot(self) -> Slot:
        """What it names. A constant is the address of a cell; all else may depend on anything."""
        result, memory = self._node(), self._machine.memory
        if isinstance(result, Slot):
            return result
        if self._is_constant:
            address = check_range("an address", whole(result), FRAME, memory.size - 4)
            return _memory(self._machine, address, 4)
        return Slot(self.value, _refuse, range(memory.size))

    @property
    def is_slot(self) -> bool:
        return isinstance(self._node(), Slot)


def _refuse(value: Value) -> None:
    raise RetroError("that cannot be set")


def whole(value: Value) -> int:
    if isinstance(value, str) or value != int(value):
        raise RetroError("a whole number is needed here")
    return int(value)


def _value(node: Node) -> Value:
    result = node()
    return result.read() if isinstance(result, Slot) else result


def _apply(word: str, do: Callable[..., Value], *nodes: Node) -> Value:
    values = [_value(nodes[0])]
    if word in ("&&", "||") and bool(values[0]) == (word == "||"):
        return int(word == "||")
    values += map(_value, nodes[1:])
    if word == "*" and any(isinstance(value, str) for value in values):
        raise RetroError("'*' does not work on these")
    try:
        # A BASIC number that is whole also works where bits are wanted.
        if word in ("|", "^", "&", "<<", ">>", "~"):
            values = [whole(value) for value in values]
        result = do(*values)
    except ZeroDivisionError:
        raise RetroError("division by zero") from None
    except TypeError:
        raise RetroError(f"'{word}' does not work on these") from None
    if not isinstance(result, str) and not -(2**64) < result < 2**64:
        raise RetroError("the result is too large")
    return int(result) if isinstance(result, bool) else result


def _memory(machine: Machine, address: int, width: int) -> Slot:
    memory = machine.memory
    try:
        memory.check(address, width)
    except Fault as fault:
        raise RetroError(f"{str(fault).lower()}; memory ends at {memory.size:#x}") from None

    def write(value: Value) -> None:
        number = check_range("the value", whole(value), -(256**width) // 2, 256**width - 1)
        memory.write(address, (number % 256**width).to_bytes(width, "little"))

    return Slot(
        lambda: int.from_bytes(memory.read(address, width), "little", signed=width == 4),
        write,
        range(address, address + width),
    )


def _stack_cell(machine: Machine, depth: int) -> Slot:
    stack = machine.cpu.stack
    if depth >= len(stack):
        raise RetroError(f"there is no ${depth}: the stack holds {len(stack)}")

    def write(value: Value) -> None:
        stack[-1 - depth] = isa.wrap(check_range("a cell", whole(value), isa.CELL_MIN, 2**32 - 1))

    return Slot(lambda: stack[-1 - depth], write)


def _screen_cell(machine: Machine, screen: int, x: int, y: int) -> Slot:
    check_range("x", x, 0, screens.COLUMNS - 1)
    check_range("y", y, 0, screens.ROWS - 1)
    return _memory(machine, screens.TEXT[screen] + y * screens.COLUMNS + x, 1)


def _literal(token: str) -> Value:
    try:
        if token[0] in "'\"":
            codes = charset.encode(token[1:-1])
            return codes[0] if token[0] == "'" else charset.decode(codes)
        if len(token) > 40:
            raise RetroError("this number is too large")
        if "." in token:
            return Fraction(basic.from_decimal(token), ONE)
        if token[:2].lower() not in ("0x", "0b"):
            return int(token)
        return isa.wrap(bits) if (bits := int(token, 0)) < 2**32 else bits
    except ValueError as error:
        raise RetroError(f"'{token}' is not a number" if token[0].isdigit() else error) from None


class _Parser:
    def __init__(self, text: str, machine: Machine, routine: str) -> None:
        self.is_constant = True
        self._routine = routine
        self._tokens = _TOKEN.findall(text)[::-1]
        self._machine = machine
        if len(self._tokens) > MAX_TOKENS:
            raise RetroError(f"an expression has at most {MAX_TOKENS} parts")

    def whole(self) -> Node:
        node = self._binary(0)
        if self._tokens:
            hint = "; compare with ==" if self._tokens[-1] == "=" else ""
            raise RetroError(f"unexpected '{self._tokens[-1]}'{hint}")
        return node

    def _peek(self) -> str:
        return str(self._tokens[-1]).lower() if self._tokens else ""

    def _take(self, *allowed: str) -> str:
        if not self._tokens or (allowed and self._tokens[-1] not in allowed):
            raise RetroError(f"expected '{allowed[0]}'" if allowed else "expected a value")
        return str(self._tokens.pop())

    def _binary(self, loosest: int) -> Node:
        node = self._unary()
        while self._peek() in _BINARY and _BINARY[self._peek()][0] >= loosest:
            word = self._take().lower()
            node = self._applied(word, _BINARY[word][1], node, self._binary(_BINARY[word][0] + 1))
        return node

    @staticmethod
    def _applied(word: str, do: Callable[..., Value], *nodes: Node) -> Node:
        return lambda: _apply(word, do, *nodes)

    def _unary(self) -> Node:
        token, machine = self._take(), self._machine
        word = token.lower()
        if word in _UNARY:
            return self._applied(word, _UNARY[word], self._unary())
        self.is_constant &= word[0] not in "*$"
        if word == "*":
            address = self._unary()
            return lambda: _memory(machine, whole(_value(address)), 4)
        if word == "&":
            was_constant, inner = self.is_constant, self._unary()
            self.is_constant = was_constant
            return lambda: _address_of(inner())
        if word == "(":
            inner = self._binary(0)
            self._take(")")
            return inner
        if word in _COUNTERS:
            return lambda: _COUNTERS[word](machine)
        if re.fullmatch(r"\$[0-9]{1,3}", word):
            return lambda: _stack_cell(machine, int(word[1:]))
        if word[0].isdigit() or (word[0] in "'\"" and len(word) > 1):
            literal = _literal(token)
            return lambda: literal
        return self._named(token)

    def _named(self, token: str) -> Node:
        word, machine = token.lower(), self._machine
        indices = self._indices()
        own = machine.rom.map.names.get(word + "()")
        self.is_constant &= not indices
        if own and indices:
            return lambda: _element(machine, own, indices())
        if word in SCREENS and indices:
            return lambda: _screen_cell(machine, SCREENS.index(word), *_exactly(2, indices()))
        if word in _WIDTHS and indices:
            return lambda: _memory(machine, _exactly(1, indices())[0], _WIDTHS[word])
        symbol = self._find(token)
        if indices and symbol.kind == "data":
            return lambda: _memory(machine, symbol.value + _exactly(1, indices())[0], 1)
        if indices:
            raise RetroError(f"'{token}' takes no index")
        self.is_constant &= symbol.kind in ("label", "constant", "data")
        return lambda: _symbol(machine, symbol)

    def _find(self, token: str) -> Symbol:
        source_map, word = self._machine.rom.map, token.lower()
        routines = dict.fromkeys([self._routine, *map(source_map.routine, self._machine.calls)])
        for name in (word, *(f"{routine.lower()}.{word.lstrip('.')}" for routine in routines)):
            if name in source_map.names:
                return source_map.names[name]
        known = [*source_map.names, *_COUNTERS]
        raise RetroError(f"there is no name '{token}'{suggestion(word, known)}")

    def _indices(self) -> Callable[[], list[int]] | None:
        if self._peek() not in ("[", "("):
            return None
        nodes: list[Node] = []
        while self._take(*(("]", ")", ",") if nodes else ("[", "("))) not in "])":
            nodes.append(self._binary(0))
        return lambda: [whole(_value(node)) for node in nodes]


def _symbol(machine: Machine, symbol: Symbol) -> Value | Slot:
    if symbol.kind in ("variable", "fixed"):
        cell = _memory(machine, symbol.value, 4)
        return _fixed(cell) if symbol.kind == "fixed" else cell
    if symbol.kind == "string":
        return _string(machine, _memory(machine, symbol.value, 4), lambda _: symbol.value + 4)
    return symbol.value


def _fixed(cell: Slot) -> Slot:
    def write(value: Value) -> None:
        if isinstance(value, str) or not isa.CELL_MIN <= value * ONE <= isa.CELL_MAX:
            raise RetroError("a number from -524288 to 524287 is needed here")
        cell.write(int(value * ONE))

    return Slot(lambda: Fraction(whole(cell.read()), ONE), write, cell.addresses)


def _string(machine: Machine, cell: Slot, text_at: Callable[[int], int]) -> Slot:
    """The cell has a slot of the pool, or none, above the length."""

    def parts() -> tuple[int, int]:
        return divmod(whole(cell.read()), 1 << basic.SLOT_SHIFT)

    def read() -> Value:
        slot, length = parts()
        start = max(0, text_at(slot))
        return charset.decode(machine.memory.view[start : start + length])

    def write(value: Value) -> None:
        if not isinstance(value, str) or len(value) > basic.MAX_STRING:
            raise RetroError(f"a string of at most {basic.MAX_STRING} characters is needed here")
        slot = parts()[0]
        if not 0 < text_at(slot) <= machine.memory.size - len(value):
            raise RetroError("an empty element has no room yet, so it cannot be set")
        machine.memory.write(text_at(slot), charset.encode(value))
        cell.write(slot << basic.SLOT_SHIFT | len(value))

    return Slot(read, write, cell.addresses)


def _element(machine: Machine, array: Symbol, indices: list[int]) -> Slot:
    cells = (_memory(machine, array.value + 4 * index, 4) for index in range(4))
    length, rows, columns, elements = (whole(cell.read()) for cell in cells)
    if not elements:
        raise RetroError(f"{array.name} has not been made yet")
    offset, sizes = 0, [rows, columns] if rows or columns else [length]
    for index, size in zip(_exactly(len(sizes), indices), sizes, strict=True):
        offset = offset * size + check_range("the subscript", index, 0, size - 1)
    cell = _memory(machine, elements + 4 * offset, 4)
    if array.kind != "strings":
        return _fixed(cell)
    pool = machine.rom.map.address(basic.POOL_SYMBOL)
    return _string(machine, cell, lambda slot: slot and pool + (slot - 1) * basic.MAX_STRING)


def _exactly(count: int, indices: list[int]) -> list[int]:
    if len(indices) != count:
        raise RetroError(f"this takes {'one index' if count == 1 else 'two indices'}")
    return indices


def _address_of(result: Value | Slot) -> Value:
    if isinstance(result, Slot) and not result.addresses:
        raise RetroError("that has no address")
    return result.addresses.start if isinstance(result, Slot) else result
