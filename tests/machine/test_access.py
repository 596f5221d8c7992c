"""A script calls one routine, and reads and writes memory."""

import pytest

from retrovm import RetroError, load
from retrovm.devices.host import Host
from retrovm.formats import ptc

from support import basic, boot

GAME = """
.var count
    11 22 call play  halt
play: 33
tick: get count 1 add set count  wait  jump tick
split: dup 10 div  swap 10 mod  ret
sum: 0 swap begin dup while  dup rot add swap 1 sub  repeat drop ret
pause: wait wait get buttons ret
outer: call inner ret
inner: 1 0 div ret
quit: halt
spin: jump spin
last: ret
"""


@pytest.fixture(params=["python", "native"])
def machine(request):
    return boot(GAME, engine=request.param, clock=5000)


def test_a_routine_takes_and_leaves_cells(machine):
    assert machine.call("split", 47) == [4, 7]
    assert machine.call("last", 1, 0xFFFF_FFFF) == [1, -1]
    assert machine.call("last") == []


def test_both_engines_count_the_same_cycles_over_many_frames():
    machines = [boot(GAME, engine=engine, clock=5000) for engine in ("python", "native")]
    for machine in machines:
        assert [machine.call("sum", 5000) for _ in range(3)] == [[5000 * 5001 // 2]] * 3
    assert machines[0].snapshot() == machines[1].snapshot()


def test_frames_and_input_go_on_in_a_routine_that_waits(machine):
    machine.press("a", after=2)
    assert (machine.call("pause"), machine.frames) == ([16], 2)


@pytest.mark.parametrize(
    ("routine", "message"),
    [
        ("outer", r"faulted: Division by zero at \S+:10\n.*\n  in inner .*\n.* outer \S+$"),
        ("split", "faulted: Stack underflow"),
        ("quit", r"'quit' halted at \S+:11"),
        ("spin", r"not returned after 5 frames, and is at \S+:12"),
        ("splat", "no label 'splat'; did you mean 'split'"),
        (3, "named by its label"),
    ],
)
def test_the_program_runs_on_after_a_call_that_fails(machine, routine, message):
    machine.run(3)
    with pytest.raises(RetroError, match=message):
        machine.call(routine, frames=5)
    assert (machine.run(2), machine["count"], machine.stack) == ("frames", 5, [11, 22, 33])
    assert len(machine.calls) == 2


def test_a_stop_is_not_reported_again_after_a_call(machine):
    machine.run(until="tick")
    machine.call("last")
    assert (machine.run(until="tick"), machine["count"]) == ("until", 1)


def test_a_fault_outlasts_a_call():
    machine = boot("drop\none: 1 ret")
    machine.run()
    assert machine.call("one") == [1]
    assert machine.error.startswith("Stack underflow")


def test_a_basic_subroutine_is_refused():
    machine = basic('END\n@HELLO\nPRINT "HI"\nRETURN')
    with pytest.raises(RetroError, match="call is for assembly"):
        machine.call("@HELLO")


def test_memory_by_name_and_by_address():
    machine = boot(GAME)
    machine.write("count", [1, 2])
    machine[0x2000] = -2
    assert (machine["count"], machine[0x2000]) == (0x201, -2)
    assert machine.read(0x2000, 4) == b"\xfe\xff\xff\xff"


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda m: m[-1], "an address must be from 0"),
        (lambda m: m[1.5], "an address must be from 0"),
        (lambda m: m[m.memory.size - 3], "4 bytes at .* pass the end of memory"),
        (lambda m: m.read("count", -1), "a length must be from 0"),
        (lambda m: m.write("count", 4), "must be bytes.* not int"),
        (lambda m: m.write("count", "hi"), "must be bytes.* not str"),
        (lambda m: m.write("count", [1, 256]), "a byte must be from 0 to 255"),
        (lambda m: m.call("last", 1.5), "a cell must be from"),
        (lambda m: m.call("last", *[0] * 100_000), "the stack holds"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(mistake, message):
    machine = boot(GAME)
    before = machine.snapshot()
    with pytest.raises(RetroError, match=message):
        mistake(machine)
    assert machine.snapshot() == before


def test_load_takes_a_folder_of_assets(tmp_path):
    (tmp_path / "art").mkdir()
    picture = ptc.File("SKY", "GRP", bytes([9]) * 256 * 192)
    (tmp_path / "art" / "SKY.PTC").write_bytes(ptc.to_sd(picture))
    game = tmp_path / "game.bas"
    game.write_text('LOAD "GRP0:SKY",0\nPRINT GSPOIT(5,5)')
    machine = load(game, assets=str(tmp_path / "art"))
    machine.run(9)
    assert machine.text().split()[0] == "9"
    for wrong in ({"assets": tmp_path / "no"}, {"saves": game}, {"saves": ".", "host": Host()}):
        with pytest.raises(RetroError):
            load(game, **wrong)


def test_a_routine_that_faults_leaves_the_programs_own_fault_as_it_was():
    machine = boot("main: 99 0 0 0 sys beep halt\nloud: 1 0 200 0 sys beep ret")
    machine.run()
    with pytest.raises(RetroError, match="volume is 200"):
        machine.call("loud")
    assert "effect is 99" in machine.error


def test_a_call_that_fails_in_a_recursion_leaves_the_program_its_locals():
    source = """
        main: 2 count_up  halt
        count_up: .local .n
            dup set .n  9 eq if  1 0 div  endif
            .n if  .n 1 sub count_up  else  wait  endif
            .n ret
    """
    machine = boot(source)
    machine.run(1)
    with pytest.raises(RetroError, match="Division by zero"):
        machine.call("count_up", 11)
    machine.run()
    assert machine.stack == [0, 1, 2]
