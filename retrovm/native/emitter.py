"""Writes a region's WebAssembly text, keeping the top of the stack and the cycles in its head.

A region never faults, and never ends a frame by its budget. Where either might happen, it leaves
for the interpreter, which starts again from the *mark*: the moment after the last effect.
"""

import struct
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from retrovm.isa import CELL_MAX
from retrovm.native import layout
from retrovm.native.layout import MAX_EXIT_BYTES, MAX_STACK, Reason
from retrovm.native.operations import Cell, push
from retrovm.native.regions import Node

PUSH_LOCAL, PUSH_CONSTANT, PUSH_RETURN = range(3)
_REGISTERS = {"$left": layout.LEFT, "$sp": layout.AT.sp, "$rp": layout.AT.rp}.items()
SAVE_REGISTERS = " ".join(f"i32.const {at} local.get {name} i32.store" for name, at in _REGISTERS)
LOAD_REGISTERS = " ".join(f"i32.const {at} i32.load local.set {name}" for name, at in _REGISTERS)


@dataclass
class State:
    """How the machine differs from what $sp and $left say."""

    cells: list[Cell] = field(default_factory=list)  # on top of the stack
    taken: int = 0  # cells in memory that are popped already
    cycles: int = 0
    # What is known since the last label, so that the same test need not be made twice.
    computed: dict[str, str] = field(default_factory=dict)  # the local that has each code's value
    read: dict[str, str] = field(default_factory=dict)  # likewise, until memory is next written
    passed: set[str] = field(default_factory=set)  # conditions that do not hold

    def copy(self) -> "State":
        """Without what is known."""
        return State(self.cells.copy(), self.taken, self.cycles)

    def branch(self) -> "State":
        """A copy for one way of a branch, whose discoveries must not count for the other way."""
        known = self.computed.copy(), self.read.copy(), self.passed.copy()
        return State(self.cells.copy(), self.taken, self.cycles, *known)


class Exit(NamedTuple):
    """A way out of a region, with all that it knew without writing it down."""

    reason: Reason
    node: Node
    state: State

    def to_bytes(self) -> bytes:
        """For `$take_exit` in frames.wat: five cells, and then two for each thing to push."""
        pushes: list[int] = []
        for cell in self.state.cells:
            pushes += (PUSH_CONSTANT, cell) if isinstance(cell, int) else (PUSH_LOCAL, 0)
        for address in self.node.returns:
            pushes += (PUSH_RETURN, address)
        popped_bytes, push_bytes = 4 * self.state.taken, 4 * len(pushes)
        head = [self.reason, self.node.address, self.state.cycles, popped_bytes, push_bytes]
        return struct.pack(f"<{len(head + pushes)}i", *head, *pushes)


class Emitter:
    """An `operations.Writer` whose stack is in locals, as far as it can be."""

    def __init__(self, memory_size: int) -> None:
        self.memory_size: Cell = memory_size
        self.placement = layout.DESKTOP
        self.lines: list[str] = []
        self.locals: set[str] = set()
        self.exits = bytearray()
        self.state = State()
        self.needs_mark = False  # whether there has been an effect since the mark
        self.need = 0  # the most cycles that can pass from here to the next test of the budget
        self._numbers = count()
        self._mark = Node(0), State()
        self._mark_exits: dict[Reason, int] = {}

    def write(self, text: str) -> None:
        self.lines.append(text)

    def start_at_label(self, shape: State) -> None:
        """Each local is set only once from one label to the next, so what is known stays true."""
        self.state, self._numbers = shape.copy(), count()
        self.needs_mark = True

    def mark(self, node: Node) -> None:
        self._mark, self._mark_exits = (node, self.state.copy()), {}
        self.needs_mark = False

    def leave(self, condition: str, reason: Reason = Reason.GAVE_UP) -> None:
        if not condition:
            return
        node, state = self._mark
        if reason not in self._mark_exits:
            record = Exit(reason, node, state).to_bytes()
            self._mark_exits[reason] = len(self.exits) * MAX_EXIT_BYTES + len(record)
            self.exits += record
        in_locals = (cell for cell in state.cells if isinstance(cell, str))
        stores = " ".join(
            f"i32.const {place} {push(cell)} i32.store"
            for place, cell in zip(count(layout.CELLS, 4), in_locals)
        )
        number = self._mark_exits[reason]
        # wasmtime lays the body of an `if` aside, where a `br_if` would put it in the way.
        self.write(f"{condition} if {stores} i32.const {number} br $leave end")

    def fault(self, condition: str, cause: str | None) -> None:
        self.leave(condition)  # vm.py will name the cause.

    def guard(self, condition: str, address: Cell, length: Cell) -> None:
        if condition not in self.state.passed:
            self.leave(condition)
            self.state.passed.add(condition)

    def compute(self, code: str) -> None:
        self._reuse(code, self.state.computed)

    def read(self, code: str) -> None:
        self._reuse(code, self.state.read)

    def _reuse(self, code: str, known: dict[str, str]) -> None:
        if code not in known:
            known[code] = self._keep(code)
        self.give(known[code])

    def check_budget(self, less: str = "") -> None:
        need = min(self.state.cycles + self.need, CELL_MAX)
        self.leave(f"local.get $left {less} i32.const {need} i32.le_s", Reason.BUDGET)

    def charge(self, cycles: str) -> None:
        self.check_budget(f"{cycles} i32.sub")
        self.effect(f"local.get $left {cycles} i32.sub local.set $left")

    def effect(self, code: str) -> None:
        self.write(code)
        self.needs_mark = True
        self.state.read.clear()

    def around_call(self, code: str) -> str:
        """Locals that live across a call lose their registers everywhere, so these do not."""
        return f"{SAVE_REGISTERS} {code} {LOAD_REGISTERS}"

    def give(self, cell: Cell) -> None:
        self.state.cells.append(cell)

    def pick(self, depth: Cell) -> None:
        assert isinstance(depth, int)
        self.fill(depth + 1)
        self.give(self.state.cells[-1 - depth])

    def pop(self, number: int) -> list[Cell]:
        self.fill(number)
        cells = self.state.cells
        popped = cells[len(cells) - number :]
        del cells[len(cells) - number :]
        return popped

    def fill(self, number: int) -> None:
        """Have at least that many cells out of memory."""
        state = self.state
        if (missing := number - len(state.cells)) > 0:
            lowest = layout.STACK + 4 * (state.taken + missing)
            self.leave(f"local.get $sp i32.const {lowest} i32.lt_u")
            for _ in range(missing):
                state.taken += 1
                address = f"local.get $sp i32.const {4 * state.taken} i32.sub"
                state.cells.insert(0, self._keep(f"{address} i32.load"))

    def result(self, code: str) -> None:
        self.state.cells.append(self._keep(code))

    def _keep(self, code: str) -> str:
        name = f"$t{next(self._numbers)}"
        self.locals.add(name)
        self.write(f"{code} local.set {name}")
        return name

    def shape(self, keep_constants: bool) -> State:
        """A state for a label, which the present one can take on cheaply."""
        state = self.state
        names: list[Cell] = [f"$s{index}" for index in range(len(state.cells))]
        if not keep_constants:
            return State(names)
        cells = [
            c if isinstance(c, int) else name for c, name in zip(state.cells, names, strict=True)
        ]
        return State(cells, state.taken, state.cycles)

    def take_shape(self, shape: State) -> None:
        """The last thing before a jump: it cannot leave afterwards."""
        state = self.state
        self.fill(len(shape.cells))
        spilled = len(state.cells) - len(shape.cells)
        growth = spilled - state.taken + shape.taken
        if growth > 0:
            highest = layout.STACK + 4 * (MAX_STACK - growth)
            self.leave(f"local.get $sp i32.const {highest} i32.gt_u")
        for index, cell in enumerate(state.cells[:spilled], -state.taken):
            self.write(f"local.get $sp i32.const {4 * index} i32.add {push(cell)} i32.store")
        moves = [
            (c, to) for c, to in zip(state.cells[spilled:], shape.cells, strict=True) if c != to
        ]
        self.locals.update(str(to) for _, to in moves)
        self.lines += [push(cell) for cell, _ in moves]
        self.lines += [f"local.set {to}" for _, to in reversed(moves)]
        self.add("$sp", 4 * growth)
        self.add("$left", shape.cycles - state.cycles)

    def add(self, local: str, amount: int) -> None:
        if amount:
            self.write(f"local.get {local} i32.const {amount} i32.add local.set {local}")
