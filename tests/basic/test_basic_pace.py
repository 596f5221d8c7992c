"""BASIC takes the handheld's time. The figures are the first edition's, and mkII is faster."""

import pytest
from benchmarks.jobs import build_flat
from pace import published, seconds, time_stretch

from retrovm import Machine, Rom, load
from retrovm.session.direct.stopping import safe_places

from support import ROOT

OLD_ROM = ROOT / "tests/stored/formats/paced-2.rom"
OLD_TEXT = "FOR I=1 TO 2000\n IF I%50==0 THEN PRINT I:GLINE 0,0,I,191,2\nNEXT\nPRINT MAINCNTL\n"


def ended(folder, text):
    (folder / "timed.bas").write_text(text)
    machine = load(folder / "timed.bas", engine="python")
    assert machine.run() == "halted"
    return machine


def test_an_owners_timings_are_met():
    assert [abs(row.error) < 0.15 for row in published()] == [True] * 4


# Each row has a loop's body, and the microseconds that a turn of a like loop takes in a video.
@pytest.mark.parametrize(
    ("body", "filmed"),
    [
        ('LOCATE X,Y:PRINT "#"', 304),  # MARUBATS
        ("LOCATE 0,23:PRINT RND(1000)", 4563),  # NUMATK
        ("PRINT CHR$(I);", 424),  # SHADOWFO
        ("GPSET RND(226)+30,RND(191),2", 133),  # DOTGAME
        ("GLINE I,0,I,191,I", 159),  # MARUBATS
        ("GCLS" + ":GBOX 17,1,31,191,2" * 5, 16_000),  # ANOGAKKI
        ("GCIRCLE X,Y,84,1:GCIRCLE X,Y,88,1", 9100),  # ESCAPE3
        ('GPUTCHR X*8,Y*8,"BGU0",N,P,1:N=N+1', 785),  # RESOURCE
        ("BGPUT 0,I,K,0,0,0,0:BGPUT 1,I,K,0,0,0,0", 163),  # HOPPING
    ],
)
def test_a_command_takes_as_long_as_in_the_videos(body, filmed, tmp_path):
    machine = ended(tmp_path, f"FOR I=1 TO 50:{body}:NEXT")
    assert seconds(machine) * 1.3e6 / 50 == pytest.approx(filmed, rel=0.15)


def test_next_pays_again_for_its_limit(tmp_path):
    machine = ended(tmp_path, "FOR I=0 TO 1000-(S*50):NEXT I")  # VSSNAKE takes 51 ms.
    assert seconds(machine) * 1.3 == pytest.approx(0.051, rel=0.15)


@pytest.mark.parametrize("statement", ["A=B(I+1)*B(I+1)", "A=B(I+1)*B( I+1)"])
def test_a_text_that_was_compiled_before_costs_the_same(statement, tmp_path):
    machine = ended(tmp_path, f"{statement}:{statement}")
    costs = [each.operand for each in machine.cpu.program if each.mnemonic == "spend"][:2]
    microseconds = 1 + 7 * 8.5 + 3 * 1.5
    assert costs == [pytest.approx(microseconds / 1.3e6 * 60 * machine.clock, rel=0.01)] * 2


@pytest.mark.parametrize(
    ("huge", "whole"),
    [
        ("GLINE 30000,5,-1,5", "GLINE 255,5,-1,5"),
        ("GBOX -1,-1,9999,9999", "GBOX -1,-1,255,191"),
        ("GCIRCLE 9,9,500,1,0,90", "GCIRCLE 9,9,42,1,0,90"),
    ],
)
def test_a_huge_drawing_costs_no_more_than_the_largest(huge, whole, tmp_path):
    assert ended(tmp_path, huge).cycles == ended(tmp_path, whole).cycles


def test_a_cost_is_owed_by_the_frames_that_follow(tmp_path):
    machine = ended(tmp_path, "CLS:" * 31 + "?MAINCNTL")  # Each takes 3.2 ms of a frame's 16.7.
    assert machine.text() == "6"


def test_a_stretch_runs_from_one_hit_of_a_line_to_later_hits(tmp_path):
    (tmp_path / "waits.bas").write_text("INPUT N\n@L\nWAIT N\nGOTO @L")
    start, end = {"line": 4, "hit": 2}, {"line": 4, "hit": 10}
    stretch = {"input": [[1, {"type": "3\n"}, 0]], "start": start, "end": end}
    assert time_stretch(load(tmp_path / "waits.bas"), stretch) == pytest.approx(0.5)


def test_a_rom_of_0_2_keeps_its_pace():
    machine = load(OLD_ROM)
    assert (machine.run(), machine.frames, machine.cycles) == ("halted", 5, 2_136_358)


def test_the_race_with_sbc_keeps_that_pace_too(tmp_path):
    (tmp_path / "paced.bas").write_text(OLD_TEXT)
    machine = Machine(Rom.from_bytes(build_flat(tmp_path / "paced.bas")))
    assert (machine.run(), machine.frames) == ("halted", 5)
    assert machine.cycles == pytest.approx(2_136_358, rel=0.001)


def test_a_break_can_fall_only_between_statements_in_a_rom_of_any_release(tmp_path):
    for machine in load(OLD_ROM), ended(tmp_path, OLD_TEXT):
        after_no_wait = [
            machine.rom.map.place(address)
            for address in sorted(safe_places(machine))
            if machine.cpu.program[address - 1].mnemonic != "wait"
        ]
        assert [place.line for place in after_no_wait] == [1, 2, 2, 2, 3, 4]
