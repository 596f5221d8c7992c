"""Names the cells of the data stack, by following each routine's code from its stack picture.

A wrong name is worse than none, so a cell has one only where every path to that place agrees.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from retrovm import isa
from retrovm.devices.registry import SERVICES
from retrovm.rom import Rom

MAX_DERIVED_NAME = 16
_SIGNS = {"add": "+", "sub": "-", "mul": "*", "div": "/"}
_SHUFFLES = ("drop", "dup", "swap", "over", "nip", "rot")
_NAME = re.compile(r"[.&]?[A-Za-z_][\w.]*")
_OPERAND = re.compile(r"[.&]?\w[\w.]*")  # a name or a number

# From the bottom up. A cell without a name has "", and a small number is kept as its digits.
Names = tuple[str, ...]


class _Picture(NamedTuple):
    takes: Names
    gives: Names
    returns: bool = True
    address: int = -1  # of its routine


class _Cells(NamedTuple):
    """What is known of the top of the stack before one instruction."""

    names: Names
    routine: _Picture | None = None  # With one, these are all the cells that the routine has.


class StackNames:
    def __init__(self, rom: Rom) -> None:
        self._rom = rom
        self._code = list(isa.decode(rom.code))
        self._word_starts = {word.address for word in rom.map.words}
        self._word_starts |= {span.address for span in rom.map.spans}
        self._pictures = {
            (kind, address): _parse(text, address if kind == "routine" else -1)
            for address, kind, text in rom.map.pictures
        }
        self._before: dict[int, _Cells] = {}
        self._follow_code()

    def of_calls(self, calls: Sequence[int]) -> Iterator[Names]:
        """The cells of each call, from the innermost outward, for as long as they are known.

        `calls` is as `Machine.calls`. A cell that was passed to a routine belongs to that one.
        """
        cells = self._before.get(calls[0], _Cells(()))
        names = cells.names
        for call in calls[1:]:
            callee, caller = self._callee(call), self._before.get(call)
            below = _cells_below(callee, cells.routine)
            if not callee or not caller or below is None:
                break
            yield ("",) * below + _shown(names)
            passed = len(callee.takes) + (self._code[call][0].flow == "computed call")
            cells, names = caller, _without(caller.names, passed)
        yield _shown(names)

    def cells_taken(self, address: int) -> int:
        """How many cells the instruction there uses up. What it only copies stays."""
        effect = self._effect(address)
        if not effect or self._code[address][0].mnemonic in ("dup", "over", "pick"):
            return 0
        return len(effect.takes)

    def _follow_code(self) -> None:
        rom = self._rom
        called = {operand for row, operand in self._code if row.flow == "call"}
        starts = dict.fromkeys([*rom.targets, *called], _Cells(()))
        starts.setdefault(rom.entry, _Cells((), _Picture((), (), returns=False)))
        for (kind, address), picture in self._pictures.items():
            if kind == "routine":
                starts[address] = _Cells(picture.takes, picture)

        pending = list(starts.items())
        while pending:
            address, cells = pending.pop()
            if not 0 <= address < len(self._code) or len(cells.names) > isa.STACK_CELLS:
                continue
            known = self._before.get(address)
            cells = self._renamed(address, _agreed(known, cells) if known else cells)
            if cells != known:
                self._before[address] = cells
                after = self._after(address, cells)
                pending += [(following, after) for following in self._successors(address)]

    def _successors(self, address: int) -> list[int]:
        """A routine's start is not among them, since its picture says all that is true there."""
        row, operand = self._code[address]
        callee = self._callee(address)
        found = [operand] if row.flow in ("jump", "branch") else []
        if row.falls_through and (not callee or callee.returns):
            found.append(address + 1)
        return [each for each in found if ("routine", each) not in self._pictures]

    def _callee(self, address: int) -> _Picture | None:
        if not 0 <= address < len(self._code):
            return None
        row, operand = self._code[address]
        return self._pictures.get(
            ("routine", operand) if row.flow == "call" else ("calli", address)
        )

    def _renamed(self, address: int, cells: _Cells) -> _Cells:
        """By the routine's picture at a `ret`, or by a comment if that fits."""
        comment = self._pictures.get(("comment", address))
        if cells.routine and self._code[address][0].flow == "return":
            comment = cells.routine
        elif ("routine", address) in self._pictures:
            return cells  # A comment here may be about the end of the routine above.
        if not comment or (cells.routine and len(comment.gives) > len(cells.names)):
            return cells
        return cells._replace(names=_without(cells.names, len(comment.gives)) + comment.gives)

    def _after(self, address: int, cells: _Cells) -> _Cells:
        row, operand = self._code[address]
        effect = self._effect(address)
        if not effect:
            return _Cells(())
        count = len(effect.takes)
        taken = (("",) * count + cells.names)[len(cells.names) :]
        kept = _without(cells.names, count)
        if row.mnemonic == "pick":
            given = (*taken, taken[0])
        elif row.mnemonic in _SHUFFLES:
            given = tuple(taken[effect.takes.index(name)] for name in effect.gives)
        elif row.mnemonic in ("push", "get"):
            is_small_number = row.mnemonic == "push" and 0 <= operand < 1000
            given = (self._name_in_word(address) or (str(operand) if is_small_number else ""),)
        elif row.mnemonic == "set":
            kept, given = _outdated(kept, self._name_in_word(address)), ()
        elif row.mnemonic in _SIGNS:
            given = (_derived(taken[0], _SIGNS[row.mnemonic], taken[1]),)
        elif row.mnemonic in ("and", "or") and taken == ("flag", "flag"):
            given = ("flag",)
        elif row.mnemonic in ("call", "calli", "sys") or effect.gives == ("flag",):
            given = effect.gives
        else:
            given = ("",) * len(effect.gives)
        return _Cells(kept + given, cells.routine if count <= len(cells.names) else None)

    def _effect(self, address: int) -> _Picture | None:
        row, operand = self._code[address]
        if row.mnemonic == "pick":
            return _Picture(("",) * (operand + 1), ("",) * (operand + 2))
        if row.mnemonic == "sys":
            service = SERVICES.get(self._rom.services[operand])
            return _parse(service.effect) if service else None
        if row.mnemonic == "call":
            return self._callee(address)
        if row.mnemonic == "calli":
            callee = self._callee(address)
            return callee._replace(takes=(*callee.takes, "target")) if callee else None
        return _parse(row.effect)

    def _name_in_word(self, address: int) -> str:
        """As in `x`, `get x` or `set x`. A word of several instructions gives none."""
        source_map = self._rom.map
        words = source_map.words_at(address)
        if not words or words[-1].address != address or address + 1 not in self._word_starts:
            return ""
        _, source, line, column, length = words[-1]
        text = "".join(source_map.lines(source)[line - 1 : line])[column - 1 :][:length]
        name = re.sub(r"^(push|get|set)\s+", "", text, flags=re.IGNORECASE)
        return name if _NAME.fullmatch(name) else ""


def _parse(text: str, address: int = -1) -> _Picture:
    before, _, after = text.removeprefix("(").removesuffix(")").partition("--")
    takes, gives = tuple(before.split()), tuple(after.split())
    if after.lower().split()[-1:] == ["never"]:
        return _Picture(takes, (), False, address)
    return _Picture(takes, gives, True, address)


def _cells_below(called: _Picture | None, running: _Picture | None) -> int | None:
    """How many cells a called routine left under those of the one that it then jumped to."""
    if not called or not running:
        return None
    if called == running:
        return 0
    below = len(called.gives) - len(running.gives)
    return below if called.returns and running.returns and below >= 0 else None


def _agreed(first: _Cells, second: _Cells) -> _Cells:
    pairs = zip(reversed(first.names), reversed(second.names), strict=False)
    names = tuple(a if a == b else "" for a, b in pairs)[::-1]
    is_same_routine = first.routine == second.routine and len(first.names) == len(second.names)
    return _Cells(names, first.routine if is_same_routine else None)


def _derived(left: str, sign: str, right: str) -> str:
    name = f"{left}{sign}{right}"
    are_plain = _OPERAND.fullmatch(left) and _OPERAND.fullmatch(right)
    has_name = not (left + right).isdigit()
    return name if are_plain and has_name and len(name) <= MAX_DERIVED_NAME else ""


def _outdated(names: Names, variable: str) -> Names:
    """Once a variable is set, the cells that were named after its old value lose their names."""
    return tuple("" if variable.lower() in _OPERAND.findall(n.lower()) else n for n in names)


def _without(names: Names, count: int) -> Names:
    return names[: max(0, len(names) - count)]


def _shown(names: Names) -> Names:
    return tuple("" if name.isdigit() else name for name in names)
