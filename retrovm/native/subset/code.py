"""The body of one WebAssembly function while it is written: locals, blocks and loops.

A Python variable is not a local. It is only a name for the value that was last assigned to it.
Where two paths meet with different values, both put theirs in a new local.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple, NoReturn

from retrovm.native.subset.data import Data
from retrovm.native.subset.values import (
    BOOL,
    NONE,
    TRUE,
    Number,
    Static,
    Unsupported,
    Value,
    as_bool,
    as_type,
    map_numbers,
    numbers_in,
    shape_of,
    stored_type,
    type_of,
)

GIVE_UP = "$give_up"  # The label of a block around the whole body of each function.


class DeadEnd(Exception):
    """The path that is being translated goes no further, as after `return` or `raise`."""


class Arrival(NamedTuple):
    """One path to the end of a block."""

    value: Value
    variables: dict[str, Value]
    moves: list[str]  # Its part of the body, to be filled in when all the paths are known.


@dataclass
class Block:
    label: str
    arrivals: list[Arrival] = field(default_factory=list)
    value: Value = NONE  # What the paths brought, once the block has ended.


class Code:
    def __init__(self, data: Data) -> None:
        self.data = data
        self.variables: dict[str, Value] = {}
        self.local_types: list[str] = []
        self.can_give_up = False
        self._parts: list[list[str]] = [[]]
        self._labels = count()

    def text(self) -> str:
        return "\n".join(line for part in self._parts for line in part)

    def emit(self, line: str) -> None:
        self._parts[-1].append(line)

    def new_local(self, type: str) -> Number:
        self.local_types.append(type)
        return Number(type, f"(local.get {len(self.local_types) - 1})")

    def new_locals(self, like: Value) -> Value:
        """A value of the same shape, made of new locals."""
        return map_numbers(like, lambda number: self.new_local(stored_type(number)))

    def compute(self, type: str, code: str) -> Number:
        """Run the code at this point, and keep its result."""
        local = self.new_local(type)
        self.emit(_move(Number(type, code), local))
        return local

    def keep(self, value: Value) -> Value:
        """The same value in a form that is cheap to use many times."""

        def keep_number(number: Value) -> Value:
            if isinstance(number, Number) and not number.code.startswith("(local.get"):
                return self.compute(number.type, number.code)
            return number

        return map_numbers(value, keep_number)

    def pop_into(self, locals_: Value) -> None:
        """Take the results of a call off the stack."""
        for local in reversed(numbers_in(locals_)):
            self.emit(f"(local.set {_index(local)})")

    # Ways to leave the function early.

    def give_up(self) -> NoReturn:
        self.can_give_up = True
        self.emit(f"(br {GIVE_UP})")
        raise DeadEnd

    def give_up_if(self, condition: str, first: str = "") -> None:
        """`first` is code to run on the way out."""
        self.can_give_up = True
        if first:
            self.emit(f"(if {condition} (then {first} (br {GIVE_UP})))")
        else:
            self.emit(f"(br_if {GIVE_UP} {condition})")

    def trap(self) -> NoReturn:
        """CPython would raise an exception other than Fault here."""
        self.emit("(unreachable)")
        raise DeadEnd

    def trap_if(self, condition: str) -> None:
        self.emit(f"(if {condition} (then (unreachable)))")

    # Blocks and loops.

    @contextmanager
    def block(self) -> Iterator[Block]:
        """Code from which `leave` can jump to the end."""
        block = Block(f"$block{next(self._labels)}")
        self.emit(f"block {block.label}")
        with suppress(DeadEnd):
            yield block
            self._arrive(block, NONE)
        self.emit("end")
        if not block.arrivals:
            self.trap()
        self._meet(block)

    def leave(self, block: Block, value: Value = NONE) -> NoReturn:
        self._arrive(block, value)
        self.emit(f"(br {block.label})")
        raise DeadEnd

    def leave_if(self, condition: Value, block: Block, value: Value = NONE) -> None:
        if condition == TRUE:
            self.leave(block, value)
        if not isinstance(condition, Static):
            # The moves are harmless if the jump is not taken, as only the block's end reads them.
            self._arrive(block, value)
            self.emit(f"(br_if {block.label} {as_bool(condition)})")

    @contextmanager
    def loop(self, assigned: Iterable[str]) -> Iterator[None]:
        """Code that repeats until it leaves a block. It may assign the variables named."""
        carried: dict[str, Value] = {}
        for name in assigned:
            if name in self.variables:
                value = self.data.lower(self.variables[name])
                carried[name] = self.variables[name] = self.new_locals(value)
                self._parts[-1] += _moves(value, carried[name])
        label = f"$loop{next(self._labels)}"
        self.emit(f"loop {label}")
        with suppress(DeadEnd):
            yield
            self._carry(carried)
            self.emit(f"(br {label})")
        self.emit("end")
        self.trap()

    def _carry(self, carried: dict[str, Value]) -> None:
        """Hand variables to the next pass. All are read before any is set, as they may swap."""
        targets: list[Value] = []
        for name, locals_ in carried.items():
            value = self.data.lower(self.variables.get(name, NONE))
            if shape_of(value) != shape_of(locals_):
                raise Unsupported(f"'{name}' must keep one type throughout this loop")
            for number in numbers_in(value):
                self.emit(as_type(number, stored_type(number)))
            targets.append(locals_)
        for locals_ in reversed(targets):
            self.pop_into(locals_)

    def _arrive(self, block: Block, value: Value) -> None:
        arrival = Arrival(value, dict(self.variables), [])
        block.arrivals.append(arrival)
        self._parts += [arrival.moves, []]

    def _meet(self, block: Block) -> None:
        """Find the block's value, and the variables that are usable whichever path was taken."""
        arrivals = block.arrivals
        block.value = self._merge(arrivals, [arrival.value for arrival in arrivals])
        self.variables = arrivals[0].variables
        if len(arrivals) == 1:
            return
        self.variables = {}
        for name in arrivals[0].variables:
            # A variable that is unset on a path, or differs in type, is refused only if it is used.
            try:
                values = [arrival.variables[name] for arrival in arrivals]
                self.variables[name] = self._merge(arrivals, values)
            except (KeyError, Unsupported):
                continue

    def _merge(self, arrivals: list[Arrival], values: list[Value]) -> Value:
        for value in values:
            if value is not values[0]:
                break
        else:
            return values[0]
        values = [self.data.lower(value) for value in values]
        if len({shape_of(value) for value in values}) > 1:
            raise Unsupported("the result must have the same type on every path")
        if all(type_of(value) == BOOL for value in values):
            merged: Value = self.new_local(BOOL)
        else:
            merged = self.new_locals(values[0])
        for arrival, value in zip(arrivals, values, strict=True):
            arrival.moves.extend(_moves(value, merged))
        return merged


def _moves(value: Value, locals_: Value) -> list[str]:
    pairs = zip(numbers_in(value), numbers_in(locals_), strict=True)
    return [_move(number, local) for number, local in pairs]


def _move(number: Value, local: Value) -> str:
    assert isinstance(local, Number)
    return f"(local.set {_index(local)} {as_type(number, local.type)})"


def _index(local: Value) -> str:
    assert isinstance(local, Number)
    return local.code.removeprefix("(local.get ").removesuffix(")")
