"""Going back to the instruction that last changed something in the picture."""

import pytest

from retrovm import Debugger, RetroError, load
from retrovm.session import history

from support import basic, boot

SCENE = """\
LOCATE 3,2:COLOR 0,4:PRINT "A"
GFILL 100,100,120,120,7
BGPUT 1,22,3,5,0,0,0:BGOFS 1,16,8
CHRSET "SPU1",0,"1"*64:SPSET 4,64,0,0,0,0:SPOFS 4,40,40
VSYNC 5
SPOFS 4,110,110,20
GPSET 101,101,9:VSYNC 1:GPSET 101,101,7
GPSET 5,150,9:VSYNC 1:GPSET 5,150,0
SPSET 5,64,0,0,0,0:SPOFS 5,200,100
SPANIM 5,3,4,2
@IDLE
VSYNC 1:GOTO @IDLE
"""


def played(machine, frames):
    debugger = Debugger(machine)
    debugger.frame(frames)
    return debugger


def blamed_line(debugger, stop):
    assert list(stop.writer) == debugger.machine.calls  # It is just before that instruction.
    return debugger.machine.rom.map.blame(stop.writer).line


@pytest.fixture(params=[0.0001, 1000], ids=["many checkpoints", "one checkpoint"])
def checkpoints(request, monkeypatch):
    monkeypatch.setattr(history, "CHECKPOINT_SECONDS", request.param)


@pytest.mark.parametrize(
    ("thing", "element", "line"),
    [
        ("top[3, 1+1]", "top[3,2]", 1),
        ("page[0,102,102]", "page[0,102,102]", 2),
        ("map[1,22,3]", "map[1,22,3]", 3),
        ("sprite[4]", "sprite[4].x", 6),
        ("sprite[5]", "sprite[5].pictures", 10),
        ("page[0,5,150]", "page[0,5,150]", 8),
        ("pixel[24,16]", "top[3,2]", 1),
        ("pixel[102,102]", "page[0,102,102]", 2),
        ("pixel[163,19]", "map[1,22,3]", 3),
        ("pixel[112,112]", "sprite[4].x", 6),
    ],
)
def test_it_names_the_programs_line(thing, element, line):
    debugger = played(basic(SCENE), 60)
    debugger.add_breakpoint("IDLE")
    stop = debugger.who_drew(thing)
    assert stop.element.startswith(element) and blamed_line(debugger, stop) == line


def test_asking_again_goes_further_back():
    debugger = played(basic(SCENE), 40)
    assert [debugger.who_drew("page[0,101,101]").change for _ in range(3)] == [
        (9, 7),
        (7, 9),
        (0, 7),
    ]


def test_an_old_change_that_was_undone_is_found(checkpoints):
    debugger = played(basic(SCENE), 400)
    assert debugger.who_drew("page[0,5,150]").change == (9, 0)


def test_what_is_wiped_and_redrawn_in_each_frame_was_drawn_in_the_last():
    debugger = played(boot("main: 0 top_text storeb\n65 top_text storeb\nwait jump main"), 50)
    stop = debugger.who_drew("top[0,0]")
    assert (stop.change, blamed_line(debugger, stop), debugger.machine.frames) == ((0, 65), 2, 49)


def test_an_old_change_in_the_middle_of_a_long_frame(checkpoints):
    delay = "3000 begin 1 sub dup not until drop"
    source = f".clock 100000\nmain: {delay}\n65 top_text storeb\n{delay}\nidle: wait jump idle"
    debugger = played(boot(source), 400)
    assert blamed_line(debugger, debugger.who_drew("top[0,0]")) == 3


@pytest.mark.parametrize(
    ("thing", "message"),
    [
        ("page[3,0,0]", "since the history began"),
        ("pixel[250,180]", r"top\[31,22\] has been as it is"),
        ("page[4,0,0]", "the page must be"),
        ("sprite[1,2]", "name one of"),
        ("", "name one of"),
    ],
)
def test_without_an_answer_the_machine_stays(thing, message):
    debugger = played(basic(SCENE), 30)
    before = debugger.machine.snapshot()
    with pytest.raises(RetroError, match=message):
        debugger.who_drew(thing)
    assert debugger.machine.snapshot() == before


def test_an_interrupted_search_comes_back():
    debugger = played(basic(SCENE), 30)
    before = debugger.machine.snapshot()
    move = debugger.moves.who_drew("top[3,2]")
    assert [move.advance(1) for _ in range(5)] == [None] * 5
    assert debugger.machine.snapshot() != before
    assert move.interrupt().reason == "interrupted"
    assert debugger.machine.snapshot() == before


@pytest.mark.parametrize("cell", ["top[1,1]", "top[4,3]", "top[7,5]", "top[0,0]"])
def test_it_agrees_with_a_watchpoint_run_backward(cell, checkpoints):
    parameters = {"xmax": 9, "ymax": 5}
    searching, watching = (Debugger(load("maze", seed=1, parameters=parameters)) for _ in range(2))
    searching.until("done")
    watching.until("done")
    watching.add_watchpoint(cell)
    assert searching.who_drew(cell).writer == watching.resume(reverse=True).writer
    assert searching.machine.cycles == watching.machine.cycles


def test_a_search_ends_though_its_limit_lies_inside_an_instruction():
    source = """.include "console.asm"
    main: 'A' 0 0 cell storeb
    busy: spend 70001  jump busy"""
    debugger = played(boot(source, clock=100_000), 9)
    search = debugger.moves.who_drew("top[0,0]")
    for _ in range(5000):
        if not search.is_done:
            search.advance(1)
    assert search.is_done and search.result.change == (0, ord("A"))
