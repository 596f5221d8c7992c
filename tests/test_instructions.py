"""Each instruction: a line of assembly, the stack that it leaves, and what it costs."""

import pytest

from retrovm import isa

from support import boot, run

MIN, MAX = -(2**31), 2**31 - 1

# The last instruction of each line is the one whose cycles are stated.
CASES = [
    ("7", [7], 1),
    ("0xFFFFFFFF", [-1], 1),
    ("1 2 drop", [1], 1),
    ("1 dup", [1, 1], 1),
    ("1 2 swap", [2, 1], 1),
    ("1 2 over", [1, 2, 1], 1),
    ("1 2 nip", [2], 1),
    ("1 2 3 rot", [2, 3, 1], 1),
    ("1 2 3 pick 2", [1, 2, 3, 1], 1),
    ("2 3 add", [5], 1),
    (f"{MAX} 1 add", [MIN], 1),
    ("2 3 sub", [-1], 1),
    ("-4 3 mul", [-12], 3),
    ("65536 65537 mul", [65536], 3),
    ("-7 2 div", [-3], 6),
    (f"{MIN} -1 div", [MIN], 6),
    ("-7 2 mod", [-1], 6),
    ("7 -2 mod", [1], 6),
    (f"{MIN} -1 mod", [0], 6),
    ("5 neg", [-5], 1),
    ("-5 abs", [5], 1),
    (f"{MIN} abs", [MIN], 1),
    ("-1 2 min", [-1], 1),
    ("-1 2 max", [2], 1),
    (f"{MAX - 1} 1 addv", [MAX], 1),
    (f"{MIN + 1} 1 subv", [MIN], 1),
    ("-6145 2048 mulv 12", [-3073], 3),
    ("-147456 28672 divv 12", [-21065], 6),
    ("12 10 and", [8], 1),
    ("12 10 or", [14], 1),
    ("12 10 xor", [6], 1),
    ("3 31 shl", [MIN], 1),
    ("3 33 shl", [6], 1),
    ("-8 28 shr", [15], 1),
    ("-8 0 shr", [-8], 1),
    ("-8 1 sar", [-4], 1),
    ("2 2 eq", [1], 1),
    ("2 2 ne", [0], 1),
    ("-1 2 lt", [1], 1),
    ("2 2 le", [1], 1),
    ("2 2 gt", [0], 1),
    ("2 2 ge", [1], 1),
    ("-1 2 ltu", [0], 1),
    ("9 not", [0], 1),
    ("get v", [0x11223344], 2),
    ("9 set v", [], 2),
    ("&v load", [0x11223344], 2),
    ("-2 &v store", [], 2),
    ("[&v + 1] loadh", [0x2233], 2),
    ("-2 &v storeh", [], 2),
    ("&v loadb", [0x44], 2),
    ("-2 &v storeb", [], 2),
    ("b 41 [b + 1] copy", [], 14),
    ("b 3 0 fill", [], 4),
    ('"ant" "ants!" compare', [-1], 6),
    ('"b" "ants" compare', [1], 5),
    ('"" "" compare', [0], 4),
    ('"coconut" "nut" find', [4], 6),
    ('"a" "aa" find', [-1], 4),
    ('"a" "" find', [0], 4),
    ("jump next", [], 2),
    ("0 jz next", [], 2),
    ("0 jnz next", [], 2),
    ("call next", [], 3),
    ("call sub_\nsub_: ret", [], 3),
    ("&next jumpi", [], 3),
    ("&next calli", [], 4),
    ("1 rnd", [0], 4),
    ("spend 1234", [], 1234),
    ("wait", [], 1),
    ("0 0 0 0 sys beep", [], 28),
    ("halt", [], 1),
]
DATA = "\nnext: halt\n.var v = 0x11223344\n.buffer b, 64"


@pytest.mark.parametrize(("source", "stack", "cycles"), CASES)
def test_instruction(source, stack, cycles):
    machine = boot(source + DATA)
    machine.step(machine.rom.map.label("next") - 1)
    before = machine.cycles
    machine.step()
    assert (machine.error, machine.stack, machine.cycles - before) == (None, stack, cycles)


def test_every_instruction_has_a_case():
    words = {word for source, _, _ in CASES for word in source.split()}
    assert set(isa.BY_MNEMONIC) - words == {"push", "fail"}


@pytest.mark.parametrize(
    ("source", "stack"),
    [
        ("-2 &v store  v", [-2]),
        ("-2 &v storeh  v", [0x1122FFFE]),
        ("-2 &v storeb  v", [0x112233FE]),
        ("&v 3 [&v + 1] copy  v", [0x22334444]),
        ("[&v + 1] 3 &v copy  v", [0x11112233]),
        ("&v 2 0x1FF fill  v", [0x1122FFFF]),
        ("1 0 jz next 2", [1]),
        ("1 5 jz next 2", [1, 2]),
        ("1 5 jnz next 2", [1]),
    ],
)
def test_effect(source, stack):
    assert run(source + DATA).stack == stack


@pytest.mark.parametrize(
    ("source", "cause", "stack"),
    [
        ("drop", "Stack underflow", []),
        ("1 add", "Stack underflow", [1]),
        ("1 2 rot", "Stack underflow", [1, 2]),
        ("1 2 3 find", "Stack underflow", [1, 2, 3]),
        ("1 pick 1", "Stack underflow", [1]),
        ("1 sys beep", "Stack underflow", [1]),
        ("begin 1 repeat", "Stack overflow", [1] * 256),
        ("begin v repeat", "Stack overflow", [0x11223344] * 256),
        ("1 begin dup repeat", "Stack overflow", [1] * 256),
        ("1 1 begin over repeat", "Stack overflow", [1] * 256),
        ("1 begin pick 0 repeat", "Stack overflow", [1] * 256),
        ("again: again", "Return stack overflow", []),
        ("ret", "Return without a call", []),
        ("1 0 div", "Division by zero", [1, 0]),
        ("1 0 mod", "Division by zero", [1, 0]),
        ("1 0 divv 12", "Division by zero", [1, 0]),
        (f"{MAX} 1 addv", "Overflow", [MAX, 1]),
        (f"{MIN} 1 subv", "Overflow", [MIN, 1]),
        ("65536 32768 mulv 0", "Overflow", [65536, 32768]),
        (f"{MIN} -1 divv 0", "Overflow", [MIN, -1]),
        ("-1 loadb", "Bad address 0xffffffff", [-1]),
        ("[b + 61] load", "Bad address 0x100041", [0x100041]),
        ("1 [b + 63] storeh", "Bad address 0x100043", [1, 0x100043]),
        ("b -1 0 fill", "Bad length -1", [0x100004, -1, 0]),
        ("0 65 b copy", "Bad address 0x100004", [0, 65, 0x100004]),
        ("0 jumpi", "Bad jump to 0", [0]),
        ("70 0 0 0 sys beep", "Out of range", [70, 0, 0, 0]),
        ('"Oh dear" fail', "Oh dear", [0x100004, 7]),
    ],
)
def test_fault_leaves_the_state_intact(source, cause, stack):
    machine = run(source + DATA)
    assert machine.error.startswith(f"{cause} at source.asm:1")
    assert machine.stack == stack


def test_random_generator_follows_its_formula():
    # Worked out apart from the project, with unsigned 32-bit arithmetic in C.
    assert run("1000 rnd  0 rnd  1000 rnd  1000000 rnd", seed=1).stack == [588, 0, 590, 475307]
