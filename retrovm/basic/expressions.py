"""Compiles expressions to assembly that leaves their value on the stack."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from retrovm import isa
from retrovm.assembler.lexer import quoted
from retrovm.basic import builtins
from retrovm.basic.builtins import Argument, Form
from retrovm.basic.lexer import BadStatement, Reader, Token, encode
from retrovm.basic.storage import Storage
from retrovm.basic.values import MAX_STRING, from_decimal
from retrovm.common import charset
from retrovm.devices.maths import ONE

MAX_NESTING = 50

_BITWISE = {"AND": "and", "OR": "or", "XOR": "xor"}
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_SUMS = {"+": "addv", "-": "subv"}
_LEVELS = {
    word: level for level, row in enumerate([_BITWISE, _COMPARISONS, _SUMS, "*/%"]) for word in row
}
_OPENERS, _CLOSERS = ("(", "["), (")", "]")


class Code(NamedTuple):
    """Values that are sure to be whole stay plain integers, which saves most of the shifting."""

    text: str
    kind: str  # as in builtins: "n", "i" or "s"; or "@" for a label, whose text is its name
    constant: int | None = None  # in 20.12
    can_grow: bool = False  # a string at the start of a buffer that is ours to write

    @property
    def is_string(self) -> bool:
        return self.kind == "s"

    def to(self, kind: str) -> str:
        if kind == self.kind or kind == "s":
            return self.text
        if self.constant is not None:
            return str(self.constant >> 12) if kind == "i" else _fixed(self.constant)
        return f"{self.text} 12 {'sar' if kind == 'i' else 'shl'}"


class Variable(NamedTuple):
    """To read one: `address` then `load`. To write: `address`, the value, then `store`."""

    kind: str
    address: str
    load: str
    store: str
    label: str = ""  # of a plain variable

    @property
    def value(self) -> Code:
        return Code(f"{self.address} {self.load}".lstrip(), self.kind)

    def assign(self, token: Token, value: Code) -> str:
        check_type(token, value, self.kind)
        return f"{self.address} {value.to(self.kind)} {self.store}".lstrip()


def constant(raw: int) -> Code:
    return Code(_fixed(raw), "n", raw) if raw % ONE else Code(str(raw >> 12), "i", raw)


def string(codes: bytes) -> Code:
    return Code(quoted(charset.decode(codes)), "s")


def _fixed(raw: int) -> str:
    """In hexadecimal the last three digits are the fraction."""
    return f"{raw:#x}" if raw else "0"


def check_type(token: Token, value: Code, kind: str) -> None:
    if value.is_string != (kind == "s"):
        wanted = "a string" if kind == "s" else "a number"
        raise BadStatement(token, "Type mismatch", f"{wanted} is needed here")


class Expressions:
    def __init__(
        self, reader: Reader, storage: Storage, data_place: Callable[[Token, Code], str]
    ) -> None:
        self._reader, self._storage, self._data_place = reader, storage, data_place
        self._depth = 0

    @property
    def is_next(self) -> bool:
        kind, text, _ = self._reader.next
        if kind == "word" and text in builtins.RESERVED:
            return text in builtins.FUNCTIONS or text in builtins.VARIABLES or text == "NOT"
        return kind in ("word", "number", "string") or text in ("(", "[", "-", "!")

    def of_kind(self, kind: str) -> Code:
        token, value = self._reader.next, self.any()
        check_type(token, value, kind)
        return value

    def any(self, loosest: int = 0, left: Code | None = None) -> Code:
        reader = self._reader
        left = left or self._operand()
        while (level := _LEVELS.get(reader.next.text, -1)) >= loosest:
            operator = reader.take()
            left = self._apply(operator, left, self.any(level + 1))
        return left

    def _apply(self, operator: Token, left: Code, right: Code) -> Code:
        word = operator.text
        if left.is_string:
            return self._apply_to_string(operator, left, right)
        check_type(operator, right, "n")
        if word in _BITWISE:
            return Code(f"{left.to('i')} {right.to('i')} {_BITWISE[word]}", "i")
        if word in _COMPARISONS:
            kind = "i" if left.kind == right.kind == "i" else "n"
            return Code(f"{left.to(kind)} {right.to(kind)} {_COMPARISONS[word]}", "i")
        if word in "*/" and right.kind == "i":
            return Code(f"{left.to('n')} {right.text} {'mulv' if word == '*' else 'divv'} 0", "n")
        if word == "*" and left.kind == "i":
            return Code(f"{left.text} {right.text} mulv 0", "n")
        instruction = (_SUMS | {"*": "mulv 12", "/": "divv 12", "%": "mod"})[word]
        return Code(f"{left.to('n')} {right.to('n')} {instruction}", "n")

    def _apply_to_string(self, operator: Token, left: Code, right: Code) -> Code:
        word = operator.text
        if word not in _COMPARISONS and word not in "+*":
            raise BadStatement(operator, "Type mismatch", f"'{word}' does not work on a string")
        check_type(operator, right, "n" if word == "*" else "s")
        if word in _COMPARISONS:
            return Code(f"{left.text} {right.text} compare 0 {_COMPARISONS[word]}", "i")
        if word == "*":
            text = f"{left.text} {right.to('i')} {self._storage.scratch()} repeat_text"
        else:
            start = (
                left.text if left.can_grow else f"{self._storage.scratch()} 0 {left.text} append"
            )
            text = f"{start} {right.text} append"
        return Code(text, "s", can_grow=True)

    def _operand(self) -> Code:
        if self._depth == MAX_NESTING:
            raise BadStatement(self._reader.next, "Formula too complex", "it nests too deeply")
        self._depth += 1
        try:
            return self._bare_operand()
        finally:
            self._depth -= 1

    def _bare_operand(self) -> Code:
        reader = self._reader
        token = kind, text, _ = reader.next
        if not self.is_next:
            is_missing = kind == "end" or text in (":", ",", ")", "]")
            raise reader.unexpected("a value", "Missing operand" if is_missing else "Syntax error")
        if kind == "word" and text not in builtins.RESERVED:
            return self.variable().value
        reader.take()
        if kind == "number":
            return constant(_literal(token))
        if kind == "string":
            codes = encode(token, text[1:].removesuffix('"'))
            if len(codes) > MAX_STRING:
                raise BadStatement(token, "String too long", f"the limit is {MAX_STRING}")
            return string(codes)
        if text in _OPENERS:
            inner = self.any()
            reader.expect(*_CLOSERS)
            return inner
        if text in builtins.VARIABLES:
            form = builtins.VARIABLES[text][0]
            is_constant = form.code.lstrip("-").isdecimal()
            return constant(int(form.code) * ONE) if is_constant else self._result(form, "")
        if text in builtins.FUNCTIONS:
            arguments = self.bracketed_arguments()
            return self._result(*self.fit(token, builtins.FUNCTIONS[text], arguments))
        return _unary(token, self._operand())

    def _result(self, form: Form, arguments: str) -> Code:
        return Code(self.call(form, arguments), form.results[0])

    def call(self, form: Form, arguments: str) -> str:
        scratch = self._storage.scratch() if "SCRATCH" in form.code else ""
        return f"{arguments} {form.code.replace('SCRATCH', scratch)}".strip()

    def name(self) -> str:
        token = self._reader.next
        if token.kind != "word" or token.text in builtins.RESERVED:
            raise self._reader.unexpected("a variable")
        return self._reader.take().text

    def variable(self) -> Variable:
        """A plain variable, an element of an array, or a system variable that may be set."""
        reader, token = self._reader, self._reader.next
        for form in builtins.VARIABLES.get(token.text, ()):
            if not form.setter:
                raise BadStatement(token, "Syntax error", f"{token.text} cannot be set")
            reader.take()
            return Variable(form.results[0], "", form.code, form.setter)
        name = self.name()
        kind = "s" if name.endswith("$") else "n"
        if reader.next.text in _OPENERS:
            sizes = self.subscripts()
            array = self._storage.variable(name, is_array=True)
            address = f"{' '.join(sizes)} {array} element{len(sizes)}"
            access = ("element_text", "set_element") if kind == "s" else ("load", "swap store")
            return Variable(kind, address, *access)
        label = self._storage.variable(name)
        if kind == "s":
            store = f"dup set {label} {label}.text copy"
            return Variable(kind, "", f"{label}.text get {label}", store, label)
        return Variable(kind, "", f"get {label}", f"set {label}", label)

    def subscripts(self) -> list[str]:
        self._reader.expect(*_OPENERS)
        subscripts = [self.of_kind("i").to("i")]
        if self._reader.accept(","):
            subscripts.append(self.of_kind("i").to("i"))
        if self._reader.next.text == ",":
            raise self._reader.unexpected("two subscripts at most", "Subscript out of range")
        self._reader.expect(*_CLOSERS)
        return subscripts

    def arguments(self) -> list[Code | None]:
        """None stands for an empty one."""
        found: list[Code | None] = []
        while not found or self._reader.accept(","):
            if self._reader.next.kind == "label":
                found.append(Code(self._reader.take().text, "@"))
            else:
                found.append(self.any() if self.is_next else None)
        return [] if found == [None] else found

    def bracketed_arguments(self) -> list[Code | None]:
        self._reader.expect(*_OPENERS)
        arguments = self.arguments()
        self._reader.expect(*_CLOSERS)
        return arguments

    def fit(
        self, name: Token, forms: Sequence[Form], given: Sequence[Code | None]
    ) -> tuple[Form, str]:
        """The first form that suits the arguments, and the code for them."""
        if len(given) >= max(form.counts.stop for form in forms):
            raise BadStatement(name, "Syntax error", f"too many arguments for {name.text}")
        error = BadStatement(name, "Missing operand", f"too few arguments for {name.text}")
        for form in forms:
            if len(given) in form.counts:
                try:
                    return form, " ".join(self._fit(name, form, given))
                except BadStatement as mismatch:
                    error = mismatch
        raise error

    def _fit(self, name: Token, form: Form, given: Sequence[Code | None]) -> list[str]:
        texts, values = [], iter(given)
        self._storage.joins |= "joined" in form.code
        for argument in form.arguments:
            if argument.kind == "j" and (rest := list(values)):
                self._storage.joins = True
                piece = Argument("s", "", is_optional=False)
                texts += [
                    *(f"{self._argument(name, piece, value)} join" for value in rest),
                    "joined",
                ]
            else:
                value = None if argument.kind == ":" else next(values, None)
                texts.append(self._argument(name, argument, value))
        return texts

    def _argument(self, name: Token, argument: Argument, value: Code | None) -> str:
        kind, default, _ = argument
        if value is None:
            if not default:
                raise BadStatement(name, "Missing operand", f"an argument of {name.text} is empty")
            return default
        if kind == "l" and value.kind in "@s":
            return self._data_place(name, value)
        if value.kind == "@":
            raise BadStatement(name, "Syntax error", f"{name.text} takes no label there")
        if value.is_string != (kind in "sl"):
            wanted = "a string" if kind in "sl" else "a number"
            raise BadStatement(
                name, "Type mismatch", f"an argument of {name.text} must be {wanted}"
            )
        return value.to(kind)


def _unary(operator: Token, value: Code) -> Code:
    check_type(operator, value, "n")
    if operator.text == "!":
        return Code(f"{value.text} not", "i")
    if operator.text == "NOT":
        return Code(f"{value.to('i')} -1 xor", "i")
    if value.constant not in (None, isa.CELL_MIN):
        return constant(-(value.constant or 0))
    return Code(f"0 {value.to('n')} subv", "n")


def _literal(token: Token) -> int:
    base = {"&H": 16, "&B": 2}.get(token.text[:2])
    raw = int(token.text[2:], base) * ONE if base else from_decimal(token.text)
    if raw >= (2**32 if base else 2**31):
        raise BadStatement(token, "Overflow", "numbers end at 524287.999, and &H at &HFFFFF")
    return isa.wrap(raw)
