"""What each instruction does to values, as WebAssembly text.

The interpreter and the regions are both written from these templates. They differ in where the
stack is kept, which is their `Writer`'s business, and in how they jump.
"""

from functools import cache
from pathlib import Path
from typing import Protocol

from retrovm import isa
from retrovm.isa import CELL_MAX, CELL_MIN
from retrovm.native import layout
from retrovm.native.layout import Placement
from retrovm.vm import BINARY

Cell = int | str  # a constant, or the name of a local

MAX_SOUGHT = 32  # The search in blocks.wat is quadratic at worst, so longer ones are left to vm.py.
BYTES_PER_WORK = 16  # of `compare` and `find`
LOCALS = "(local $z i32) (local $wide i64)"  # that the templates use

# {0} and {1} push the operands.
PURE = {
    **{
        name: f"{{0}} {{1}} i32.{name}"
        for name in ("add", "sub", "mul", "and", "or", "xor", "shl", "eq", "ne")
    },
    **{name: f"{{0}} {{1}} i32.{name}_s" for name in ("div", "lt", "le", "gt", "ge")},
    "mod": "{0} {1} i32.rem_s",
    "shr": "{0} {1} i32.shr_u",
    "sar": "{0} {1} i32.shr_s",
    "ltu": "{0} {1} i32.lt_u",
    "min": "{0} {1} {0} {1} i32.lt_s select",
    "max": "{0} {1} {0} {1} i32.gt_s select",
    "neg": "i32.const 0 {0} i32.sub",
    "abs": "i32.const 0 {0} i32.sub {0} {0} i32.const 0 i32.lt_s select",
    "not": "{0} i32.eqz",
}
# The same in 64 bits, where the result cannot overflow. {2} pushes the instruction's own operand.
CHECKED = {
    "addv": "{0} {1} i64.add",
    "subv": "{0} {1} i64.sub",
    "mulv": "{0} {1} i64.mul {2} i64.shr_s",
    "divv": "{0} {2} i64.shl {1} i64.div_s",
}
# The operands that each leaves, by their place among those that it takes.
SHUFFLES = {
    "drop": (),
    "dup": (0, 0),
    "swap": (1, 0),
    "over": (0, 1, 0),
    "nip": (1,),
    "rot": (1, 2, 0),
}
LOADS = {"load": ("i32.load", 4), "loadh": ("i32.load16_u", 2), "loadb": ("i32.load8_u", 1)}
STORES = {"store": ("i32.store", 4), "storeh": ("i32.store16", 2), "storeb": ("i32.store8", 1)}
# The condition on which a branch is taken.
BRANCHES = {"jz": "{0} i32.eqz", "jnz": "{0}"}

# {0} pushes n, and {1} the address of the generator's state.
RANDOM = """
    {1} {1} i32.load i32.const 0x9E3779B9 i32.add local.tee $z i32.store
    local.get $z local.get $z i32.const 16 i32.shr_u i32.xor i32.const 0x85EBCA6B i32.mul
    local.tee $z local.get $z i32.const 13 i32.shr_u i32.xor i32.const 0xC2B2AE35 i32.mul
    local.tee $z local.get $z i32.const 16 i32.shr_u i32.xor i64.extend_i32_u
    {0} i64.extend_i32_s i64.mul i64.const 32 i64.shr_s i32.wrap_i64"""


class Writer(Protocol):
    memory_size: Cell
    placement: Placement

    def leave(self, condition: str) -> None:
        """Leave the instruction to vm.py if that holds, though it could be run here."""

    def fault(self, condition: str, cause: str | None) -> None:
        """Give the instruction up if that holds. An empty condition never does.

        The cause is None where a service names its own.
        """

    def guard(self, condition: str, address: Cell, length: Cell) -> None:
        """Like `fault`, for a block outside memory. The condition depends only on those cells."""

    def give(self, cell: Cell) -> None:
        """Push a cell on the machine's stack."""

    def result(self, code: str) -> None:
        """Push what that code works out."""

    def compute(self, code: str) -> None:
        """Like `result`, for code that depends only on the cells in it."""

    def read(self, code: str) -> None:
        """Like `result`, for code that depends only on those and on memory."""

    def effect(self, code: str) -> None:
        """Run code that changes the machine. The instruction cannot be given up afterwards."""

    def pick(self, depth: Cell) -> None:
        """Push a copy of the cell that far down."""

    def charge(self, cycles: str) -> None:
        """Spend as many more cycles as that code works out."""

    def around_call(self, code: str) -> str:
        """The same code, made ready for the call that is in it."""


def push(cell: Cell) -> str:
    return f"i32.const {cell}" if isinstance(cell, int) else f"local.get {cell}"


@cache
def block_functions() -> dict[str, str]:
    """The text of each function in blocks.wat, by its name."""
    text = Path(__file__).with_name("blocks.wat").read_text(encoding="utf-8")
    return {part.split()[0]: f"(func {part}\n" for part in text.split("\n(func ")[1:]}


def write(out: Writer, mnemonic: str, operand: Cell, arguments: list[Cell]) -> None:
    """An instruction that neither jumps nor calls a service. Its arguments are popped already."""
    pushes = [push(argument) for argument in arguments]
    offset = f"offset={out.placement.memory}"
    if mnemonic == "push":
        out.give(operand)
    elif mnemonic in SHUFFLES:
        for place in SHUFFLES[mnemonic]:
            out.give(arguments[place])
    elif mnemonic == "pick":
        out.pick(operand)
    elif mnemonic in PURE:
        _pure(out, mnemonic, arguments)
    elif mnemonic in CHECKED:
        _checked(out, mnemonic, arguments[0], arguments[1], operand)
    elif mnemonic == "get":
        out.read(f"{push(operand)} i32.load {offset}")
    elif mnemonic == "set":
        out.effect(f"{push(operand)} {pushes[0]} i32.store {offset}")
    elif mnemonic in LOADS:
        load, length = LOADS[mnemonic]
        _check_block(out, arguments[0], length)
        out.read(f"{pushes[0]} {load} {offset}")
    elif mnemonic in STORES:
        store, length = STORES[mnemonic]
        _check_block(out, arguments[1], length)
        out.effect(f"{pushes[1]} {pushes[0]} {store} {offset}")
    elif mnemonic in ("copy", "fill"):
        _write_block(out, mnemonic, *arguments)
    elif mnemonic in ("compare", "find"):
        _read_blocks(out, mnemonic, *arguments)
    elif mnemonic == "rnd":
        out.result(RANDOM.format(pushes[0], push(out.placement.at.random)))
        out.effect("")
    elif mnemonic == "setrnd":
        out.effect(f"{push(out.placement.at.random)} {pushes[0]} i32.store")
    elif mnemonic != "spend":
        raise NotImplementedError(mnemonic)


def call_service(out: Writer, name: str, arguments: list[Cell], gives: int) -> None:
    """It leaves its results in `layout.CELLS`, and says whether it gave up."""
    out.fault(out.around_call(f"{' '.join(map(push, arguments))} call ${name}.service"), None)
    for index in range(gives):
        out.result(f"i32.const {out.placement.of(layout.CELLS) + 4 * index} i32.load")
    out.effect("")


def no_work_left(placement: Placement) -> str:
    return f"i32.const {placement.at.work_left} i64.load i64.const 0 i64.lt_s"


def charge_work(placement: Placement, amount: str) -> str:
    """Counts work that can take the host far longer than its cycles say."""
    at = f"i32.const {placement.at.work_left}"
    return f"{at} {at} i64.load {amount} i64.extend_i32_u i64.sub i64.store"


def bad_target(placement: Placement, target: Cell, code_length: Cell) -> list[str]:
    """The conditions on which a computed jump faults, to be tested in this order."""
    return [
        f"{push(target)} {push(code_length)} i32.ge_u",
        f"{push(target)} i32.load8_u offset={placement.of(layout.TARGETS)} i32.eqz",
    ]


def _pure(out: Writer, mnemonic: str, arguments: list[Cell]) -> None:
    a, b = arguments[0], arguments[-1]
    if mnemonic in ("div", "mod"):
        out.fault(_is_equal(b, 0), "Division by zero")
        if mnemonic == "div" and (by_minus_one := _is_equal(b, -1)):
            # WebAssembly traps on the one quotient that does not fit, so this negates instead.
            negated, divided = PURE["neg"].format(push(a)), PURE["div"].format(push(a), push(b))
            out.compute(f"{by_minus_one} if (result i32) {negated} else {divided} end")
            return
    elif isinstance(a, int) and isinstance(b, int) and mnemonic in BINARY:
        out.give(isa.wrap(BINARY[mnemonic](a, b)))
        return
    out.compute(PURE[mnemonic].format(*map(push, arguments)))


def _is_equal(cell: Cell, value: int) -> str:
    if isinstance(cell, int) and cell != value:
        return ""
    return f"{push(cell)} i32.const {value} i32.eq"


def _checked(out: Writer, mnemonic: str, a: Cell, b: Cell, bits: Cell) -> None:
    if mnemonic in ("addv", "subv") and isinstance(b, int):
        step = b if mnemonic == "addv" else -b
        if step > 0:
            out.fault(f"{push(a)} i32.const {CELL_MAX - step} i32.gt_s", "Overflow")
        elif step < 0:
            out.fault(f"{push(a)} i32.const {CELL_MIN - step} i32.lt_s", "Overflow")
        out.compute(PURE[mnemonic.removesuffix("v")].format(push(a), push(b)))
    elif mnemonic == "divv" and bits == 0 and isinstance(b, int) and b > 0:
        out.compute(PURE["div"].format(push(a), push(b)))
    else:
        if mnemonic == "divv":
            out.fault(_is_equal(b, 0), "Division by zero")
        exact = CHECKED[mnemonic].format(*(f"{push(c)} i64.extend_i32_s" for c in (a, b, bits)))
        out.fault(f"{exact} local.tee $wide local.get $wide i64.extend32_s i64.ne", "Overflow")
        out.result("local.get $wide i32.wrap_i64")


def _write_block(out: Writer, mnemonic: str, first: Cell, length: Cell, last: Cell) -> None:
    _check_block(out, first, length)
    offset = f"offset={out.placement.memory}"
    if mnemonic == "copy":
        _check_block(out, last, length)
        one_byte = f"{push(last)} {push(first)} i32.load8_u {offset} i32.store8 {offset}"
    else:
        one_byte = f"{push(first)} {push(last)} i32.store8 {offset}"
    out.charge(f"{push(length)} i32.const {isa.BYTES_PER_CYCLE} i32.div_u")
    last_argument = _pointer(out, last) if mnemonic == "copy" else push(last)
    call = out.around_call(
        f"{_pointer(out, first)} {push(length)} {last_argument} call ${mnemonic}"
    )
    # One byte is the commonest length by far.
    out.effect(f"{push(length)} i32.const 1 i32.eq if {one_byte} else {call} end")


def _read_blocks(
    out: Writer, mnemonic: str, a: Cell, a_length: Cell, b: Cell, b_length: Cell
) -> None:
    _check_block(out, a, a_length)
    _check_block(out, b, b_length)
    if mnemonic == "find":
        out.leave(f"{push(b_length)} i32.const {MAX_SOUGHT} i32.gt_u")
    total = f"{push(a_length)} {push(b_length)} i32.add"
    out.leave(no_work_left(out.placement))
    out.charge(f"{total} i32.const {isa.BYTES_PER_CYCLE} i32.div_u")
    out.effect(charge_work(out.placement, f"{total} i32.const {BYTES_PER_WORK} i32.div_u"))
    pushes = f"{_pointer(out, a)} {push(a_length)} {_pointer(out, b)} {push(b_length)}"
    out.result(out.around_call(f"{pushes} call ${mnemonic}"))


def _pointer(out: Writer, address: Cell) -> str:
    return f"{push(address)} i32.const {out.placement.memory} i32.add"


def _check_block(out: Writer, address: Cell, length: Cell) -> None:
    out.guard(_outside(address, length, out.memory_size), address, length)


def _outside(address: Cell, length: Cell, size: Cell) -> str:
    """The condition that a block is not all in memory."""
    if isinstance(size, int) and isinstance(length, int):
        if not 0 <= length <= size:
            return "i32.const 1"
        if isinstance(address, int) and 0 <= address <= size - length:
            return ""
        return f"{push(address)} i32.const {size - length} i32.gt_u"
    if isinstance(size, int) and isinstance(address, int) and 0 <= address <= size:
        return f"{push(length)} i32.const {size - address} i32.gt_u"
    end = f"{push(address)} i64.extend_i32_u {push(length)} i64.extend_i32_u i64.add"
    return f"{end} {push(size)} i64.extend_i32_u i64.gt_u"
