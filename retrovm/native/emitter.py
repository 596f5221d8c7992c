"""Writes WebAssembly text, while keeping the top of the stack and the cycle count in its head.

Native code never faults, and never ends a frame by its budget. Where either might happen, it
leaves for the interpreter, which starts again from the *mark*: the moment after the last effect.
"""

from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from retrovm.native.layout import MAX_STACK, Exit, Layout
from retrovm.native.operations import Cell, push
from retrovm.native.regions import Node


@dataclass
class State:
    """How the machine differs from what $sp and $left say."""

    cells: list[Cell] = field(default_factory=list)  # on top of the stack
    taken: int = 0  # cells in memory that are popped already
    cycles: int = 0

    def copy(self) -> "State":
        return State(self.cells.copy(), self.taken, self.cycles)


class Emitter:
    def __init__(self, layout: Layout, slot: int) -> None:
        self.lines: list[str] = []
        self.locals: set[str] = set()
        self.exits: list[Exit] = []
        self.state = State()
        self._layout, self._slot = layout, slot
        self._mark = Node(0), State()
        self._mark_exits: dict[tuple[str, int | None], int] = {}

    def write(self, text: str) -> None:
        self.lines.append(text)

    def mark(self, node: Node) -> None:
        self._mark, self._mark_exits = (node, self.state.copy()), {}

    def leave(
        self,
        condition: str = "i32.const 1",
        reason: Literal["budget", "wait", "other"] = "other",
        rare_call: int | None = None,
    ) -> None:
        """An empty condition never holds."""
        if not condition:
            return
        node, state = self._mark
        if (reason, rare_call) not in self._mark_exits:
            self._mark_exits[reason, rare_call] = self._slot << 16 | len(self.exits)
            cells = tuple(cell if isinstance(cell, int) else None for cell in state.cells)
            self.exits.append(Exit(reason, *node, cells, state.taken, state.cycles, rare_call))
        number = f"i32.const {self._mark_exits[reason, rare_call]}"
        stores = self.store_cells([cell for cell in state.cells if isinstance(cell, str)])
        # wasmtime lays the body of an `if` aside, where a `br_if` would put it in the way.
        self.write(f"{condition} if {stores} {number} br $leave end")

    def store_cells(self, cells: list[Cell]) -> str:
        places = count(self._layout.cells, 4)
        return " ".join(f"i32.const {next(places)} {push(cell)} i32.store" for cell in cells)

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
            lowest = self._layout.stack + 4 * (state.taken + missing)
            self.leave(f"local.get $sp i32.const {lowest} i32.lt_u")
            for _ in range(missing):
                state.taken += 1
                address = f"local.get $sp i32.const {4 * state.taken} i32.sub"
                state.cells.insert(0, self._keep(f"{address} i32.load"))

    def result(self, code: str) -> None:
        self.state.cells.append(self._keep(code))

    def _keep(self, code: str) -> str:
        used = {*self.state.cells, *self._mark[1].cells}
        name = next(name for number in count() if (name := f"$t{number}") not in used)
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
            highest = self._layout.stack + 4 * (MAX_STACK - growth)
            self.leave(f"local.get $sp i32.const {highest} i32.gt_u")
        for index, cell in enumerate(state.cells[:spilled], -state.taken):
            self.write(f"local.get $sp i32.const {4 * index} i32.add {push(cell)} i32.store")
        moves = [
            (c, to) for c, to in zip(state.cells[spilled:], shape.cells, strict=True) if c != to
        ]
        self.locals.update(str(to) for _, to in moves)
        self.lines += [push(cell) for cell, _ in moves] + [
            f"local.set {to}" for _, to in moves[::-1]
        ]
        self.add("$sp", 4 * growth)
        self.add("$left", shape.cycles - state.cycles)

    def add(self, local: str, amount: int) -> None:
        if amount:
            self.write(f"local.get {local} i32.const {amount} i32.add local.set {local}")
