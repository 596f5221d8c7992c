"""The types of the rows in builtins.py."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from retrovm import isa
from retrovm.assembler.control import CONTROL_WORDS
from retrovm.assembler.directives import FAULT_NOTE
from retrovm.assembler.lexer import quoted
from retrovm.errors import printable
from retrovm.formats.rom_file import MAX_TEXT

MAX_JOINED = 9
# In a form's code: a name in lower case with any operand, and the argument that it checks.
_WORD = re.compile(r"(?<!\S)(?P<word>(?:sys |set )?[a-z]\w*)(?:<(?P<argument>\w+)>)?(?!\S)")


def fault_note(text: str) -> str:
    """Assembly that puts the text in the message of a fault in the next instruction."""
    return f"{FAULT_NOTE} {quoted(printable(text[:MAX_TEXT]))}"


class ValueKind(StrEnum):
    """What a value is, and how it lies on the stack."""

    INTEGER = "i"  # a number that is given for one is floored
    NUMBER = "n"  # 20.12 fixed point
    STRING = "s"  # an address and a length
    STRINGS = "j"  # up to MAX_JOINED strings, joined into one
    LABEL = "l"  # a label's place in the DATA
    IMPLIED = ":"  # an argument that the program does not give


class FormArgument(NamedTuple):
    kind: ValueKind
    default: str = ""  # assembly that stands in for it when it is empty or left off
    is_optional: bool = False


def optional(kind: ValueKind, default: str) -> FormArgument:
    """An argument that may be empty, or left off the end."""
    return FormArgument(kind, default, is_optional=True)


def or_empty(kind: ValueKind, default: str) -> FormArgument:
    """An argument that may be empty, but whose comma must be there."""
    return FormArgument(kind, default)


def implied(code: str) -> FormArgument:
    """An argument that the routine takes, but that this form always fills in itself."""
    return FormArgument(ValueKind.IMPLIED, code)


class Form:
    """One way to write a statement or a function.

    `code` is the assembly that follows the arguments, and leaves values of the kinds in `gives`.
    In it, the word SCRATCH is the address of room for a string. Each call of a routine or a service
    gets a fault note with the form's name. `below<colour>` adds the argument that a call checks.
    """

    def __init__(
        self,
        name: str,
        takes: Sequence[ValueKind | FormArgument],
        code: str,
        gives: Sequence[ValueKind] = (),
    ) -> None:
        self.name = name
        self.arguments = [
            FormArgument(each) if isinstance(each, ValueKind) else each for each in takes
        ]
        self.code = _WORD.sub(self._with_note, code)
        self.results = gives

        written = [argument for argument in self.arguments if argument.kind != ValueKind.IMPLIED]
        self.fewest_arguments = len([argument for argument in written if not argument.is_optional])
        self.most_arguments = len(written)
        if any(argument.kind == ValueKind.STRINGS for argument in written):
            self.most_arguments += MAX_JOINED - 1

    def _with_note(self, match: re.Match[str]) -> str:
        word, argument = match.groups()
        first = word.split()[0]
        if first != "sys" and (first in isa.BY_MNEMONIC or first in CONTROL_WORDS):
            return word
        return f"{fault_note(f'{self.name}: {argument}' if argument else self.name)} {word}"


class SystemVariable(NamedTuple):
    name: str
    kind: ValueKind
    getter: str  # assembly that leaves its value; it may use SCRATCH, as a form's code may
    setter: str = ""  # assembly that takes a new value, if a program may set it


def by_name(*rows: Form) -> dict[str, list[Form]]:
    forms: dict[str, list[Form]] = {}
    for form in rows:
        forms.setdefault(form.name, []).append(form)
    return forms
