"""The native engine against the interpreter, which defines the machine."""

import gc
import itertools
import json
import signal
import subprocess
import sys
import time
import weakref
from random import Random

import pytest
from random_roms import EDGES, compare_engines, random_rom

from retrovm import Debugger, Machine, assemble, isa, load
from retrovm.native import engine, regions, translated
from retrovm.running.loader import bundled_roms

from support import ROOT, basic, boot


@pytest.fixture
def at_once(monkeypatch):
    monkeypatch.setattr(engine, "HOT_SECONDS", 0)


@pytest.mark.parametrize("batch", range(4))
def test_random_programs(batch, at_once, monkeypatch):
    monkeypatch.setattr(regions, "MAX_NODES", [2500, 40][batch % 2])
    machines = []
    for seed in range(40 * batch, 40 * batch + 40):
        random = Random(seed)
        machines.append(compare_engines(random_rom(random), random, random.choice([300, 5000]), 12))
    assert {machine.ending for machine in machines} >= {None, "fault"}
    assert sum(m.hybrid.native_cycles for m in machines) > sum(m.cycles for m in machines) / 3


@pytest.mark.parametrize(
    "name", [*bundled_roms(), *sorted((ROOT / "examples").glob("*.bas"))], ids=str
)
def test_bundled_programs(name):
    rom = load(name).rom
    machine = compare_engines(rom, Random(1), rom.clock, 40)
    assert machine.hybrid.native_cycles > 0


TWO_IN = [row for row in isa.BY_MNEMONIC.values() if isa.arity(row.effect) == (2, 1)]


@pytest.mark.parametrize("row", TWO_IN, ids=lambda row: row.mnemonic)
def test_arithmetic_at_its_edges(row, at_once):
    """With the second operand in a variable, and as each constant."""
    operations = [f"{row.mnemonic} {bits}" for bits in (0, 12)] if row.operand else [row.mnemonic]
    pieces = list(itertools.product(["b", *EDGES[:10]], operations))
    lines = (f"at{i}: a {second} {do} wait &at{i} jumpi" for i, (second, do) in enumerate(pieces))
    rom = assemble(".var a, b\n" + "\n".join(lines))
    machines = [Machine(rom, engine=name) for name in ("python", "native")]
    for (i, (second, _)), a in itertools.product(enumerate(pieces), EDGES[:10]):
        for b in EDGES[:10] if second == "b" else [0]:
            for machine in machines:
                machine.cpu.pc, machine.ending = rom.map.label(f"at{i}"), None
                machine.cpu.stack.clear()
                machine["a"], machine["b"] = a, b
                machine.run(1)
            first, other = ((m.stack, m.error, m.cycles) for m in machines)
            assert first == other
    assert machines[1].hybrid.native_cycles > machines[1].cycles / 4


def test_a_slow_path_that_turns_out_common_is_translated(at_once, monkeypatch):
    monkeypatch.setattr(translated, "RARE_CALLS", 5)
    long = "n 1 add set n " * 30
    source = f".var n\nmain: often jump main\noften: 1 if long endif ret\nlong: {long} ret"
    machine = compare_engines(assemble(source), Random(2), 20_000, 20)
    assert machine.hybrid.native_cycles > 0.8 * machine.cycles


@pytest.mark.parametrize(
    "source",
    [
        "main: begin 20 down drop 0 until\ndown: 1 sub dup if down endif ret",
        "main: begin 20 ping drop 0 until\nping: 1 sub dup if pong endif ret\npong: ping ret",
        f"main: begin buttons 1024 eq if {'spend 0x10000000 ' * 9} endif 0 until",
        '.var n\nmain: "ABAABAAABAAAABAAAAABB" over 12 rnd add 9 rnd find n add set n jump main',
    ],
    ids=["recursion", "mutual", "huge spends", "find"],
)
def test_awkward_programs(source, at_once):
    machine = compare_engines(assemble(source), Random(3), 20_000, 12)
    assert machine.hybrid.native_cycles > 0 and not machine.ending


@pytest.mark.parametrize(
    "call",
    [
        *("n sys sin", "n sys cos", "any sys sin", "any sys cos", "any any sys atan"),
        *(
            "n 15 and 8 sub  n 4 shr 15 and 8 sub  sys atan",
            "n n mul 1 shr sys sqrt",
            "any 1 shr sys sqrt",
        ),
        *("any 10 sar 8192 sys pow", "n 4096 sys pow", "any n 99999 sys scale"),
    ],
)
def test_maths_in_native_code(call, at_once):
    source = f"""
        .var n = -7000, sum
        main: {call}  sum 31 mul add set sum  n 1 add set n  jump main
        any: 65536 rnd 16 shl 65536 rnd or  32 rnd sar ret"""
    machine = compare_engines(assemble(source), Random(1), 30_000, 12)
    assert machine["n"] > -5000 and machine.hybrid.native_cycles > machine.cycles / 2


@pytest.mark.parametrize(
    "call", ["-1 sys sqrt", "1 1 0 sys scale", "0x7FFFFFFF 3 2 sys scale", "0x400000 8192 sys pow"]
)
def test_maths_that_faults(call, at_once):
    source = f"main: frame 3 eq if {call} endif jump main"
    assert compare_engines(assemble(source), Random(1), 2000, 12).ending == "fault"


def test_a_loop_is_entered_wherever_it_was_first_seen(monkeypatch):
    monkeypatch.setattr(engine, "WARM_UP_SECONDS", 0)
    machine = boot("main: 20 down drop jump main\ndown: begin 1 sub dup not until ret")
    machine.run(100)
    assert machine.hybrid.native_cycles > 0


def test_ctrl_c_inside_a_service_is_raised_with_the_machine_whole(at_once):
    source = ".var n\nmain: n 1023 and sys exp n add set n  jump main"
    machine, expected = boot(source, engine="native"), boot(source, engine="python")
    machine.run(2)
    port = machine.cpu.ports[0]

    def interrupting(angle):
        if machine.hybrid._translated.runtime.services == 3:
            machine.cpu.ports[0] = port
            signal.raise_signal(signal.SIGINT)
        return port.call(angle)

    machine.cpu.ports[0] = port._replace(call=interrupting)
    with pytest.raises(KeyboardInterrupt):
        machine.run(50)
    machine.run(60 - machine.frames)
    expected.run(60)
    assert machine.snapshot() == expected.snapshot()


def test_the_debugger_goes_back_through_native_code():
    results = []
    for name in ("python", "native"):
        debugger = Debugger(basic("FOR I=1 TO 20000:A(I%10)=I:NEXT\n@E\nEND", engine=name))
        debugger.until("E")
        debugger.stepi(500, reverse=True)
        results.append(debugger.machine.snapshot())
    assert results[0] == results[1] and debugger.machine.hybrid.native_cycles > 0


def test_translating_in_the_background():
    machine, expected = (load("maze", seed=4, engine=name) for name in ("auto", "python"))
    machine.hybrid.in_background = True
    start, give_up = machine.snapshot(), time.monotonic() + 60
    while not machine.hybrid.native_cycles and time.monotonic() < give_up:
        machine.restore(start)
        machine.run(100)
    expected.run(100)
    assert machine.hybrid.native_cycles and machine.snapshot() == expected.snapshot()


def test_a_view_outlives_its_machine_and_then_all_is_freed(at_once):
    machine = boot("main: 7 top_text storeb jump main", engine="native")
    machine.run(2)
    view, buffer = machine.memory.view, weakref.ref(machine.memory.view.obj)
    del machine
    gc.collect()
    assert view[0x2000] == 7
    del view
    gc.collect()
    assert buffer() is None


def in_a_process(prelude, *arguments):
    code = (
        f"import sys\n{prelude}\nfrom retrovm.cli.main import retrovm\nretrovm({list(arguments)})"
    )
    code += "\nprint(bool(sys.modules.get('wasmtime')))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    result, imported = done.stdout.splitlines()
    return json.loads(result), imported == "True"


@pytest.mark.parametrize("name", ["auto", "native"])
def test_without_wasmtime(name):
    run = ("maze", "--json", "--seed", "1", "--frames", "60", "--engine", name)
    result, imported = in_a_process("sys.modules['wasmtime'] = None", *run)
    expected = load("maze", seed=1, engine="python")
    expected.run(60)
    assert (result["cycles"], result["top"], imported) == (expected.cycles, expected.codes(), False)


def test_a_short_run_pays_no_import():
    assert not in_a_process("", "maze", "--json", "--frames", "1")[1]
