"""What a module needs where no CPython stands behind it, as on a web page."""

import typing
from collections.abc import Sequence
from types import FunctionType

from retrovm.native.subset.code import Code
from retrovm.native.subset.texts import Texts
from retrovm.native.subset.values import INT, NONE, Number, Static, Value, as_int

EMPTY = Static("")


class Standalone:
    """Methods marked `@on_host` are imported from "host". Faults are told to it in words."""

    def __init__(self) -> None:
        self.texts = Texts()
        self._imports: dict[str, str] = {}

    def imports(self) -> str:
        """These fields must come first in the module."""
        return "\n".join(self._imports.values())

    def call_host(self, code: Code, function: FunctionType, arguments: list[Value]) -> Value:
        """It takes ints, and gives one or nothing. Its name loses the leading underscore."""
        has_result = typing.get_type_hints(function)["return"] is not type(None)
        call = self._call(function.__name__.removeprefix("_"), arguments, has_result)
        if has_result:
            return code.compute(INT, call)
        code.emit(call)
        return NONE

    def note_fault(self, cause: Value, detail: Value = EMPTY) -> str:
        """The code to run before giving up."""
        return self._call("note_fault", [cause, detail], has_result=False)

    def note_bad_block(self, address: Value, length: Value) -> str:
        """Likewise, where `Memory.check` would raise the fault."""
        return self._call("note_bad_block", [address, length], has_result=False)

    def join(self, *parts: str | Value) -> Value:
        """An f-string's value. It is a constant if all of its parts are."""
        pieces, blanks = [""], []
        for part in parts:
            if isinstance(part, Static) and isinstance(part.value, str):
                pieces[-1] += part.value
            elif isinstance(part, str):
                pieces[-1] += part
            else:
                pieces.append("")
                blanks.append(part)
        if not blanks:
            return Static(pieces[0])
        return Number(INT, self._call("fill_text", [self.texts.add(pieces), *blanks]))

    def hexadecimal(self, number: Value) -> Value:
        return Number(INT, self._call("hexadecimal", [number]))

    def _call(self, name: str, arguments: Sequence[Value], has_result: bool = True) -> str:
        # A function is imported once for each number of arguments that it is given.
        label = f"$host.{name}.{len(arguments)}"
        signature = f"(param {'i64 ' * len(arguments)}) (result {'i64' if has_result else ''})"
        self._imports[label] = f'(import "host" "{name}" (func {label} {signature}))'
        return f"(call {label} {' '.join(as_int(self.texts.lower(a)) for a in arguments)})"
