"""Translates a region to one WebAssembly function."""

from collections.abc import Collection

from retrovm.native import layout, operations
from retrovm.native.emitter import LOAD_REGISTERS, SAVE_REGISTERS, Emitter, State
from retrovm.native.inlining import MAX_CYCLES
from retrovm.native.layout import MAX_CELLS, MAX_EXIT_BYTES, MAX_RETURNS, Reason
from retrovm.native.operations import Cell, push
from retrovm.native.regions import Node, Region
from retrovm.vm import Cpu, Decoded

_WORKING_CELLS = 12  # the most that an instruction takes or gives
_MAX_LIKELY_RETURNS = 4
_ALWAYS = "i32.const 1"

# Its function takes an element of `layout.ENTRIES`, and gives the address to go on from. After an
# exit it gives -1, and has copied that exit's record to `layout.EXIT`.
_MODULE = """(module
(import "" "memory" (memory 1))
{imports}
{helpers}
(data $exits "{exits}")
(func (export "run") (param $label i32) (result i32)
(local $left i32) (local $sp i32) (local $rp i32) (local $pc i32) (local $first_label i32)
{locals}
{load_registers}
local.get $label i32.const 0xFFFF0000 i32.and local.set $first_label
local.get $label i32.const 0xFFFF i32.and local.set $label
block $done
block $leave (result i32)
loop $dispatch
block $goto
{body}
end
local.get $pc i32.const 2 i32.shl i32.load offset={layout.ENTRIES}
local.get $first_label i32.sub local.tee $label i32.const 65536 i32.lt_u br_if $dispatch
br $done
end
unreachable
end
local.set $z
{save_registers}
i32.const {layout.EXIT}
local.get $z i32.const {exit_bytes} i32.div_u
local.get $z i32.const {exit_bytes} i32.rem_u
memory.init $exits
i32.const -1 return
end
{save_registers}
local.get $pc))"""


def translate(
    region: Region, cpu: Cpu, translated_ports: Collection[int]
) -> tuple[str, dict[int, int]]:
    """A module's text, and the label of each entry by its address."""
    translator = _Translator(region, cpu, translated_ports)
    out = translator.whole()
    body = "\n".join(out.lines)
    helpers = operations.block_functions().items()
    text = _MODULE.format(
        imports="\n".join(_import(name, takes) for name, takes in translator.services.items()),
        helpers="".join(helper for name, helper in helpers if f"call {name} " in body),
        exits="\\" + out.exits.hex("\\") if out.exits else "",
        locals=" ".join([operations.LOCALS, *(f"(local {n} i32)" for n in sorted(out.locals))]),
        load_registers=LOAD_REGISTERS,
        save_registers=SAVE_REGISTERS,
        body=body,
        layout=layout,
        exit_bytes=MAX_EXIT_BYTES,
    )
    return text, {node.address: translator.labels[region.index[node]] for node in region.entries}


def _import(service: str, takes: int) -> str:
    name = f"{service}.service"
    return f'(import "" "{name}" (func ${name} (param {"i32 " * takes}) (result i32)))'


class _Translator:
    def __init__(self, region: Region, cpu: Cpu, translated_ports: Collection[int]) -> None:
        self._region, self._cpu, self._translated_ports = region, cpu, translated_ports
        self._out = Emitter(cpu.memory.size)
        self.labels = {index: label for label, index in enumerate(sorted(region.dispatched))}
        self.services: dict[str, int] = {}  # those that it calls, and how many cells each takes
        self._shapes = {index: State() for index in region.dispatched}
        self._labelled = region.dispatched | {
            index for index, sources in enumerate(region.sources) if sources != [index - 1]
        }
        after_calls = [
            region.index[node]
            for node in region.entries
            if cpu.program[node.address - 1].flow == "call"
            and region.inliner.profile.is_hot_call(node.address - 1)
        ]
        # Where there are only a few, testing for each is quicker than the table of entries.
        self._likely_returns = after_calls if len(after_calls) <= _MAX_LIKELY_RETURNS else []
        self._index = 0
        self._is_live = False  # whether the code that comes next can be reached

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
                self._is_live = index in self._shapes
                out.start_at_label(self._shapes.get(index, State()))
            if index in region.loops:
                out.write(f"loop $l{index}")
                out.lines += (f"block $b{inner}" for inner in reversed(scopes[index]))
            if self._is_live:
                self._node(node)
            out.lines += ["end"] * loop_ends.count(index)
        return out

    def _node(self, node: Node) -> None:
        region, out = self._region, self._out
        row = self._cpu.program[node.address]
        if out.needs_mark:
            out.mark(node)
        out.need = region.needs[self._index]
        if self._index in region.checked:
            out.check_budget()
        if self._is_for_the_interpreter(row):
            self._give_up()
            return

        arguments = out.pop(row.takes)
        if row.mnemonic == "sys":
            self._service(row.operand)
        elif row.flow == "next":
            operations.write(out, row.mnemonic, row.operand, arguments)
        out.state.cycles += row.cycles

        successors = region.successors[node]
        if row.flow == "branch":
            self._branch(row, arguments[0], *successors)
        elif row.flow == "wait":
            out.mark(Node(node.address + 1))
            out.leave(_ALWAYS, Reason.FRAME_OVER)
            self._is_live = False
        elif not successors:
            self._computed_jump(node, row, arguments)
        elif row.flow == "call" and not successors[0].returns:
            self._go(successors[0], self._note_return(node))
        else:
            if row.flow == "computed call":
                out.leave(f"{push(arguments[0])} i32.const {successors[0].address} i32.ne")
            self._go(successors[0])

    def _is_for_the_interpreter(self, row: Decoded) -> bool:
        state = self._out.state
        depth = max(len(state.cells), row.operand if row.mnemonic == "pick" else 0)
        needs_host = row.mnemonic == "sys" and row.operand not in self._translated_ports
        return needs_host or depth + _WORKING_CELLS > MAX_CELLS or state.cycles > MAX_CYCLES

    def _give_up(self) -> None:
        self._out.leave(_ALWAYS)
        self._is_live = False

    def _service(self, number: int) -> None:
        port = self._cpu.ports[number]
        self.services[port.name] = port.takes
        operations.call_service(self._out, port.name, self._out.pop(port.takes), port.gives)

    def _branch(self, row: Decoded, flag: Cell, taken: Node, not_taken: Node) -> None:
        region, out = self._region, self._out
        aside, ahead = taken, not_taken
        condition = operations.BRANCHES[row.mnemonic].format(push(flag))
        if region.index.get(taken) == self._index + 1 or region.is_interpreted(not_taken):
            aside, ahead, condition = not_taken, taken, f"{condition} i32.eqz"
        if region.is_interpreted(aside):
            out.leave(condition)
        else:
            state, out.state = out.state, out.state.branch()
            out.write(f"{condition} if")
            self._jump(aside)
            out.write("end")
            out.state, self._is_live = state, True
        self._go(ahead)

    def _go(self, node: Node, last_step: str = "") -> None:
        if self._out.needs_mark and not last_step:
            self._out.mark(node)
        if self._region.is_interpreted(node):
            self._give_up()
        elif self._region.index.get(node) != self._index + 1 or self._index + 1 in self._labelled:
            self._jump(node, last_step)

    def _jump(self, node: Node, last_step: str = "") -> None:
        region, out = self._region, self._out
        index = region.index.get(node)
        if index is None:
            shape, jump = State(), f"i32.const {node.address} local.set $pc br $goto"
        else:
            shape = self._shapes.setdefault(index, out.shape(len(region.sources[index]) == 1))
            jump = self._way_to(index)
        out.take_shape(shape)
        out.write(f"{last_step} {jump}")
        self._is_live = False

    def _way_to(self, index: int) -> str:
        if index > self._index:
            return f"br $b{index}"
        if self._region.loops.get(index, -1) >= self._index:
            return f"br $l{index}"
        return f"i32.const {self.labels[index]} local.set $label br $dispatch"

    def _note_return(self, node: Node) -> str:
        self._out.leave(f"local.get $rp i32.const {layout.RETURNS + 4 * MAX_RETURNS} i32.ge_u")
        store = f"local.get $rp i32.const {node.address + 1} i32.store"
        return f"{store} local.get $rp i32.const 4 i32.add local.set $rp"

    def _computed_jump(self, node: Node, row: Decoded, arguments: list[Cell]) -> None:
        out = self._out
        if row.flow == "return":
            out.leave(f"local.get $rp i32.const {layout.RETURNS} i32.eq")
            last_step = "local.get $rp i32.const 4 i32.sub local.tee $rp i32.load local.set $pc"
        else:
            for condition in operations.bad_target(
                layout.DESKTOP, arguments[0], len(self._cpu.program)
            ):
                out.leave(condition)
            out.write(f"{push(arguments[0])} local.set $pc")
            last_step = self._note_return(node) if row.flow == "computed call" else ""
        out.take_shape(State())
        out.write(last_step)
        if row.flow == "return":
            for index in self._likely_returns:
                address = self._region.nodes[index].address
                out.write(f"local.get $pc i32.const {address} i32.eq if {self._way_to(index)} end")
        out.write("br $goto")
        self._is_live = False
