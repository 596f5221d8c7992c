"""The native engine tests breakpoints' conditions itself, and must stop just where Python does."""

from random import Random

import pytest

from retrovm import Debugger, Machine, RetroError, assemble, load
from retrovm.debugger import compiled
from retrovm.debugger.expressions import Expression
from retrovm.errors import Fault
from retrovm.native import conditions
from retrovm.native.layout import STOP_OPCODE

# Frames end at `hot` both by a `wait` and for lack of cycles, and the last line overshoots them.
ASSEMBLY = """
.var n
.var noise
.buffer bytes, 16
main: 5  -3
hot: n 1 add set n  2000 rnd 1000 sub set noise
    noise  n 15 and bytes add  storeb
    swap  n 7 mod not if  noise 3 rnd 0 cell storeb  endif
    n 11 mod if jump hot endif
    wait
asks: sys date_and_time  drop drop drop drop drop drop
    n 3 mod if jump hot endif
    spend 900  jump hot
cell: ( x y -- address )  32 mul add 0x2000 add ret
"""
ASSEMBLY_OPERANDS = [
    *["n", "noise", "$0", "$1", "$2", "$depth", "$pc", "$cycles", "$frame", "&noise", "bytes"],
    *["bytes[n % 16]", "half[bytes + 2]", "*(bytes + n % 8)", "byte[noise]", "*0", "*4", "*8"],
    *["top[n % 3, 0]", "top[noise, 0]", "bottom[1, n]", "top[1]", "bytes[n / 2.0]"],
]
BASIC = """DIM A(5),B(2,3),S$(3)
@L
I=I+1:X=RND(4000)/64-30:A(I%5)=X/3:B(I%2,I%3)=-X
T$="AB"*RND(3):S$(I%3)=T$:LOCATE 0,0:?I%7
IF I==20 THEN DIM LATE(2)
IF I%9==0 THEN VSYNC 1
GOTO @L
"""
BASIC_OPERANDS = [
    *["I", "X", "X", "A(I % 5)", "A(X)", "A(I)", "B(1, I % 3)", "B(I % 3, 0)", "B(1)", "A(0, 0)"],
    *["LATE(1)", "&X", "top[0, 0]", "$frame", '(T$ == "AB")', '("" != T$)', "T$"],
    *['(S$(I % 3) == "ABAB")', '(S$(1) != "")', '(T$ < "AC")'],
]
CONSTANTS = ["0", "1", "2", "3", "7", "-5", "33", "0.5", "2.0", "-1.25", "'3'", "5000000000"]
SIGNS = [*"+-*/%+-*/%&|^<>", "<<", ">>", "and", "or", "&&", "||", "==", "!=", "<=", ">="]


def assembly_machine(engine):
    return Machine(assemble(ASSEMBLY), seed=1, clock=400, engine=engine)


@pytest.fixture(scope="module")
def basic_rom(tmp_path_factory):
    path = tmp_path_factory.mktemp("hot") / "hot.bas"
    path.write_text(BASIC)
    return load(str(path)).rom


def random_value(random, operands, depth):
    if depth == 0:
        return random.choice(operands if random.random() < 0.6 else CONSTANTS)
    left = random_value(random, operands, depth - 1)
    if random.random() < 0.15:
        return f"{random.choice('-~!')}({left})"
    right = random_value(random, operands, random.randrange(depth))
    return f"({left} {random.choice(SIGNS)} {right})"


def random_condition(random, operands, debugger):
    """One that holds in the present, so that a wrong value is likely to lose a stop."""
    text = random_value(random, operands, random.randrange(4))
    try:
        value = debugger.evaluate(text)
    except RetroError:
        return f"$cycles % 5 == 0 && {text}"
    if isinstance(value, str):
        return f'{text} == "{value}"'
    return f"{text} * {value.denominator} == {value.numerator}"


def outcome(debugger, stop):
    hits = [(hit.reason, hit.point and hit.point.number, hit.trouble) for hit in (stop, *stop.also)]
    machine = debugger.machine
    return hits, machine.cycles, machine.frames, machine.next_frame, machine.stack


def compare_stops(machines, places, operands, rounds, seed):
    random = Random(seed)
    plain, fast = debuggers = [Debugger(machine) for machine in machines]
    for debugger in debuggers:
        debugger.moves.last_frame = lambda: 6
    reasons = set()
    for _ in range(rounds):
        plain.delete()
        plain.restart()
        plain.add_breakpoint(place := random.choice(places))
        plain.resume(random.randint(1, 20))
        points = [(place, random_condition(random, operands, plain))]
        if random.random() < 0.2:
            points.append((random.choice(places), random_condition(random, operands, plain)))
        fast.delete()
        fast.add_breakpoint(place)  # The two must go on giving their points the same numbers.
        for debugger in debuggers:
            debugger.delete()
            debugger.restart()
            for point in points:
                debugger.add_breakpoint(*point)
        for move, reverse in [("resume", False)] * 3 + [("next", False), ("resume", True)] * 2:
            expected, found = (outcome(d, getattr(d, move)(reverse=reverse)) for d in debuggers)
            assert found == expected, points
            reasons.add((expected[0][0][0], bool(expected[0][0][2])))
    assert reasons >= {("breakpoint", False), ("breakpoint", True), ("frame", False)}
    assert fast.machine.native.module_cycles > 0


def test_random_conditions_on_assembly_stop_where_python_does():
    machines = [assembly_machine(engine) for engine in ("python", "native")]
    compare_stops(machines, ["hot", "hot", "asks", "cell"], ASSEMBLY_OPERANDS, 30, seed=1)


def test_random_conditions_on_basic_stop_where_python_does(basic_rom):
    machines = [Machine(basic_rom, seed=1, engine=engine) for engine in ("python", "native")]
    compare_stops(machines, ["4", "5", "7"], BASIC_OPERANDS, 12, seed=2)


def verdict_of_steps(expression, machine):
    """Whether the compiled condition holds, or None if it is left to Python."""
    if not isinstance(expression.code, compiled.NumberCode):
        return None
    pc, tester = machine.cpu.pc, conditions.Tester(machine.memory)
    tester.stack.set_cells(0, *machine.stack)
    tester.table.write(0, conditions.encode({pc: expression.code.steps}, machine.rom.code))
    try:
        opcode, _ = tester.test(pc, machine.cycles, machine.frames, len(machine.stack))
    except Fault:
        return None
    return opcode == STOP_OPCODE


@pytest.mark.parametrize("language", ["assembly", "basic"])
def test_compiled_values_are_exactly_pythons(basic_rom, language):
    machine, operands = assembly_machine("python"), ASSEMBLY_OPERANDS
    if language == "basic":
        machine, operands = Machine(basic_rom, seed=1, engine="python"), BASIC_OPERANDS
    random, debugger, verdicts = Random(3), Debugger(machine), []
    for _ in range(1000):
        machine.step(random.randint(1, 9))
        text = random.choice(["", "!"]) + f"({random_condition(random, operands, debugger)})"
        expression = Expression(text, machine)
        verdicts.append(verdict_of_steps(expression, machine))
        if verdicts[-1] is not None:
            assert verdicts[-1] == bool(expression.value()), text
    assert min(verdicts.count(True), verdicts.count(False)) > 250


@pytest.fixture
def evaluations(monkeypatch):
    """It gains an item each time that Python works out a condition."""
    found, value = [], Expression.value
    monkeypatch.setattr(Expression, "value", lambda self: found.append(self) or value(self))
    return found


@pytest.mark.parametrize(
    "condition",
    [
        "I == 3000",
        "I / 7 * 7 > 2999.5 && I < 3001",
        "A(I % 5) * 3 > 100 || B(1, 2) > 100 || I == 3000",
        'T$ == "X" || S$(1) == "X" || top[0, 0] == 1 || I == 3000 + $depth',
    ],
)
def test_python_sees_few_of_the_false_conditions_either_way(basic_rom, evaluations, condition):
    debugger = Debugger(Machine(basic_rom, seed=1, engine="native"))
    debugger.add_breakpoint("5", condition)
    assert debugger.resume().reason == "breakpoint"
    debugger.frame(300)
    assert debugger.resume(reverse=True).reason == "breakpoint"
    assert len(evaluations) < 500
    assert debugger.evaluate("I") == 3000


@pytest.mark.parametrize(("instruction", "reason"), [("wait", "frame"), ("drop", "fault")])
def test_a_breakpoint_between_frames_is_tested_before_the_next_begins(instruction, reason):
    """The register `frame` catches up with `$frame` as a frame begins."""
    rom = assemble(f"main: wait wait wait\nagain: {instruction}  jump main")
    debugger = Debugger(Machine(rom, engine="native"))
    debugger.add_breakpoint("again", "frame == $frame")
    assert debugger.frame(20).reason == reason


def test_a_breakpoint_before_idle_frames_is_tested_only_on_arrival():
    """Frame 1 ends at `again`, and has spent the cycles of the next nine frames too."""
    rom = assemble("main: wait  spend 1000  jump again\nagain: wait  jump again")
    debugger = Debugger(Machine(rom, clock=100, engine="native"))
    debugger.add_breakpoint("again", "$frame == 5")
    assert debugger.frame(5).reason == "frame"


def test_a_run_of_the_machine_itself_passes_nothing():
    debugger = Debugger(assembly_machine("native"))
    debugger.add_breakpoint("cell", "0")
    debugger.frame(3)
    assert debugger.machine.run(30, until="cell") == "until"


def test_a_search_through_one_endless_frame_can_be_interrupted():
    debugger = Debugger(Machine(assemble("main: jump main"), clock=10**8, engine="native"))
    debugger.add_breakpoint("main", "$depth")
    move = debugger.moves.resume()
    assert [move.advance(1) for _ in range(5)] == [None] * 5
    assert move.interrupt().reason == "interrupted"
    assert debugger.machine.frames == 0
