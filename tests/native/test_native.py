"""The native engine against the interpreter, which defines the machine."""

import functools
import gc
import itertools
import json
import os
import signal
import subprocess
import sys
import threading
import time
import weakref
from pathlib import Path
from random import Random

import pytest
from random_roms import EDGES, compare_engines, random_rom

from retrovm import Debugger, Machine, assemble, isa, load
from retrovm import machine as machine_module
from retrovm.devices.base import Device, Layout, service
from retrovm.devices.registry import DEVICES, SERVICES
from retrovm.host.location import bundled_roms
from retrovm.native import engine, modules, regions, runtime, translated, translator
from retrovm.replay.tape import Tape
from retrovm.system import cache

from support import ROOT, basic, boot

pytestmark = pytest.mark.own_cache  # Another test's translations would change what runs.

NEVER = 2**60


@functools.cache
def interpreted_maze_cycles():
    machine = load("maze", seed=1, engine="python")
    machine.run(until="done")
    return machine.cycles


@pytest.fixture
def at_once(monkeypatch):
    monkeypatch.setattr(translated, "EAGER_JIT_THRESHOLD", 0)


@pytest.fixture(params=["interpreted", "translated"])
def share(request, monkeypatch):
    """Runs a test in both of the module's ways. Gives the share of some machines' cycles so run."""
    is_translated = request.param == "translated"
    monkeypatch.setattr(translated, "EAGER_JIT_THRESHOLD", 0 if is_translated else NEVER)

    def measure(*machines):
        in_regions = sum(machine.native.region_cycles for machine in machines)
        interpreted = sum(machine.native.module_cycles for machine in machines) - in_regions
        return (in_regions if is_translated else interpreted) / sum(m.cycles for m in machines)

    return measure


@pytest.mark.parametrize("batch", range(4))
def test_random_programs(batch, share, monkeypatch):
    monkeypatch.setattr(regions, "MAX_NODES", [2500, 40][batch % 2])
    machines = []
    for seed in range(40 * batch, 40 * batch + 40):
        random = Random(seed)
        machines.append(compare_engines(random_rom(random), random, random.choice([300, 5000]), 12))
    assert {machine.ending for machine in machines} >= {None, "fault"}
    assert share(*machines) > 1 / 3


@pytest.mark.parametrize(
    "name", [*bundled_roms(), *sorted((ROOT / "examples").glob("*.bas"))], ids=str
)
def test_bundled_programs(name):
    rom = load(name).rom
    machine = compare_engines(rom, Random(1), rom.clock, 40)
    assert machine.native.module_cycles > 0.9 * machine.cycles


TWO_IN = [row for row in isa.BY_MNEMONIC.values() if isa.arity(row.effect) == (2, 1)]


@pytest.mark.parametrize("row", TWO_IN, ids=lambda row: row.mnemonic)
def test_arithmetic_at_its_edges(row, share):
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
    assert share(machines[1]) > 1 / 4


def test_a_slow_path_that_turns_out_common_is_translated(at_once):
    long = "n 1 add set n " * 30
    source = f".var n\nmain: often jump main\noften: 1 if long endif ret\nlong: {long} ret"
    machine = compare_engines(assemble(source), Random(2), 20_000, 20)
    assert machine.native.region_cycles > 0.8 * machine.cycles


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
def test_awkward_programs(source, share):
    machine = compare_engines(assemble(source), Random(3), 20_000, 12)
    assert share(machine) > 0 and not machine.ending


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
def test_maths_in_native_code(call, share):
    source = f"""
        .var n = -7000, sum
        main: {call}  sum 31 mul add set sum  n 1 add set n  jump main
        any: 65536 rnd 16 shl 65536 rnd or  32 rnd sar ret"""
    machine = compare_engines(assemble(source), Random(1), 30_000, 12)
    assert machine["n"] > -5000 and share(machine) > 1 / 2


@pytest.mark.parametrize(
    "call", ["-1 sys sqrt", "1 1 0 sys scale", "0x7FFFFFFF 3 2 sys scale", "0x400000 8192 sys pow"]
)
def test_maths_that_faults(call, share):
    source = f"main: frame 3 eq if {call} endif jump main"
    assert compare_engines(assemble(source), Random(1), 2000, 12).ending == "fault"


@pytest.mark.parametrize(
    "source",
    [
        "main: frame 2 lt if &one else &two endif calli jump main\ntwo: n 2 add set n ret",
        f"main: often jump main\noften: frame 1 gt if long endif ret\nlong: {'one ' * 5} ret",
    ],
    ids=["computed call", "rare call"],
)
def test_a_wrong_guess_is_mended_for_good(source):
    source += "\n.var n\none: n 1 add set n ret"
    for _ in range(2):  # The second machine has what the first left on disk.
        machine = boot(source, engine="native", clock=10**6)
        machine.run(5)
        before = machine.native.region_cycles
        machine.run(1)
        assert machine.native.region_cycles - before > 0.99 * 10**6


def test_inlining_cannot_swell_a_region(monkeypatch):
    sizes, translate = [], translator.translate

    def measure(region, *rest):
        sizes.append(len(region.nodes))
        return translate(region, *rest)

    monkeypatch.setattr(translator, "translate", measure)
    source = (
        f".var n\nmain: {'r ' * 500} jump main\nr: n jnz slow ret\nslow: {'n set n ' * 180} ret"
    )
    machine = boot(source, engine="native")
    machine.run(2)
    assert regions.MAX_NODES <= max(sizes) <= regions.MAX_NODES + 400


def test_a_region_that_wasmtime_refuses_is_interpreted(monkeypatch):
    monkeypatch.setattr(translator, "translate", lambda *_: ("(module (nonsense))", {}))
    machine = load("maze", seed=1, engine="native")
    machine.run(until="done")
    assert (machine.cycles, machine.native.region_cycles) == (interpreted_maze_cycles(), 0)


@pytest.mark.parametrize(
    ("work", "cycles"), [("0 99 sys clear_sprites", 32), ("0 4096 0 1 find drop", 1035)]
)
def test_slow_work_gives_the_host_its_turns(work, cycles, monkeypatch):
    machine = boot(f"main: {work} jump main", engine="native", clock=10**9)
    machine.run(cycles=20_000 * cycles)
    visits = count_visits(monkeypatch)
    machine.run(cycles=200_000 * cycles)
    assert len(visits) >= 4


def test_a_loop_is_entered_wherever_it_was_first_seen():
    machine = boot(
        "main: 20 down drop jump main\ndown: begin 1 sub dup not until ret", engine="native"
    )
    machine.run(100)
    assert machine.native.region_cycles > 0


def test_ctrl_c_is_raised_with_the_machine_whole():
    source = ".var n\nmain: n 1023 and sys exp n add set n  jump main"
    machine, expected = (boot(source, engine="native", clock=10**6) for _ in range(2))
    machine.run(5)
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        machine.run()
    expected.run(cycles=machine.cycles)
    assert machine.snapshot() == expected.snapshot()


def count_visits(monkeypatch):
    visits, run = [], runtime.Runtime.run
    monkeypatch.setattr(runtime.Runtime, "run", lambda *call: visits.append(1) or run(*call))
    return visits


def play_firefly(machine):
    random = Random(5)
    for _ in range(150):
        after, frames = random.randrange(600), random.randint(1, 30)
        machine.press(random.choice(["a", "left", "right", "up", "down"]), frames, after=after)
        machine.touch(random.randrange(256), random.randrange(192), 3, after=random.randrange(600))
    machine.type("HI", after=333)


def test_a_game_runs_many_frames_for_each_visit(monkeypatch):
    monkeypatch.setattr(translated, "EAGER_JIT_THRESHOLD", NEVER)
    visits = count_visits(monkeypatch)
    machines = [load("firefly", seed=1, engine=name) for name in ("python", "native")]
    for machine in machines:
        play_firefly(machine)
        machine.insert_tape()
        machine.run(600)
    assert machines[0].snapshot() == machines[1].snapshot()
    assert vars(machines[0].tape) == vars(machines[1].tape)
    assert 0 < len(visits) < 30

    replay = load("firefly", seed=1, engine="native")
    replay.insert_tape(Tape(600, machines[0].tape.changes))
    replay.run(600)
    assert replay.snapshot().memory == machines[0].snapshot().memory


def test_listeners_and_the_player_see_every_frame():
    machine, seen = load("firefly", engine="native"), []
    machine.set_player(lambda: seen.append(("begin", machine.frames)) or machine_module.IDLE)
    machine.call_after_each_frame(lambda: seen.append(("end", machine.frames - 1)))
    machine.run(50)
    assert seen == [(moment, frame) for frame in range(50) for moment in ("begin", "end")]


def test_a_song_that_was_restored_is_parsed_on_the_host():
    source = '0 "T250 [CDEFG]" sys play_text\nmain: wait jump main'
    expected, machine = boot(source, engine="python"), boot(source, engine="native")
    expected.run(3)
    machine.restore(expected.snapshot())
    expected.run(100)
    machine.run(100)
    assert machine.snapshot() == expected.snapshot()


def test_costly_services_give_the_host_its_turns(monkeypatch):
    visits = count_visits(monkeypatch)
    source = "main: 0 0 9 9 frame 255 and sys fill_box jump main"
    machines = [boot(source, engine=name, clock=10**6) for name in ("python", "native")]
    for machine in machines:
        machine.run(2)
    assert machines[0].snapshot() == machines[1].snapshot()
    assert len(visits) >= 2 * 10**6 // 124 * 100 // engine.MAX_WORK


class Counter(Device):
    """A device in ordinary Python, which the translator would refuse"""

    layout = Layout(0xC00)

    def begin_frame(self):
        self.memory.set(0xC00, sum([self.memory.get(0xC00), 1]))

    def end_frame(self):
        self.memory.set(0xC04, int(str(self.memory.get(0xC00)) * 2))

    @service("n -- digits")
    def digits(self, n):
        return len(str(n))


def test_a_device_in_ordinary_python_still_works(at_once, monkeypatch):
    monkeypatch.setattr(machine_module, "DEVICES", (*DEVICES, Counter))
    monkeypatch.setitem(SERVICES, "digits", Counter.services()[0])
    source = ".var sum\nmain: 0xC04 load sys digits sum add set sum  wait jump main"
    machine = boot(source, engine="native")
    machine.run(12)
    assert (machine["sum"], machine.memory.get(0xC04)) == (1 + 9 * 2 + 2 * 4, 1212)
    assert machine.native.region_cycles > 0


def cached_files():
    return sorted(Path(os.environ["RETROVM_HOME"], "cache").iterdir())


def dig(monkeypatch):
    """A maze, with nothing remembered from earlier in this process but what is on disk."""
    compiled, compile_text = [], modules.compile_text
    with monkeypatch.context() as patch:
        patch.setattr(modules, "compile_text", lambda t: compiled.append(t) or compile_text(t))
        machine = load("maze", seed=1, engine="native")
        machine.run(until="done")
    assert machine.cycles == interpreted_maze_cycles()
    assert machine.native.region_cycles > machine.cycles / 2
    return len(compiled)


def test_translations_are_kept_on_disk(monkeypatch):
    counts = [dig(monkeypatch) for _ in range(4)]
    assert counts[0] > 0 and counts[-1] == 0


def share_in_regions(frames, step=1, engine="auto"):
    """Of a loop that runs some 75,000 instructions in a frame."""
    rom = assemble(f".clock 100000\n0\nagain: {step} add jump again")
    machine = Machine(rom, engine=engine)
    machine.start_engine()
    machine.run(frames)
    return machine.native.region_cycles / machine.cycles


def test_a_short_run_is_translated_only_when_its_rom_is_run_again():
    assert share_in_regions(20) == 0
    assert share_in_regions(20) > 0.9
    assert share_in_regions(20, step=2) == 0


def test_a_long_first_run_is_translated():
    assert share_in_regions(1000) > 0.8


def test_the_native_engine_translates_a_short_first_run():
    assert share_in_regions(20, engine="native") > 0.9


@pytest.mark.parametrize(
    "spoil",
    [lambda data: data[:-1], lambda data: b"", lambda data: data[:-99] + bytes([~data[-99] & 255])],
    ids=["cut", "empty", "changed"],
)
def test_a_damaged_cache_costs_only_time(spoil, monkeypatch):
    dig(monkeypatch)
    for path in cached_files():
        path.write_bytes(spoil(path.read_bytes()))
    assert dig(monkeypatch) > 0


def test_a_stale_cache_is_not_used(monkeypatch):
    for _ in range(3):
        dig(monkeypatch)
    monkeypatch.setattr(cache, "source_digest", lambda *parts: "another source")
    assert dig(monkeypatch) > 0


def test_a_cache_that_cannot_be_written_costs_only_time(monkeypatch):
    Path(os.environ["RETROVM_HOME"], "cache").write_text("a file is in the way")
    assert dig(monkeypatch) > 0


def test_the_cache_forgets_what_was_used_longest_ago(monkeypatch):
    monkeypatch.setattr(cache, "MAX_TOTAL_BYTES", 250)
    for age, key in enumerate(["used again", "old"]):
        cache.write(key, bytes(100))
        newest = max(cached_files(), key=lambda path: path.stat().st_mtime)
        os.utime(newest, (age, age))
    assert cache.read("used again") == bytes(100)
    cache.write("new", bytes(100))
    assert [cache.read(key) is None for key in ("used again", "old", "new")] == [False, True, False]


def test_the_debugger_goes_back_through_native_code():
    results = []
    for name in ("python", "native"):
        debugger = Debugger(basic("FOR I=1 TO 20000:A(I%10)=I:NEXT\n@E\nEND", engine=name))
        debugger.until("E")
        debugger.stepi(500, reverse=True)
        results.append(debugger.machine.snapshot())
    assert results[0] == results[1] and debugger.machine.native.region_cycles > 0


def test_translating_in_the_background():
    machine, expected = (load("maze", seed=4, engine=name) for name in ("auto", "python"))
    machine.avoid_pauses()
    start, give_up = machine.snapshot(), time.monotonic() + 60
    while not machine.native.region_cycles and time.monotonic() < give_up:
        machine.restore(start)
        machine.run(100)
    expected.run(100)
    assert machine.native.region_cycles and machine.snapshot() == expected.snapshot()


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
    patient = "from retrovm.native import engine; engine.WARM_UP_SECONDS = 600"
    assert not in_a_process(patient, "maze", "--json", "--frames", "1")[1]
