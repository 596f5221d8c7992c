"""The variables, scratch strings and tables that a compiled program needs."""

from collections.abc import Iterator
from itertools import count

from retrovm.basic.values import ARRAY_BYTES, MAX_ELEMENTS, MAX_NAMES, MAX_STRING, MAX_STRINGS

MAX_JOINED = 1 << 16

# For each kind of variable: the ending of its name in assembly and in the debugger, and its size.
_KINDS = {
    "fixed": ("", "", 4),
    "string": ("", "", 4),
    "numbers": (".array", "()", ARRAY_BYTES),
    "strings": (".array", "()", ARRAY_BYTES),
}


class Storage:
    """Names in the assembly start with _, which keeps them apart from the runtime's."""

    def __init__(self) -> None:
        self.tables: list[str] = []
        self.sorts = self.joins = False
        self._variables: dict[str, tuple[str, str]] = {}
        self._numbers = count(1)
        self._scratch_used = self._scratch_needed = 0

    def variable(self, name: str, is_array: bool = False) -> str:
        kind = [["fixed", "string"], ["numbers", "strings"]][is_array][name.endswith("$")]
        label = f"_{name}{_KINDS[kind][0]}"
        self._variables[label] = (name, kind)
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

    def declarations(self) -> Iterator[str]:
        yield from self.tables
        yield "\n; CLEAR zeroes all from here to _variables.end."
        yield ".buffer _variables.start, 0"
        for label, (name, kind) in self._variables.items():
            _, shown, size = _KINDS[kind]
            yield f".buffer {label}, {size}"
            if kind == "string":
                yield f".buffer {label}.text, {MAX_STRING}"
            yield f'.symbol "{name}{shown}", {kind}, {label}'
        yield ".buffer _variables.end, 0"
        for number in range(self._scratch_needed):
            yield f".buffer _scratch.{number + 1}, {MAX_STRING}"

        kinds = {kind for _, kind in self._variables.values()}
        yield "\n; The runtime takes room only for what the program uses."
        yield f".const _heap.elements = {MAX_ELEMENTS * bool(kinds & {'numbers', 'strings'})}"
        yield f".const _pool.slots = {MAX_STRINGS * ('strings' in kinds)}"
        yield f".const _sort.elements = {MAX_ELEMENTS * self.sorts}"
        yield f".const _joined.bytes = {MAX_JOINED * self.joins}"
        yield f".const _names.free = {max(0, MAX_NAMES - len(self._variables))}"
