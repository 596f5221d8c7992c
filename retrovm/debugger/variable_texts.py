"""The program's variables as short texts. A text is made again only when its bytes change."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from retrovm.basic.values import ARRAY_BYTES, CELL_BYTES, MAX_STRING
from retrovm.debugger import inspect, views
from retrovm.debugger.data_layout import DataLayout
from retrovm.machine import Machine
from retrovm.symbols import Symbol

PREVIEW_CHARACTERS = 32
_BYTES_OF_KIND = {
    "variable": CELL_BYTES,
    "fixed": CELL_BYTES,
    "string": CELL_BYTES + MAX_STRING,
    "numbers": ARRAY_BYTES,
    "strings": ARRAY_BYTES,
}


class NamedValue(NamedTuple):
    name: str
    text: str  # such as `12`, `1.5`, `"UDLL"` or `10 x 4 numbers`
    address: int


@dataclass(slots=True)
class _Variable:
    symbol: Symbol
    place: slice  # the memory that its text depends on
    shown: NamedValue
    seen: bytes | None = None


class VariableTexts:
    def __init__(self, machine: Machine) -> None:
        self._machine, self._map = machine, machine.rom.map
        self._layout = DataLayout(machine)
        symbols = inspect.global_symbols(self._map)
        if not self._map.is_basic:
            symbols = [symbol for symbol in symbols if not self._layout.is_librarys(symbol)]
        self._globals = self._variables({symbol.name: symbol for symbol in symbols})
        self._locals = cache(lambda scope: self._variables(inspect.local_symbols(self._map, scope)))

    def globals(self) -> tuple[NamedValue, ...]:
        return self._read(self._globals)

    def locals(self, address: int, moved: dict[int, int]) -> tuple[NamedValue, ...]:
        """Those of the code at that address. `moved` is the call's entry in `moved_variables`."""
        get = self._machine.memory.get
        return tuple(
            NamedValue(each.name, str(get(own)), own) if (own := moved.get(each.address)) else each
            for each in self._read(self._locals(self._map.scope(address)))
        )

    def _variables(self, symbols: dict[str, Symbol]) -> list[_Variable]:
        variables = []
        for name, symbol in symbols.items():
            start = symbol.value
            size = _BYTES_OF_KIND.get(symbol.kind)
            if size is None:
                size = min(len(self._layout.extent(symbol)), PREVIEW_CHARACTERS + 1)
            if 0 <= start <= self._machine.memory.size - size:
                place = slice(start, start + size)
                variables.append(_Variable(symbol, place, NamedValue(name, "", start)))
        return variables

    def _read(self, variables: list[_Variable]) -> tuple[NamedValue, ...]:
        memory = self._machine.memory.view
        for each in variables:
            if (data := memory[each.place].tobytes()) != each.seen:
                each.seen = data
                each.shown = each.shown._replace(text=self._text(each.symbol, data))
        return tuple([each.shown for each in variables])

    def _text(self, symbol: Symbol, data: bytes) -> str:
        if symbol.kind == "data":
            return views.preview(data, PREVIEW_CHARACTERS)
        item = inspect.variable(self._machine, symbol)
        return views.value(item.value) if item.expression else str(item.value)
