"""`.local`, `for` in recursive routines, and the warning about `.var` in them."""

import itertools
import math
import random
from dataclasses import replace

import pytest

from retrovm import Machine, Rom, SourceError, assemble, isa
from retrovm.asm import assemble_tests
from retrovm.assembler.decompile import decompile
from retrovm.assembler.libraries import library_files
from retrovm.assembler.listing import Disassembler
from retrovm.symbols import SAVED_CELLS

from support import ROOT, boot, run

FACTORIAL = """
factorial: ( n -- n! )
    .local .n
    set .n
    .n 2 lt if  1 ret  endif
    .n 1 sub factorial  .n mul  ret
"""
FIBONACCI = """
fibonacci: ( n -- f )
    .local .n, .first
    set .n
    .n 2 lt if  .n ret  endif
    .n 1 sub fibonacci set .first
    .n 2 sub fibonacci .first add  ret
"""
PERMUTATIONS = """
; Leaves each order of the digits 1 to 4 as a number.
permute:
    .local .number, .used
    set .used  set .number
    .used 15 eq if  .number ret  endif
    4 for digit
        .used digit shr 1 and not
        if  .number 10 mul digit add 1 add  1 digit shl .used or  permute  endif
    endfor
    ret
main: 0 0 permute
"""
HOFSTADTER = """
female: ( n -- f )
    .local .n
    dup set .n  not if  1 ret  endif
    .n 1 sub female male  .n swap sub  ret
male: ( n -- m )
    .local .n
    dup set .n  not if  0 ret  endif
    .n 1 sub male female  .n swap sub  ret
"""
THROUGH_CALLI = """
.const AGAIN = factorial
apply: ( n routine -- n ) calli ( n -- n ) ret
""" + FACTORIAL.replace("sub factorial", "sub AGAIN apply")
DOTTED = "outer: .factorial ret" + FACTORIAL.replace("factorial", ".factorial")
DETOUR = FACTORIAL.replace("factorial  .n", "jump elsewhere\n.back: .n") + (
    "elsewhere: factorial jump factorial.back"
)
IN_MACRO = """
.macro keeping routine
    .local .kept
    dup set .kept  1 sub routine  .kept
.endmacro
tree: ( n -- n )
    dup not if  ret  endif
    dup keeping tree add  swap keeping tree mul  add  ret
"""


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def female(n):
    return n - male(female(n - 1)) if n else 1


def male(n):
    return n - female(male(n - 1)) if n else 0


def tree(n):
    return n and tree(n - 1) + n + tree(n - 1) * n


def stack(source, **options):
    machine = boot(source, **options)
    assert machine.run(600) == "halted", machine.error
    return list(machine.stack)


@pytest.fixture(params=["python", "native"])
def engine(request):
    return request.param


@pytest.mark.parametrize(
    ("source", "routine", "model"),
    [
        (FACTORIAL, "factorial", math.factorial),
        (FIBONACCI, "fibonacci", fibonacci),
        (HOFSTADTER, "female", female),
        (THROUGH_CALLI, "factorial", math.factorial),
        (
            FACTORIAL.replace("sub factorial", "sub &factorial calli ( n -- n )"),
            "factorial",
            math.factorial,
        ),
        (IN_MACRO, "tree", tree),
        (DOTTED, "outer", math.factorial),
        (DETOUR.replace("( n -- n! )", ""), "factorial", math.factorial),
    ],
    ids=["factorial", "fibonacci", "mutual", "calli elsewhere", "calli", "macro", "dot", "detour"],
)
def test_recursion_agrees_with_python(source, routine, model, engine):
    program = f"{source}\nmain: " + " ".join(f"{n} {routine}" for n in range(9))
    assert stack(program, engine=engine) == [model(n) for n in range(9)]


def test_a_for_loop_may_run_inside_itself(engine):
    orders = [int("".join(order)) for order in itertools.permutations("1234")]
    assert stack(PERMUTATIONS, engine=engine) == orders


def test_a_loop_keeps_its_count_through_a_jump_out_and_back():
    source = """
    .var calls
    main: 3 tree calls halt
    tree:
        calls 1 add set calls
        dup if  2 for i  jump .out  .back: endfor  endif
        drop ret
    .out: dup 1 sub tree  jump .back
    """
    assert stack(source) == [1 + 2 + 4 + 8]


@pytest.mark.parametrize("seed", range(40))
def test_random_routines_that_call_each_other_agree_with_python(seed):
    """Each routine adds up what it calls, in and out of a loop, in every way that calls go."""
    chance = random.Random(seed)
    plans = [[chance.randrange(4), chance.randrange(4), chance.randrange(3)] for _ in range(4)]

    def model(index, depth):
        before, inside, count = plans[index]
        if not depth:
            return index
        total = model(before, depth - 1)
        for i in range(count):
            total += model(inside, depth - 1) * (i + 1) + depth
        return total

    def call(index):
        return chance.choice([f"r{index}", f"&r{index} calli", f"via{index}", f"&r{index} go"])

    source = "main: 4 r0 4 r1 halt\ngo: jumpi\n"
    for index, (before, inside, count) in enumerate(plans):
        source += f"""
        via{index}: jump r{index}
        r{index}:
            .local .depth, .total
            dup set .depth  not if  {index} ret  endif
            {chance.choice([".first", f"_first{index}"])}
            {count} for i
                .depth 1 sub {call(inside)}  i 1 add mul  .depth add  .total add set .total
            endfor
            .total ret
        _first{index}:
        .first: .depth 1 sub {call(before)}  .total add set .total  ret
        """
    assert stack(source) == [model(0, 4), model(1, 4)]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("f:\n.local .a\n.a 5 set .a ret\nmain: f f", [0, 0]),
        ("main:\n.local .a\nbegin .a 1 add dup set .a .a 3 eq until", [1, 2, 3]),
        ("main: .again:\n.local .a\n.a 1 add dup set .a .a 2 lt jnz .again", [1, 2]),
        ("main: 9\n_again:\n.local .a\n.a 1 add dup set .a .a 2 lt jnz _again", [9, 1, 2]),
        ("main: f halt\nf: _on:\n.local .a\n.a 1 add dup set .a .a 2 lt jnz _on ret", [1, 2]),
        ("f: jump .on\n.sub: ret\n.on:\n.local .a\n.a 5 set .a .sub ret\nmain: f f", [0, 0]),
        ("main: 2\nf:\n.local .a\n.a swap 7 set .a 1 sub dup jnz f", [0, 0, 0]),
        ("main: _f _f halt\n_f:\n.local .a\n.a 5 set .a ret", [0, 0]),
        ("f:\n.local .a\n.table: .byte 4\n.table loadb .a add ret\nmain: f", [4]),
        ("main:\n.local .a", []),
        ("main:\n.local .a\n.assert end - main == 3\nsizeof(.a)\nend:", [4]),
        ("f:\n.var .local = 3, .a = 4\n.local\n.local .a add\n.local g\nhalt\ng: ret", [3, 7, 3]),
        (".macro m\nadd\n.endmacro\nf:\n.var .local = 3, .a = 4\n.local .a m", [7]),
        ("jump .local\n1\n.local: 2", [2]),
    ],
)
def test_small_programs(source, expected):
    assert stack(source) == expected


def test_a_test_may_have_locals():
    build = assemble_tests(FACTORIAL + '.test "a"\n.local .a\n5 factorial set .a .a\n.endtest')
    machine = Machine(replace(build.rom, entry=build.cases[0].entry))
    machine.run(1)
    assert list(machine.stack) == [120]


@pytest.mark.parametrize(
    ("source", "cycles"),
    [
        # A call and its `ret` cost 6, `halt` 1, a local 3, `for` 10 and each `endfor` 12.
        ("f:\n.local .a, .b\ng ret\ng: ret\nmain: f", 6 + 6 + 6 + 1),
        ("main: 3 for i g endfor halt\ng: 0 if g endif ret", 1 + 10 + 3 * (12 + 6 + 3) + 1),
        ("f: 1 for i endfor 0 if f endif ret\nmain: f", 6 + 1 + 10 + 12 + 3 + 1),
        ("main: _b halt\n_a:\n.local .x\nret\n_b: _a ret", 6 + 6 + 3 + 1),
        ("main: 1 for i 0 if die endif endfor halt\ndie: ( -- never ) jump main", 27),
    ],
)
def test_what_does_not_recurse_saves_nothing(source, cycles):
    machine = run(source)
    assert machine.cycles == cycles
    assert SAVED_CELLS not in machine.rom.map.names and not machine.rom.map.saved_cells


def test_a_saving_call_costs_8_cycles_and_14_for_each_cell():
    source = "f:\n{} .a, .b\nif 0 f endif ret\nmain: 1 f"
    extra = run(source.format(".local")).cycles - run(source.format(".var")).cycles
    assert extra == 2 * (2 * 3) + 8 + 2 * 14


def test_the_saved_cells_lie_as_the_source_map_says():
    source = "f:\n.local .n\nset .n .n not if halt endif\n7 for i .n 1 sub f endfor ret\nmain: 2 f"
    machine = Machine(Rom.from_bytes(assemble(source).to_bytes()))
    machine.run(1)
    source_map = machine.rom.map
    call = machine.cpu.returns[-1] - 1
    names = ["f.n", "f.i", "f.i.count"]
    assert source_map.saved_cells == tuple((call, source_map.address(name)) for name in names)
    assert machine.memory.get_cells(source_map.address(SAVED_CELLS), 7) == (2, 0, 7, 1, 0, 7, 0)


def test_the_return_stack_overflows_before_the_saved_cells_do(engine):
    source = ".buffer after, 4\nmain:\n.local .a, .b\n1 set .a 1 set .b\nmain"
    machine = run(source, engine=engine)
    assert machine.error.startswith("Return stack overflow at source.asm:5")
    assert len(machine.cpu.returns) == isa.RETURN_CELLS
    assert machine.memory.get(machine.rom.map.address("after")) == 0


def test_a_saving_call_is_one_word_and_keeps_its_note_and_picture():
    source = 'f:\n.local .a\nif 0 ( -- 0 ) .fault_note "deeper" f .a endif 1 0 div\nmain: 1 f'
    machine = run(source)
    assert "(deeper)" in machine.error
    source_map = machine.rom.map
    words = [
        source_map.text(source_map.place(w.address))[w.column - 1 :][: w.length]
        for w in source_map.words
    ]
    assert words[:5] == ["f", "if", "0", "f", ".a"]
    start, end = source_map.words[3].address, source_map.words[4].address
    assert start < source_map.saved_cells[0].call < end - 1
    assert source_map.pictures == ((start, "comment", "( -- 0 )"),)


def test_a_rom_with_locals_can_be_listed_and_decompiled():
    rom = assemble(PERMUTATIONS)
    assert "set saved.top" in "\n".join(Disassembler(rom).listing())
    assert assemble("\n".join(decompile(rom))).identity == rom.identity


MANY = ", ".join(f".v{number}" for number in range(257))


@pytest.mark.parametrize(
    ("source", "line", "message"),
    [
        ("f:\n.local .a\n&.a", 3, "no address of its own"),
        ("f:\n.local .a\nget [.a + 4]", 3, "no address of its own"),
        ("f:\n.local .a\n.word .a", 3, "no address of its own"),
        ("f:\n.local .a\n.const A = .a", 3, "no address of its own"),
        (".local .a\nf: ret", 1, "inside a routine"),
        ("f: ret\ntable: .byte 1\n.local .a", 3, "inside a routine"),
        ("1\n_spot:\n.local .a", 3, "inside a routine"),
        ("f:\n.local .a = 1\n.a", 2, "starts at 0"),
        ("f:\n.local .a, b", 2, "starts with a dot: .b"),
        ("f:\n.local .a, .a", 2, "already defined"),
        ("f:\n.local 5", 2, ".local .a, .b"),
        ("f:\n.local .a\nret\ng: f.a", 4, "only its routine can use it"),
        (f"f:\n.local {MANY}\nf", 3, "at most 256 cells"),
        ("f: ( -- )\n.local .a\n.a if f endif\n.a ret", 4, "leaves 1 cell here, not 0"),
        (".memory 0x100010\nf:\n.local .a\nf", 1, "this must be from"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_mistakes(source, line, message):
    with pytest.raises(SourceError) as caught:
        assemble(source)
    (error,) = caught.value.diagnostics
    assert error.line == line
    assert message in error.message


def warnings(source):
    found = []
    assemble(source, warn=found.append)
    return found


@pytest.mark.parametrize(
    ("source", "count"), [(FACTORIAL, 1), (FIBONACCI, 2), (HOFSTADTER, 2)], ids=range(3)
)
def test_a_var_that_recursion_spoils_gets_a_warning(source, count):
    found = warnings(source.replace(".local", ".var"))
    assert len(found) == count
    assert "write '.local .n'" in found[0]
    assert not warnings(source)


@pytest.mark.parametrize(
    "body",
    [
        "set .n .n if .n 1 sub f endif ret",
        "set .n .n if .n .n 1 sub f set .n endif .n ret",
        "set .n g .n ret\ng: dup if 1 sub g endif ret",
        "set .n\n.walk: dup if 1 sub .walk endif .n add ret",
        "set .n .n if 0 f .reset .n endif ret\n.reset: 0 set .n ret",
        "set .n &f drop &g calli .n ret\ng: ret",
    ],
)
def test_a_var_that_recursion_leaves_alone_gets_none(body):
    assert not warnings(f"f:\n.var .n\n{body}")


@pytest.mark.parametrize("inner", ["_inner", ".inner"])
def test_a_local_above_the_label_that_recurses_gets_a_warning(inner):
    body = f"set .n  .n if  .n 1 sub {inner}  .n add ret  endif  0 ret"
    (found,) = warnings(f"f:\n.local .n\n{inner} ret\n{inner}: {body}")
    assert "write '.local .n' below the label that recurses" in found
    mended = f"main: 4 f halt\nf: {inner} ret\n{inner}:\n.local .n\n{body}"
    assert not warnings(mended)
    assert stack(mended) == [4 + 3 + 2 + 1]


def test_a_private_routine_may_set_a_local_after_a_call_that_keeps_it():
    assert not warnings("f:\n.local .n\nset .n .n if _step endif .n ret\n_step: 0 f set .n ret")


def test_a_call_that_comes_back_only_by_starting_afresh_gets_none():
    assert not warnings(
        "main: ( -- never ) f halt\n"
        "f: ( -- )\n.var .n\n1 set .n check .n drop ret\n"
        "check: ( -- ) 0 if jump main endif ret"
    )


def test_our_own_sources_get_no_warning():
    programs = [*(ROOT / "roms").glob("*.asm"), *(ROOT / "examples").glob("*.asm")]
    library = "".join(f'.include "{name}"\n' for name in library_files() if "/" not in name)
    assert programs
    for source in (*programs, library):
        assert not warnings(source), source
