"""Translates a region to one WebAssembly function."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from retrovm import isa
from retrovm.native import operations
from retrovm.native.emitter import Emitter, State
from retrovm.native.inlining import MAX_CYCLES
from retrovm.native.layout import DONE, MAX_CELLS, MAX_RETURNS, Exit, Layout
from retrovm.native.operations import LOADS, PURE, SHUFFLES, STORES, Cell, outside, push
from retrovm.native.regions import Node, Region
from retrovm.vm import BINARY, Decoded, Port

MAX_SOUGHT = 32  # the search in blocks.wat is quadratic at worst
_WORKING_CELLS = 12  # the most that an instruction takes or gives

_MODULE = """(module
(import "" "memory" (memory 1))
(import "" "serve" (func $serve))
{helpers}
(func (export "run") (param $label i32) (result i32)
(local $left i32) (local $sp i32) (local $rp i32) (local $pc i32) (local $z i32) (local $wide i64)
{locals}
i32.const {layout.left} i32.load local.set $left
i32.const {layout.sp} i32.load local.set $sp
i32.const {layout.rp} i32.load local.set $rp
block $done
block $leave (result i32)
loop $dispatch
block $goto
{body}
end
local.get $pc i32.const 2 i32.shl i32.load offset={layout.entries}
i32.const {first_label} i32.sub local.tee $label i32.const 65536 i32.lt_u br_if $dispatch
br $done
end
unreachable
end
local.set $z i32.const {layout.exit} local.get $z i32.store
i32.const -1 local.set $pc
end
i32.const {layout.left} local.get $left i32.store
i32.const {layout.sp} local.get $sp i32.store
i32.const {layout.rp} local.get $rp i32.store
local.get $pc))"""


class Translation(NamedTuple):
    """Its function takes a label, and gives the address to go on from, or -1 after an exit."""

    slot: int
    text: str
    labels: dict[int, int]  # by the address of each entry
    exits: list[Exit]
    covered: frozenset[int]  # the addresses in it, other than by inlining
    touched: frozenset[int]  # all of them


def translate(region: Region, ports: Sequence[Port], layout: Layout, slot: int) -> Translation:
    translator = _Translator(region, ports, layout, slot)
    out = translator.whole()
    body = "\n".join(out.lines)
    text = _MODULE.format(
        helpers=_helpers_for(body),
        locals=" ".join(f"(local {name} i32)" for name in sorted(out.locals)),
        body=body,
        layout=layout,
        first_label=slot << 16,
    )
    labels = {node.address: translator.labels[region.index[node]] for node in region.entries}
    covered = frozenset(address for address, returns in region.nodes if not returns)
    touched = frozenset(address for address, _ in region.nodes)
    return Translation(slot, text, labels, out.exits, covered, touched)


def _helpers_for(code: str) -> str:
    """Those that it calls. Each is written before its callers."""
    needed = ""
    for name, helper in reversed((_helpers("blocks") | _helpers("maths")).items()):
        if re.search(rf"call \{name}\b", code) or f"call {name} " in needed:
            needed += helper
    return needed


@cache
def _helpers(file: str) -> dict[str, str]:
    text = Path(__file__).with_name(f"{file}.wat").read_text(encoding="utf-8")
    return {match[1]: match[0] for match in re.finditer(r"^\(func (\S+).*\n(?: .*\n)*", text, re.M)}


class _Translator:
    def __init__(self, region: Region, ports: Sequence[Port], layout: Layout, slot: int) -> None:
        self._region, self._ports, self._layout = region, ports, layout
        self._out = Emitter(layout, slot)
        self.labels = {index: label for label, index in enumerate(sorted(region.dispatched))}
        self._shapes = {index: State() for index in region.dispatched}
        self._labelled = region.dispatched | {
            index for index, sources in enumerate(region.sources) if sources != [index - 1]
        }
        places = {"$left": layout.left, "$sp": layout.sp, "$rp": layout.rp}.items()
        self._save = " ".join(f"i32.const {at} local.get {name} i32.store" for name, at in places)
        self._load = " ".join(f"i32.const {at} i32.load local.set {name}" for name, at in places)
        self._index = 0
        self._is_live = False  # whether the code that comes next can be reached
        self._needs_mark = False

    def whole(self) -> Emitter:
        region, out = self._region, self._out
        # A jump forward leaves a block, which must have been opened inside the same loop.
        scopes: dict[int, list[int]] = {-1: []}
        open_loops = [-1]
        for index in range(len(region.nodes)):
            while region.loops.get(open_loops[-1], index) < index:
                open_loops.pop()
            if index in self._labelled:
                scopes[open_loops[-1]].append(index)
            if index in region.loops:
                open_loops.append(index)
                scopes[index] = []
        loop_ends = list(region.loops.values())

        out.lines += (f"block $b{index}" for index in reversed(scopes[-1]))
        out.write(f"local.get $label br_table {' '.join(f'$b{i}' for i in self.labels) or '$goto'}")
        for index, node in enumerate(region.nodes):
            self._index = index
            if index in self._labelled:
                out.write("end")
                self._is_live = self._needs_mark = index in self._shapes
                out.state = self._shapes.get(index, State()).copy()
            if index in region.loops:
                out.write(f"loop $l{index}")
                out.lines += (f"block $b{inner}" for inner in reversed(scopes[index]))
            if self._is_live:
                self._node(node)
            out.lines += ["end"] * loop_ends.count(index)
        return out

    def _node(self, node: Node) -> None:
        region, out = self._region, self._out
        row = region.inliner.program[node.address]
        if self._needs_mark:
            out.mark(node)
            self._needs_mark = False
        if self._index in region.checked:
            self._check_budget()
        depth = max(len(out.state.cells), row.operand if row.mnemonic == "pick" else 0)
        if depth + _WORKING_CELLS > MAX_CELLS or out.state.cycles > MAX_CYCLES:
            self._give_up()
            return
        arguments = out.pop(self._ports[row.operand].takes if row.mnemonic == "sys" else row.takes)
        successors = region.successors[node]
        self._operation(row, arguments)
        out.state.cycles += row.cycles
        if row.mnemonic in ("jz", "jnz"):
            self._branch(row, arguments[0], *successors)
        elif row.mnemonic == "wait":
            out.mark(Node(node.address + 1))
            out.leave(reason="wait")
            self._is_live = False
        elif not successors:
            self._computed_jump(node, row, arguments)
        elif row.mnemonic == "call" and not successors[0].returns:
            self._go(successors[0], self._note_return(node))
        else:
            self._go(successors[0])

    def _check_budget(self, extra: str = "") -> None:
        need = self._out.state.cycles + self._region.needs[self._index]
        self._out.leave(
            f"local.get $left {extra} i32.const {min(need, isa.CELL_MAX)} i32.le_s", "budget"
        )

    def _give_up(self, rare_call: int | None = None) -> None:
        self._out.leave(rare_call=rare_call)
        self._is_live = False

    # Values

    def _operation(self, row: Decoded, arguments: list[Cell]) -> None:
        out, size, (mnemonic, operand, _, _) = self._out, self._layout.memory_size, row
        pushes = [push(argument) for argument in arguments]
        if mnemonic == "push":
            out.state.cells.append(operand)
        elif mnemonic in SHUFFLES:
            out.state.cells += (arguments[place] for place in SHUFFLES[mnemonic])
        elif mnemonic == "pick":
            out.fill(operand + 1)
            out.state.cells.append(out.state.cells[-1 - operand])
        elif mnemonic in PURE:
            self._pure(mnemonic, arguments)
        elif mnemonic in ("addv", "subv", "mulv", "divv"):
            out.leave(operations.bad_divisor(mnemonic, arguments[1]) if mnemonic == "divv" else "")
            overflow, result = operations.checked(mnemonic, arguments[0], arguments[1], operand)
            out.leave(overflow)
            out.result(result)
        elif mnemonic == "get":
            out.result(f"i32.const 0 i32.load offset={operand}")
        elif mnemonic == "set":
            self._effect(f"i32.const 0 {pushes[0]} i32.store offset={operand}")
        elif mnemonic in LOADS:
            out.leave(outside(arguments[0], LOADS[mnemonic][1], size))
            out.result(f"{pushes[0]} {LOADS[mnemonic][0]}")
        elif mnemonic in STORES:
            out.leave(outside(arguments[1], STORES[mnemonic][1], size))
            self._effect(f"{pushes[1]} {pushes[0]} {STORES[mnemonic][0]}")
        elif mnemonic in ("copy", "fill", "compare", "find"):
            self._block(mnemonic, arguments)
        elif mnemonic == "rnd":
            out.result(operations.RANDOM.format(pushes[0], push(self._layout.random)))
            self._effect("")
        elif mnemonic == "sys":
            self._service(operand, arguments)

    def _effect(self, code: str) -> None:
        self._out.write(code)
        self._needs_mark = True

    def _pure(self, mnemonic: str, arguments: list[Cell]) -> None:
        a, b = arguments[0], arguments[-1]
        if mnemonic in ("div", "mod"):
            self._out.leave(operations.bad_divisor(mnemonic, b))
        elif isinstance(a, int) and isinstance(b, int) and mnemonic in BINARY:
            self._out.state.cells.append(isa.wrap(BINARY[mnemonic](a, b)))
            return
        self._out.result(PURE[mnemonic].format(*map(push, arguments)))

    def _block(self, mnemonic: str, arguments: list[Cell]) -> None:
        out, (first, length, third, *rest) = self._out, arguments
        blocks = [(first, length)] + [(third, *(rest or [length]))] * (mnemonic != "fill")
        for address, count in blocks:
            out.leave(outside(address, count, self._layout.memory_size))
        if mnemonic == "find":
            out.leave(f"{push(rest[0])} i32.const {MAX_SOUGHT} i32.gt_u")
        total = f"{push(length)} {push(rest[0])} i32.add" if rest else push(length)
        extra = f"{total} i32.const {isa.BYTES_PER_CYCLE} i32.div_u i32.sub"
        self._check_budget(extra)
        self._effect(f"local.get $left {extra} local.set $left")
        call = self._call(f"{' '.join(map(push, arguments))} call ${mnemonic}")
        if rest:
            out.result(call)
            return
        # One byte is the commonest length by far.
        source = f"{push(first)} i32.load8_u" if mnemonic == "copy" else push(third)
        one_byte = f"{push(blocks[-1][0])} {source} i32.store8"
        out.write(f"{push(length)} i32.const 1 i32.eq if {one_byte} else {call} end")

    def _call(self, code: str) -> str:
        """Locals that live across a call lose their registers everywhere, so these do not."""
        return f"{self._save} {code} {self._load}"

    def _service(self, port: int, arguments: list[Cell]) -> None:
        """Unless the host says that it is done, it has done nothing, as before a fault."""
        out, layout = self._out, self._layout
        name, gives = f"${self._ports[port].name}", self._ports[port].gives
        if is_built_in := name in _helpers("maths"):
            out.write(self._call(f"{' '.join(map(push, arguments))} call {name} local.set $wide"))
            out.write(f"i32.const {layout.cells} local.get $wide i64.store32")
            out.write("local.get $wide local.get $wide i64.extend32_s i64.ne if")
        out.write(
            f"{out.store_cells(arguments)} i32.const {layout.port} i32.const {port} i32.store"
        )
        out.leave(
            f"{self._call('call $serve')} i32.const {layout.port} i32.load i32.const {DONE} i32.ne"
        )
        out.write("end" * is_built_in)
        for index in range(gives):
            out.result(f"i32.const {layout.cells + 4 * index} i32.load")
        self._effect("")

    # Control

    def _branch(self, row: Decoded, flag: Cell, taken: Node, not_taken: Node) -> None:
        region, out = self._region, self._out
        aside, ahead, on_zero = taken, not_taken, row.mnemonic == "jz"
        if region.index.get(taken) == self._index + 1 or region.is_interpreted(not_taken):
            aside, ahead, on_zero = not_taken, taken, not on_zero
        condition = f"{push(flag)}{' i32.eqz' * on_zero}"
        if region.is_interpreted(aside):
            out.leave(condition, rare_call=self._rare_call(aside))
        else:
            state, out.state = out.state, out.state.copy()
            out.write(f"{condition} if")
            self._jump(aside)
            out.write("end")
            out.state, self._is_live = state, True
        self._go(ahead)

    def _rare_call(self, node: Node) -> int | None:
        is_rare = node.returns and self._region.inliner.is_rare_call(node.address)
        return node.address if is_rare else None

    def _go(self, node: Node, last_step: str = "") -> None:
        if self._needs_mark and not last_step:
            self._out.mark(node)
            self._needs_mark = False
        if self._region.is_interpreted(node):
            self._give_up(self._rare_call(node))
        elif self._region.index.get(node) != self._index + 1 or self._index + 1 in self._labelled:
            self._jump(node, last_step)

    def _jump(self, node: Node, last_step: str = "") -> None:
        region, out = self._region, self._out
        index = region.index.get(node)
        if index is None:
            shape, jump = State(), f"i32.const {node.address} local.set $pc br $goto"
        else:
            shape = self._shapes.setdefault(index, out.shape(len(region.sources[index]) == 1))
            jump = f"br $b{index}" if index > self._index else f"br $l{index}"
            if region.loops.get(index, -1) < self._index >= index:
                jump = f"i32.const {self.labels[index]} local.set $label br $dispatch"
        out.take_shape(shape)
        out.write(f"{last_step} {jump}")
        self._is_live = False

    def _note_return(self, node: Node) -> str:
        self._out.leave(
            f"local.get $rp i32.const {self._layout.returns + 4 * MAX_RETURNS} i32.ge_u"
        )
        store = f"local.get $rp i32.const {node.address + 1} i32.store"
        return f"{store} local.get $rp i32.const 4 i32.add local.set $rp"

    def _computed_jump(self, node: Node, row: Decoded, arguments: list[Cell]) -> None:
        out, layout = self._out, self._layout
        if row.mnemonic == "ret":
            out.leave(f"local.get $rp i32.const {layout.returns} i32.eq")
            last_step = "local.get $rp i32.const 4 i32.sub local.tee $rp i32.load local.set $pc"
        else:
            out.leave(f"{push(arguments[0])} local.tee $pc i32.const {layout.code_length} i32.ge_u")
            out.leave(f"local.get $pc i32.load8_u offset={layout.targets} i32.eqz")
            last_step = self._note_return(node) if row.mnemonic == "calli" else ""
        out.take_shape(State())
        out.write(f"{last_step} br $goto")
        self._is_live = False
