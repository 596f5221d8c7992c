"""Gathers the functions of a module, and decides what becomes of each call."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib.resources import files
from types import FunctionType
from typing import NamedTuple

from retrovm.memory import Memory
from retrovm.native.subset import library, source
from retrovm.native.subset.attributes import known
from retrovm.native.subset.code import GIVE_UP, Code, DeadEnd
from retrovm.native.subset.data import Data, is_named_tuple
from retrovm.native.subset.expressions import is_on_host
from retrovm.native.subset.memories import Memories, Place
from retrovm.native.subset.parameters import bind, from_annotations
from retrovm.native.subset.source import Refusal
from retrovm.native.subset.standalone import Standalone
from retrovm.native.subset.statements import Statements
from retrovm.native.subset.values import (
    NONE,
    Array,
    Method,
    Static,
    Tuple,
    Unsupported,
    Value,
    View,
    as_type,
    describe,
    numbers_in,
    shape_of,
    stored_type,
    type_of,
)


class Function(NamedTuple):
    """A function of the module. Its types are "i64" and "f64", with tuples flattened."""

    name: str
    takes: tuple[str, ...]
    gives: tuple[str, ...]
    can_give_up: bool


class Version(NamedTuple):
    """A Python function as translated for arguments of certain shapes."""

    function: Function
    result: Value | None  # None if it never returns.


class Translator:
    """Tables and local arrays are laid in the module's memory from `data_start` upward."""

    def __init__(
        self, places: Mapping[Memory, Place], data_start: int, standalone: Standalone | None = None
    ) -> None:
        self.standalone = standalone
        self.memories = Memories(places, standalone)
        self._data = Data(data_start, standalone.texts if standalone else None)
        self._versions: dict[tuple[object, ...], Version] = {}
        self._texts: dict[str, str] = {}
        self._under_way: list[FunctionType] = []

    @property
    def data_end(self) -> int:
        return self._data.end

    def add(self, function: Callable[..., object]) -> Function:
        """Translate a function or a bound method, and all that it calls."""
        callee, given = _unbind(known(function), [])
        if not isinstance(callee, FunctionType):
            raise Refusal(f"{function!r} is not a Python function")
        try:
            version = self._version(
                callee, from_annotations(callee, given, has_texts=bool(self.standalone))
            )
            _check_outward_result(version.result or NONE)
            return version.function
        except Unsupported as reason:
            raise source.refusal(callee, source.definition(callee).lineno, reason) from None

    def export(self, name: str, function: Callable[..., object]) -> str:
        """Add a function that the host calls by that name. Gives a field for the module.

        Nothing can run it again in CPython, so it traps where it would give up.
        """
        added = self.add(function)
        arguments = " ".join(f"(local.get {index})" for index in range(len(added.takes)))
        return f"""(func (export "{name}") {_signature(added)} (call {added.name} {arguments})
            (if (global.get $gave_up) (then unreachable)))"""

    def text(self) -> str:
        """The fields of a module, except for its memory."""
        folder = files(__package__)
        helpers = [(folder / name).read_text("utf-8") for name in ("helpers.wat", "runs.wat")]
        return "\n".join([*helpers, *self._texts.values(), *self._data.segments])

    def call(
        self, code: Code, callee: Value, arguments: list[Value], keywords: dict[str, Value]
    ) -> Value:
        """Write whatever a call in the Python source comes to, and give its result."""
        function, arguments = _unbind(callee, arguments)
        if is_on_host(callee) and isinstance(function, FunctionType):
            if not self.standalone:
                code.give_up()
            without_self = arguments[1:] if isinstance(callee, Method) else arguments
            return self.standalone.call_host(code, function, without_self)
        if isinstance(function, type) and is_named_tuple(function):
            fields = bind(function.__new__, [NONE, *arguments], keywords)
            return Tuple(function, tuple(fields.values())[1:])
        if not isinstance(function, FunctionType) or function in library.FUNCTIONS:
            if keywords:
                raise Unsupported("only functions in the subset take keyword arguments")
            return library.call(code, function, arguments)
        parameters = bind(function, [code.keep(argument) for argument in arguments], keywords)
        if function in self.memories.methods:
            return self.memories.methods[function](code, *parameters.values())
        if source.is_worth_inlining(source.definition(function)):
            return self._write_body(code, function, parameters)
        return self._write_call(code, function, parameters)

    def _write_body(
        self, code: Code, function: FunctionType, parameters: dict[str, Value]
    ) -> Value:
        if is_on_host(Static(function)):
            if self.standalone:
                raise Unsupported("a method of the host's can only be called by another method")
            code.give_up()
        if function in self._under_way:
            raise Unsupported("recursion is not in the subset")
        self._under_way.append(function)
        try:
            return Statements(self, code, function).run(parameters)
        finally:
            self._under_way.pop()

    def _write_call(
        self, code: Code, function: FunctionType, parameters: dict[str, Value]
    ) -> Value:
        callee, result = self._version(function, parameters)
        operands = " ".join(_push(value) for value in parameters.values())
        code.emit(f"(call {callee.name} {operands})")
        if result is not None:
            result = code.new_locals(result)
            code.pop_into(result)
        if callee.can_give_up:
            code.give_up_if("(global.get $gave_up)")
        if result is None:
            code.trap()
        return result

    def _version(self, function: FunctionType, parameters: dict[str, Value]) -> Version:
        """Static objects are part of a shape, so a function is translated anew for each."""
        key = (function, *map(shape_of, parameters.values()))
        if key not in self._versions:
            self._versions[key] = self._translate(function, parameters)
        return self._versions[key]

    def _translate(self, function: FunctionType, shapes: dict[str, Value]) -> Version:
        code = Code(self._data)
        parameters = {name: code.new_locals(shape) for name, shape in shapes.items()}
        takes = tuple(code.local_types)
        result = None
        with suppress(DeadEnd):
            result = self._data.lower(self._write_body(code, function, parameters))
            # The next call would use the same memory for its array. A method may hide one.
            if any(isinstance(part, Array | Method) for part in _parts(result)):
                raise Unsupported(f"{function.__name__} cannot return an array or a method")
            code.emit(f"(return {_push(result)})")
        gives = tuple(stored_type(number) for number in numbers_in(result or NONE))
        translated = Function(self._new_name(function), takes, gives, code.can_give_up)
        self._texts[translated.name] = _function_text(translated, code)
        return Version(translated, result)

    def _new_name(self, function: FunctionType) -> str:
        name = function.__qualname__
        if "." not in name:
            name = f"{function.__module__.rpartition('.')[2]}.{name}"
        name = "$" + re.sub(r"[^\w.]", "_", name, flags=re.ASCII)
        return f"{name}#{len(self._texts)}" if name in self._texts else name


def _unbind(callee: Value, arguments: list[Value]) -> tuple[object, list[Value]]:
    """The Python object that a call runs, and all the arguments that it gets."""
    if isinstance(callee, Method):
        return callee.function.value, [callee.receiver, *arguments]
    if isinstance(callee, Static):
        return callee.value, arguments
    raise Unsupported(f"{describe(callee)} cannot be called")


def _push(value: Value) -> str:
    return " ".join(as_type(number, stored_type(number)) for number in numbers_in(value))


def _check_outward_result(result: Value) -> None:
    """A caller outside the module gets only numbers, and would never see anything else."""
    for part in _parts(result):
        if result != NONE and type_of(part) is None and not isinstance(part, View):
            raise Unsupported(f"{describe(part)} cannot be returned out of the module")


def _parts(value: Value) -> list[Value]:
    """What is left of a value when its tuples are taken apart."""
    if isinstance(value, Tuple):
        return [part for item in value.items for part in _parts(item)]
    return [value]


def _signature(function: Function) -> str:
    return f"(param {' '.join(function.takes)}) (result {' '.join(function.gives)})"


def _function_text(function: Function, code: Code) -> str:
    locals_ = " ".join(code.local_types[len(function.takes) :])
    meaningless_results = " ".join(f"({type_}.const 0)" for type_ in function.gives)
    return f"""\
(func {function.name} {_signature(function)} (local {locals_})
block {GIVE_UP}
{code.text()}
end
(global.set $gave_up (i32.const 1))
{meaningless_results})"""
