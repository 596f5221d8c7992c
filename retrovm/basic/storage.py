"""The variables, scratch strings and tables that a compiled program needs."""

from collections.abc import Iterator
from itertools import count

from retrovm.assembler.items import Buffer, Comment, Constant, DataWords, DebugName, Item
from retrovm.basic.values import (
    ARRAY_BYTES,
    ARRAY_SUFFIX,
    CELL_BYTES,
    MAX_ELEMENTS,
    MAX_NAMES,
    MAX_STRING,
    MAX_STRINGS,
)

MAX_JOINED_BYTES = 1 << 16


class ProgramStorage:
    """Names in the assembly start with _, which keeps them apart from the runtime's."""

    def __init__(self) -> None:
        self.tables: list[DataWords] = []
        self.sorts = self.joins = False
        self._variables: dict[str, tuple[str, bool]] = {}  # by label: its name, and if an array
        self._numbers = count(1)
        self._scratch_used = self._scratch_needed = 0

    def variable(self, name: str, is_array: bool = False) -> str:
        label = f"_{name}.array" if is_array else f"_{name}"
        self._variables[label] = (name, is_array)
        return label

    def fresh_label(self, purpose: str) -> str:
        return f"_{purpose}.{next(self._numbers)}"

    def scratch(self) -> str:
        """Room for a string, until the end of the statement."""
        self._scratch_used += 1
        self._scratch_needed = max(self._scratch_needed, self._scratch_used)
        return f"_scratch.{self._scratch_used}"

    def end_statement(self) -> None:
        self._scratch_used = 0

    def declarations(self) -> Iterator[Item]:
        yield from self.tables
        yield Comment("CLEAR zeroes all from here to _variables.end.")
        yield Buffer("_variables.start", 0)
        for label, (name, is_array) in self._variables.items():
            yield from _declare(label, name, is_array)
        yield Buffer("_variables.end", 0)
        for number in range(self._scratch_needed):
            yield Buffer(f"_scratch.{number + 1}", MAX_STRING)

        arrays = [name for name, is_array in self._variables.values() if is_array]
        has_string_array = any(name.endswith("$") for name in arrays)
        yield Comment("The runtime takes room only for what the program uses.")
        yield Constant("_heap.elements", MAX_ELEMENTS if arrays else 0)
        yield Constant("_pool.slots", MAX_STRINGS if has_string_array else 0)
        yield Constant("_sort.elements", MAX_ELEMENTS if self.sorts else 0)
        yield Constant("_joined.bytes", MAX_JOINED_BYTES if self.joins else 0)
        yield Constant("_names.free", max(0, MAX_NAMES - len(self._variables)))


def _declare(label: str, name: str, is_array: bool) -> Iterator[Item]:
    """A variable's room, and its name and kind for the debugger."""
    holds_text = name.endswith("$")
    if is_array:
        yield Buffer(label, ARRAY_BYTES)
        yield DebugName(name + ARRAY_SUFFIX, "strings" if holds_text else "numbers", label)
    elif holds_text:
        yield Buffer(label, CELL_BYTES)
        yield Buffer(f"{label}.text", MAX_STRING)
        yield DebugName(name, "string", label)
    else:
        yield Buffer(label, CELL_BYTES)
        yield DebugName(name, "fixed", label)
