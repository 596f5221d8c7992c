"""Writes the module's interpreter, from the instruction table and the templates in `operations`.

It runs code that is not translated, and the last few instructions of a frame. It also counts where
it spends its time, which decides what is translated next. It does what `Cpu.run` does, except that
it gives up before an instruction that would fault. A web page has no vm.py to take over, so there
it gives up for nothing else, and tells the host the cause.
"""

from collections.abc import Sequence

from retrovm import isa
from retrovm.devices.base import Service
from retrovm.native import layout, operations
from retrovm.native.operations import Cell, push
from retrovm.native.subset import Standalone
from retrovm.native.subset.values import INT, Number

MAX_ARGUMENTS = 8

# $start is where the instructions since the last jump began. $mode is explained in frames.wat.
_FUNCTION = """
(func $interpret (param $mode i32) (result i32)
(local $pc i32) (local $sp i32) (local $rp i32) (local $size i32) (local $code_length i32)
(local $cycles i64) (local $limit i64) (local $deadline i64) (local $reason i32)
(local $operand i32) (local $target i32) (local $start i32) (local $opcode i32) {locals}
(local.set $pc (i32.load (i32.const {at.pc})))
(local.set $sp (i32.load (i32.const {at.sp})))
(local.set $rp (i32.load (i32.const {at.rp})))
(local.set $size (i32.load (i32.const {at.memory_size})))
(local.set $code_length (i32.load (i32.const {at.code_length})))
(local.set $cycles (i64.load (i32.const {at.cycles})))
(local.set $limit (i64.load (i32.const {at.limit})))
(local.set $deadline (i64.load (i32.const {at.deadline})))
(local.set $start (local.get $pc))
(local.set $reason (block $done (result i32)
  (block $pause (block $give_up (loop $next
    (br_if $pause (i64.ge_s (local.get $cycles) (local.get $limit)))
    (block $jumped
      (local.set $z (i32.mul (local.get $pc) (i32.const {instruction_bytes})))
      (local.set $operand (i32.load offset={operands} (local.get $z)))
      (local.set $opcode (i32.load8_u offset={opcodes} (local.get $z)))
      (loop $dispatch {instructions}))
    (if (i32.eq (local.get $mode) (global.get $COLD))
      (then (call $count (local.get $start) (local.get $pc) (local.get $target))))
    (local.set $start (local.tee $pc (local.get $target)))
    (if (i64.ge_s (local.get $cycles) (local.get $deadline))
      (then (br $done (global.get $FRAME_OVER))))
    (br_if $next (i32.eq (local.get $mode) (global.get $FINISHING)))
    (br_if $pause (i64.lt_s (i64.load (i32.const {at.jit_countdown})) (i64.const 0)))
    (br_if $next (i32.eqz (i32.load offset={entries} (i32.shl (local.get $pc) (i32.const 2)))))
    (br $done (global.get $AT_ENTRY))))
  (br $done (global.get $GAVE_UP)))
  (global.get $PAUSED)))
(i32.store (i32.const {at.pc}) (local.get $pc))
(i32.store (i32.const {at.sp}) (local.get $sp))
(i32.store (i32.const {at.rp}) (local.get $rp))
(i64.store (i32.const {at.cycles}) (local.get $cycles))
(local.get $reason))
"""

# At a breakpoint whose condition is false, the instruction that it has replaced runs after all.
_BREAKPOINT = """
(local.set $opcode (call $opcode_at_breakpoint (local.get $pc) (local.get $sp) (local.get $cycles)))
(br_if $dispatch (i32.ne (local.get $opcode) (global.get $STOP_OPCODE)))
(br $pause)
"""


def placement_for(standalone: Standalone | None) -> layout.Placement:
    return layout.WEB if standalone else layout.DESKTOP


def text(services: Sequence[Service], standalone: Standalone | None) -> str:
    """`layout.PORTS` counts into that list of services. `standalone` is given for a web page."""
    arms = {
        f"${row.mnemonic}": _instruction(row, services, standalone)
        for row in isa.BY_MNEMONIC.values()
    }
    labels = {row.opcode: f"${row.mnemonic}" for row in isa.BY_MNEMONIC.values()}
    labels[layout.STOP_OPCODE] = "$breakpoint"
    arms["$breakpoint"] = _BREAKPOINT
    table = [labels.get(opcode, "$give_up") for opcode in range(max(labels) + 1)]
    arguments = " ".join(f"(local $a{place} i32)" for place in range(MAX_ARGUMENTS))
    placement = placement_for(standalone)
    return _FUNCTION.format(
        at=placement.at,
        locals=f"{operations.LOCALS} {arguments}",
        instruction_bytes=isa.ENCODING.size,
        opcodes=placement.of(layout.CODE),
        operands=placement.of(layout.CODE) + 1,
        entries=layout.ENTRIES,
        instructions=_switch("local.get $opcode", table, arms),
    )


def _switch(number: str, table: list[str], arms: dict[str, str]) -> str:
    """Goes to the arm that the table has for that number. No arm may run on into the next."""
    opening = " ".join(f"block {label}" for label in reversed(arms))
    closing = "".join(f"\nend ;; {label}\n{code}" for label, code in arms.items())
    return f"{opening} {number} br_table {' '.join(table)} $give_up {closing}"


def _instruction(
    row: isa.Instruction, services: Sequence[Service], standalone: Standalone | None
) -> str:
    if row.operand == "service":
        arms = {f"${service.name}.arm": _service(row, service, standalone) for service in services}
        port = f"local.get $operand i32.load8_u offset={placement_for(standalone).of(layout.PORTS)}"
        return _switch(port, ["$give_up", *arms], arms)
    out = _Arm(*isa.arity(row.effect), standalone, explains_stack=row.mnemonic == "pick")
    if row.flow == "next":
        operations.write(out, row.mnemonic, "$operand", out.arguments)
        if row.operand == "cycles":
            out.charge("local.get $operand")
        return out.finish(row.cycles)
    return _flow(out, row)


def _service(row: isa.Instruction, service: Service, standalone: Standalone | None) -> str:
    takes, gives = isa.arity(service.effect)
    out = _Arm(takes, gives, standalone, explains_stack=True)
    operations.call_service(out, service.name, out.arguments, gives)
    return out.finish(row.cycles + service.cycles)


def _flow(out: "_Arm", row: isa.Instruction) -> str:
    target = "local.get $operand"
    match row.flow:
        case "stop":
            out.fault("i32.const 1", row.mnemonic)
            return out.finish(row.cycles)
        case "wait":
            # It is a jump to the next instruction, which finds the deadline passed.
            out.effect("i64.const 0 local.set $deadline")
            target = "local.get $pc i32.const 1 i32.add"
        case "branch":
            condition = operations.BRANCHES[row.mnemonic].format(push(out.arguments[0]))
            out.effect(f"{target} local.set $target")
            return out.finish(row.cycles, jumps_if=condition)
        case "return":
            out.fault(
                f"local.get $rp i32.const {out.placement.of(layout.RETURNS)} i32.eq",
                "Return without a call",
            )
            target = "local.get $rp i32.const 4 i32.sub local.tee $rp i32.load"
        case "computed jump" | "computed call":
            for condition in operations.bad_target(out.placement, out.arguments[0], "$code_length"):
                out.fault_with(condition, ["Bad jump to ", _number(push(out.arguments[0]))])
            target = push(out.arguments[0])
    if row.flow in ("call", "computed call"):
        full = out.placement.of(layout.RETURNS) + 4 * isa.RETURN_CELLS
        out.fault(f"local.get $rp i32.const {full} i32.eq", "Return stack overflow")
        out.effect("local.get $rp local.get $pc i32.const 1 i32.add i32.store")
        out.effect("local.get $rp i32.const 4 i32.add local.set $rp")
    out.effect(f"{target} local.set $target")
    return out.finish(row.cycles, jumps_if="i32.const 1")


def _number(code: str) -> Number:
    return Number(INT, f"(block (result i64) {code} i64.extend_i32_s)")


class _Arm:
    """The code for one instruction: an `operations.Writer` whose stack is all in memory."""

    memory_size: Cell = "$size"

    def __init__(
        self, takes: int, gives: int, standalone: Standalone | None, explains_stack: bool
    ) -> None:
        """`explains_stack` is set where vm.py gives a detail for too few cells or too many."""
        self._standalone, self._explains_stack = standalone, explains_stack
        self.placement = placement_for(standalone)
        self._stack = self.placement.of(layout.STACK)
        self._lines: list[str] = []
        self._depth = -takes  # the cells above $sp, which moves only when all is done
        self.arguments: list[Cell] = [f"$a{place}" for place in range(takes)]
        if takes:
            lowest = self._stack + 4 * takes
            self._underflow(f"local.get $sp i32.const {lowest} i32.lt_u", f"i32.const {takes}")
        if gives > takes:
            highest = self._stack + 4 * (isa.STACK_CELLS + takes - gives)
            detail = [f"the stack holds only {isa.STACK_CELLS} cells"] if explains_stack else []
            self.fault_with(
                f"local.get $sp i32.const {highest} i32.gt_u", ["Stack overflow"], detail
            )
        for place, name in enumerate(self.arguments):
            self.effect(f"{self._address(place - takes)} i32.load local.set {name}")

    def leave(self, condition: str) -> None:
        if self._standalone is None:
            self._give_up_if(condition)

    def fault(self, condition: str, cause: str | None) -> None:
        if cause is None:
            self._give_up_if(condition)
        else:
            self.fault_with(condition, [cause])

    def fault_with(
        self, condition: str, cause: Sequence[str | Number], detail: Sequence[str | Number] = ()
    ) -> None:
        """Like `fault`, with the parts of the words that vm.py would use."""
        page = self._standalone
        note = page.note_fault(page.join(*cause), page.join(*detail)) if page else ""
        self._give_up_if(condition, note)

    def guard(self, condition: str, address: Cell, length: Cell) -> None:
        page = self._standalone
        note = page.note_bad_block(_number(push(address)), _number(push(length))) if page else ""
        self._give_up_if(condition, note)

    def _underflow(self, condition: str, needed: str) -> None:
        held = _number(f"local.get $sp i32.const {self._stack} i32.sub i32.const 2 i32.shr_u")
        detail = ("it needs ", _number(needed), ", but the stack has ", held)
        self.fault_with(condition, ["Stack underflow"], detail if self._explains_stack else ())

    def _give_up_if(self, condition: str, note: str = "") -> None:
        if condition:
            self.effect(
                f"{condition} if {note} br $give_up end" if note else f"{condition} br_if $give_up"
            )

    def give(self, cell: Cell) -> None:
        self.result(push(cell))

    def result(self, code: str) -> None:
        self._lines.append(f"{self._address(self._depth)} {code} i32.store")
        self._depth += 1

    # One instruction has nothing that it could reuse.
    compute = read = result

    def effect(self, code: str) -> None:
        self._lines.append(code)

    def pick(self, depth: Cell) -> None:
        address = f"{self._address(-1)} {push(depth)} i32.const 2 i32.shl i32.sub"
        needed = f"{push(depth)} i32.const 1 i32.add"
        self._underflow(f"{address} i32.const {self._stack} i32.lt_s", needed)
        self.result(f"{address} i32.load")

    def charge(self, cycles: str) -> None:
        self.effect(f"local.get $cycles {cycles} i64.extend_i32_u i64.add local.set $cycles")

    def around_call(self, code: str) -> str:
        return code

    def finish(self, cycles: int, jumps_if: str = "") -> str:
        self.effect(f"{self._address(self._depth)} local.set $sp")
        self.charge(f"i32.const {cycles}")
        if jumps_if:
            self.effect(f"{jumps_if} br_if $jumped")
        self.effect("local.get $pc i32.const 1 i32.add local.set $pc br $next")
        return "\n".join(self._lines)

    def _address(self, depth: int) -> str:
        return f"local.get $sp i32.const {4 * depth} i32.add"
