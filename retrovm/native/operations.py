"""Instructions as WebAssembly text. An operand is a constant, or the name of a local."""

from retrovm.isa import CELL_MAX, CELL_MIN

Cell = int | str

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

# {0} pushes n, and {1} the address of the generator's state.
RANDOM = """
    {1} {1} i32.load i32.const 0x9E3779B9 i32.add local.tee $z i32.store
    local.get $z local.get $z i32.const 16 i32.shr_u i32.xor i32.const 0x85EBCA6B i32.mul
    local.tee $z local.get $z i32.const 13 i32.shr_u i32.xor i32.const 0xC2B2AE35 i32.mul
    local.tee $z local.get $z i32.const 16 i32.shr_u i32.xor i64.extend_i32_u
    {0} i64.extend_i32_s i64.mul i64.const 32 i64.shr_s i32.wrap_i64"""


def push(cell: Cell) -> str:
    return f"i32.const {cell}" if isinstance(cell, int) else f"local.get {cell}"


def bad_divisor(mnemonic: str, divisor: Cell) -> str:
    """A condition, or "" if it cannot hold. Wasm traps where the lowest cell is divided by -1."""
    if isinstance(divisor, int) and divisor not in (0, -1):
        return ""
    if mnemonic == "div":
        return f"{push(divisor)} i32.const 1 i32.add i32.const 2 i32.lt_u"
    return f"{push(divisor)} i32.eqz"


def checked(mnemonic: str, a: Cell, b: Cell, bits: int) -> tuple[str, str]:
    """The condition for an overflow, and then the result."""
    if mnemonic in ("addv", "subv") and isinstance(b, int):
        step = b if mnemonic == "addv" else -b
        test = f"{CELL_MAX - step} i32.gt_s" if step > 0 else f"{CELL_MIN - step} i32.lt_s"
        return f"{push(a)} i32.const {test}" if step else "", PURE[mnemonic[:3]].format(
            push(a), push(b)
        )
    if mnemonic == "divv" and bits == 0 and isinstance(b, int) and b > 0:
        return "", PURE["div"].format(push(a), push(b))
    wide_a, wide_b = f"{push(a)} i64.extend_i32_s", f"{push(b)} i64.extend_i32_s"
    exact = {
        "addv": f"{wide_a} {wide_b} i64.add",
        "subv": f"{wide_a} {wide_b} i64.sub",
        "mulv": f"{wide_a} {wide_b} i64.mul i64.const {bits} i64.shr_s",
        "divv": f"{wide_a} i64.const {bits} i64.shl {wide_b} i64.div_s",
    }[mnemonic]
    overflow = f"{exact} local.tee $wide local.get $wide i64.extend32_s i64.ne"
    return overflow, "local.get $wide i32.wrap_i64"


def outside(address: Cell, length: Cell, size: int) -> str:
    """The condition that a block is not all in memory."""
    if isinstance(length, int):
        if not 0 <= length <= size:
            return "i32.const 1"
        if isinstance(address, int) and 0 <= address <= size - length:
            return ""
        return f"{push(address)} i32.const {size - length} i32.gt_u"
    if isinstance(address, int) and 0 <= address <= size:
        return f"{push(length)} i32.const {size - address} i32.gt_u"
    end = f"{push(address)} i64.extend_i32_u {push(length)} i64.extend_i32_u i64.add"
    return f"{end} i64.const {size} i64.gt_u"
