"""Scopes and variables, and the value of an expression for a hover or a watch."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from retrovm.basic.values import ARRAY_SUFFIX, Value
from retrovm.dap.dialect import Dialect
from retrovm.dap.fields import Fields
from retrovm.dap.frames import frame_of
from retrovm.dap.wire import Json
from retrovm.debugger import inspect, views
from retrovm.debugger.debugger import Call, Debugger
from retrovm.debugger.inspect import Item
from retrovm.debugger.targets import extent, find_target
from retrovm.errors import RetroError
from retrovm.symbols import Symbol

MAX_UNPAGED = 10_000  # elements, for an editor that asks for them all at once
_COUNTERS = ("$pc", "$cycles", "$frame")


class _Named(NamedTuple):
    """What a scope or a sprite opens to. It is read afresh each time, since it may be set."""

    read: Callable[[], list[Item]]
    call: Call | None = None  # If these are its locals, a new value is worked out in it too.


class _Indexed(NamedTuple):
    """The elements of an array, or the bytes of data, which come a page at a time."""

    read: Callable[[int, int], list[Item]]  # It takes the first index and the count.
    length: int


_Group = _Named | _Indexed


class VariableRequests:
    """A group's reference is its index plus 1, and holds until the machine moves."""

    def __init__(self, debugger: Debugger, dialect: Dialect) -> None:
        self._dialect = dialect
        self._debugger, self._machine = debugger, debugger.machine
        self._groups: list[_Group] = []
        symbols = self._machine.rom.map.symbols
        self._data = {symbol.value: symbol for symbol in symbols if symbol.kind == "data"}
        self._extent = cache(partial(extent, self._machine))

    def forget(self) -> None:
        self._groups.clear()

    def scopes(self, arguments: Fields) -> Json:
        machine, call = self._machine, self._call(arguments)
        groups: dict[str, Callable[[], list[Item]]] = {
            "Locals": partial(inspect.local_variables, machine, call.scope, call.depth),
            "Globals": partial(inspect.global_variables, machine),
            "Stack": partial(inspect.stack, machine),
            "Registers": self._registers,
            "Sprites": partial(inspect.sprites, machine),
            "Maps": partial(inspect.maps, machine),
        }
        if not groups["Locals"]():
            del groups["Locals"]  # An editor opens the first scope, so that should not be empty.
        scopes = []
        for name, read in groups.items():
            reference = self._refer(_Named(read, call if name == "Locals" else None))
            scopes.append({"name": name, "variablesReference": reference, "expensive": False})
        return {"scopes": scopes}

    def variables(self, arguments: Fields) -> Json:
        group = self._group(arguments)
        start = max(0, arguments.number("start", 0))
        count = max(0, arguments.number("count", 0)) or None
        wanted = arguments.text("filter", "")
        items = []
        if isinstance(group, _Named) and wanted != "indexed":
            items = group.read()[start:][:count]
        elif isinstance(group, _Indexed) and wanted != "named":
            items = group.read(start, len(range(group.length)[start:][: count or MAX_UNPAGED]))
        return {"variables": [self._describe(item, group, arguments) for item in items]}

    def set_variable(self, arguments: Fields) -> Json:
        group, name = self._group(arguments), arguments.text("name")
        item, value = self._member(group, name), arguments.text("value")
        if isinstance(group, _Named) and group.call and item.expression:
            self._debugger.assign(item.expression, value, group.call.scope, group.call.depth)
        else:
            inspect.assign(self._debugger, item, value)
        return {"value": _shown(self._member(group, name).value, arguments)}

    def set_expression(self, arguments: Fields) -> Json:
        target, call = arguments.text("expression"), self._call(arguments)
        if item := self._named(target, arguments):
            target = item.expression or target  # It tells apart the locals of two routines.
        self._debugger.assign(target, arguments.text("value"), call.scope, call.depth)
        return {"value": _shown(self._value(target, arguments), arguments)}

    def evaluate(self, arguments: Fields) -> Json:
        text = arguments.text("expression")
        if item := self._named(text, arguments):
            described = self._describe(item, _Named(lambda: [item]), arguments)
            kept = ("variablesReference", "indexedVariables", "memoryReference")
            return {"result": described["value"]} | {
                k: described[k] for k in kept if k in described
            }
        value = self._value(text, arguments)
        return {"result": _shown(value, arguments), "variablesReference": 0}

    def data_breakpoint_info(self, arguments: Fields) -> Json:
        """The id of a data breakpoint is the expression to watch."""
        name = text = arguments.text("name")
        try:
            if arguments.number("variablesReference", 0):
                text = self._member(self._group(arguments), name).expression or name
            elif item := self._named(name, arguments):
                text = item.expression or name
            find_target(text, self._machine)
        except RetroError as error:
            return {"dataId": None, "description": str(error)}
        return {"dataId": text, "description": name, "accessTypes": ["write", "read"]}

    def _registers(self) -> list[Item]:
        counters = [Item(name, self._debugger.evaluate(name)) for name in _COUNTERS]
        return counters + inspect.registers(self._machine)

    def _call(self, arguments: Fields) -> Call:
        return frame_of(self._debugger, arguments).call

    def _value(self, text: str, arguments: Fields) -> Value:
        call = self._call(arguments)
        return self._debugger.evaluate(text, call.scope, call.depth)

    def _named(self, text: str, arguments: Fields) -> Item | None:
        """The variable, if the text is just the name of one."""
        call = self._call(arguments)
        items = inspect.local_variables(self._machine, call.scope, call.depth)
        items += inspect.global_variables(self._machine)
        name = text.strip().lower().removeprefix(".")
        for spelling in (name, name + ARRAY_SUFFIX):
            for item in items:
                if item.name.lower() == spelling:
                    return item
        return None

    def _describe(self, item: Item, parent: _Group, arguments: Fields) -> Json:
        described: Json = {"name": item.name, "value": str(item.value), "variablesReference": 0}
        if item.expression:
            described["value"] = _shown(item.value, arguments)
            described["evaluateName"] = item.expression + (
                f" / {item.scale}.0" if item.scale != 1 else ""
            )
        else:
            described["presentationHint"] = {"attributes": ["readOnly"]}
        if item.address is not None:
            described["memoryReference"] = f"{item.address:#x}"
        if elements := self._elements(item):
            described["variablesReference"] = self._refer(elements)
            described["indexedVariables"] = elements.length
        elif item.parts:
            parts = _Named(lambda: list(self._member(parent, item.name).parts))
            described["variablesReference"] = self._refer(parts)
        return self._dialect.wanted(described)

    def _elements(self, item: Item) -> _Indexed | None:
        if item.length:
            return _Indexed(partial(inspect.elements, self._machine, item), item.length)
        if item.expression or item.parts or item.address not in self._data:
            return None
        symbol = self._data[item.address]
        return _Indexed(partial(self._bytes, symbol), len(self._extent(symbol)))

    def _bytes(self, data: Symbol, start: int, count: int) -> list[Item]:
        items = []
        for index in range(start, start + count):
            name, address = f"{data.name}[{index}]", data.value + index
            items.append(Item(name, self._machine.memory.get_byte(address), address, name))
        return items

    def _member(self, group: _Group, name: str) -> Item:
        if isinstance(group, _Indexed):
            # An element's name is its expression, which saves reading all the others.
            return Item(name, self._debugger.evaluate(name), expression=name)
        for item in group.read():
            if item.name == name:
                return item
        raise RetroError(f"there is no variable '{name}' here")

    def _refer(self, group: _Group) -> int:
        self._groups.append(group)
        return len(self._groups)

    def _group(self, arguments: Fields) -> _Group:
        reference = arguments.number("variablesReference")
        if not 1 <= reference <= len(self._groups):
            raise RetroError("these variables are from before the program moved")
        return self._groups[reference - 1]


def _shown(value: Value, arguments: Fields) -> str:
    if isinstance(value, int) and arguments.part("format").flag("hex"):
        return f"{value % 2**32:#x}"
    return views.value(value)
