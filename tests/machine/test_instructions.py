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
    ("b 41 0 fill", [], 14),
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
    ("7 setrnd", [], 1),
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


# What each gives for these pairs: less, equal, greater, and then with signs that differ.
PAIRS = ["2 3", "3 3", "4 3", "-1 3", "3 -1"]
ANSWERS = {
    "eq": [0, 1, 0, 0, 0],
    "ne": [1, 0, 1, 1, 1],
    "lt": [1, 0, 0, 1, 0],
    "le": [1, 1, 0, 1, 0],
    "gt": [0, 0, 1, 0, 1],
    "ge": [0, 1, 1, 0, 1],
    "ltu": [1, 0, 0, 0, 1],
    "min": [2, 3, 3, -1, -1],
    "max": [3, 3, 4, 3, 3],
}


@pytest.mark.parametrize("mnemonic", ANSWERS)
def test_comparison_both_ways(mnemonic):
    assert run(" ".join(f"{pair} {mnemonic}" for pair in PAIRS)).stack == ANSWERS[mnemonic]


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
        ("1 0 jnz next 2", [1, 2]),
        ("1 jump next 2", [1]),
        ("9 set v  v", [9]),
        ("1 sub_ 3 4 halt\nsub_: 2 ret", [1, 2, 3, 4]),
        ("1 &next jumpi 2", [1]),
        ("&sub_ calli 2 halt\nsub_: 1 ret", [1, 2]),
        ("&sub_ jumpi\nsub_: 1", [1]),
        ("0 not  1 not  -1 not", [1, 0, 0]),
        (f"5 abs  -5 neg  {MIN} neg", [5, 5, MIN]),
        (f"{MIN} -1 add  {MIN} 1 sub  {MAX} -1 sub", [MAX, MAX, MIN]),
        ("7 2 div  7 -2 div  -7 -2 div  0 -2 div", [3, -3, 3, 0]),
        ("-8 33 shr  -8 33 sar  8 2 sar", [MAX - 3, -4, 2]),
        ("5 3 addv  5 3 subv", [8, 2]),
        ("-1 &v storeh  &v loadh  -1 &v storeb  &v loadb", [65535, 255]),
        ('"ants" "ant" compare  "a" "b" compare', [1, -1]),
        ('palettes "FF0884" sys set_colour  palettes sys read_colour', [255, 8, 132]),
        # The first and the last places of memory.
        ("7 0 store  0 load  8 0 storeb  0 loadb  9 0 storeh  0 loadh", [7, 8, 9]),
        ("7 [b + 60] store  [b + 60] load  8 [b + 63] storeb  [b + 63] loadb", [7, 8]),
        ("9 [b + 62] storeh  [b + 62] loadh", [9]),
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
        ("-1 load", "Bad address 0xffffffff", [-1]),
        ("1 -1 store", "Bad address 0xffffffff", [1, -1]),
        ("1 -1 storeb", "Bad address 0xffffffff", [1, -1]),
        ("1 [b + 61] store", "Bad address 0x100041", [1, 0x100041]),
        ("[b + 63] loadh", "Bad address 0x100043", [0x100043]),
        ("[b + 64] loadb", "Bad address 0x100044", [0x100044]),
        ("1 [b + 64] storeb", "Bad address 0x100044", [1, 0x100044]),
        ("b 65 0 copy", "Bad address 0x100004", [0x100004, 65, 0]),
        ("0 1 b 65 compare", "Bad address 0x100004", [0, 1, 0x100004, 65]),
        ("begin 0 sys sin repeat", "Stack overflow", [0] * 256),
        ("0 calli", "Bad jump to 0", [0]),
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


def test_setrnd_gives_the_numbers_of_that_seed():
    assert run("9 rnd drop  1 setrnd  1000 rnd  0 rnd  1000 rnd", seed=5).stack == [588, 0, 590]
    assert run("-1 setrnd  99999 rnd").stack == run("99999 rnd", seed=0xFFFFFFFF).stack


@pytest.mark.parametrize(("clock", "cycles"), [(9, 10), (10, 10), (11, 20)])
def test_a_frame_ends_at_the_first_jump_that_finds_its_cycles_spent(clock, cycles):
    machine = boot("main: spend 8 jump main", clock=clock)
    machine.run(1)
    assert machine.cycles == cycles


@pytest.mark.parametrize(("limit", "cycles"), [(1, 1), (2, 2), (3, 5), (5, 5), (6, 6)])
def test_a_run_ends_with_the_instruction_that_reaches_its_limit(limit, cycles):
    machine = boot("2 3 mul 4 5")
    machine.run(cycles=limit)
    assert machine.cycles == cycles


def test_leaving_a_stop_runs_one_instruction_and_puts_the_stop_back():
    machine = boot("main: 1 drop jump main")
    assert [(machine.run(until="main"), machine.cycles) for _ in range(2)] == [
        ("until", 0),
        ("until", 4),
    ]


def test_wait_ends_the_frame_and_the_next_goes_on_after_it():
    machine = boot("1 wait 2 3 wait 4")
    moments = [(machine.run(1), machine.stack, machine.cycles) for _ in range(2)]
    assert moments == [("frames", [1], 2), ("frames", [1, 2, 3], 5)]


def test_leaving_a_stop_keeps_to_the_limit():
    machine = boot("main: 1 2 3")
    machine.run(until="main")
    machine.run(until="main", cycles=1)
    assert machine.stack == [1]


def test_an_instruction_with_no_handler_is_not_run_as_another():
    machine = boot("0 not", engine="python")
    machine.cpu._patched[1] = ("unheard_of", 0, 1, 1)
    with pytest.raises(NotImplementedError, match="unheard_of"):
        machine.run()


def test_a_long_cause_is_cut():
    assert run(f'"{"x" * 300}" fail').error.startswith("x" * 200 + " at ")


def test_a_bug_in_a_service_is_not_taken_for_the_roms_fault():
    machine = boot("0 sys sin", engine="python")
    machine.cpu.ports[0] = machine.cpu.ports[0]._replace(call=lambda angle: [][angle])
    machine.step()
    with pytest.raises(IndexError):
        machine.step()
