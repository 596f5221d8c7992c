"""The assembly for a value or a variable, with what the compiler knows about it."""

from dataclasses import dataclass
from functools import cached_property

from retrovm import charset
from retrovm.assembler.lexer import quoted
from retrovm.basic.builtins import INT, NUM, STR
from retrovm.basic.forms import ValueKind
from retrovm.basic.lexer import BadStatement, BasicToken
from retrovm.devices.maths import ONE


@dataclass(slots=True)
class ValueCode:
    """Values that are sure to be whole stay plain integers, which saves most of the shifting."""

    text: str
    kind: ValueKind  # for a label, the text is its name
    constant: int | None = None  # in 20.12
    can_grow: bool = False  # a string at the start of a buffer that is ours to write
    known_text: str = ""  # A string is sure to start with this.
    is_all_known: bool = False

    @property
    def is_string(self) -> bool:
        return self.kind == STR

    def to(self, kind: ValueKind) -> str:
        if kind == self.kind or kind == STR:
            return self.text
        if self.constant is not None:
            return str(self.constant >> 12) if kind == INT else _fixed(self.constant)
        return f"{self.text} 12 sar" if kind == INT else f"{self.text} 12 shl"


@dataclass
class Variable:
    """To read one: `address` then `load`. To write: `address`, the value, then `store`."""

    kind: ValueKind
    address: str
    load: str
    store: str
    label: str = ""  # of a plain variable

    @cached_property
    def value(self) -> ValueCode:
        return ValueCode(f"{self.address} {self.load}".lstrip(), self.kind)

    def assign(self, token: BasicToken, value: ValueCode) -> str:
        check_type(token, value, self.kind)
        return f"{self.address} {value.to(self.kind)} {self.store}".lstrip()


def constant(raw: int) -> ValueCode:
    if raw % ONE:
        return ValueCode(_fixed(raw), NUM, raw)
    return ValueCode(str(raw >> 12), INT, raw)


def string(codes: bytes) -> ValueCode:
    text = charset.decode(codes)
    return ValueCode(quoted(text), STR, known_text=text, is_all_known=True)


def _fixed(raw: int) -> str:
    """In hexadecimal the last three digits are the fraction."""
    return f"{raw:#x}" if raw else "0"


def check_type(token: BasicToken, value: ValueCode, kind: ValueKind) -> None:
    if value.is_string != (kind == STR):
        wanted = "a string" if kind == STR else "a number"
        raise BadStatement(token, "Type mismatch", f"{wanted} is needed here")
