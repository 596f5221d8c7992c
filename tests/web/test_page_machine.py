"""The machine in an exported page is the desktop's, to the cycle and the pixel."""

from random import Random

import pytest
from compare_page import BUNDLED, differences
from random_roms import random_rom

from retrovm import Machine, load
from retrovm.host.program import locate, open_program
from retrovm.web.exporter import prepare

from support import ROOT

FILES = """\
MEM$="KEPT":SAVE "MEM:ONE":?RESULT;
RENAME "MEM:ONE","TWO":?RESULT;
MEM$="":LOAD "mem:two",0:?RESULT;MEM$;
DELETE "MEM:TWO":LOAD "MEM:TWO",0:?RESULT
GCIRCLE 99,99,50,9:SAVE "GRP0:RING":GCLS:LOAD "GRP0:RING",0
CHRSET "BGF0",65,"F"*64:SAVE "BGF0:FONT":CHRINIT "BGF0":LOAD "BGU1:FONT",0
BGPUT 0,3,3,256+65,0,0,0
?DATE$;TIME$:FILES
"""
ENDINGS = {
    "halt": "1 2 add drop halt",
    "fail": 'inner ret\ninner: ( -- never ) "No way" fail',
    "division": "1 0 div drop halt",
    "overflow": "0x7FFFFFFF 1 addv drop halt",
    "service": "99 0 0 0 sys beep halt",
    "name": '"XYZ:A" sys load_file drop halt',
    "recursion": "main halt",
    "largest quotient": "0x80000000 -1 div print_number halt",
    "long search": "0 200 0 100 find print_number halt",
}


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_roms(chromium, name):
    assert differences(chromium, locate(name).path) == []


def test_every_service(chromium):
    assert differences(chromium, ROOT / "tests/stored/formats/devices/every.asm") == []


def test_files_and_the_date(chromium, tmp_path):
    (tmp_path / "files.bas").write_text(FILES)
    assert differences(chromium, tmp_path / "files.bas", frames=30) == []


def test_maps_and_sub_palettes(chromium):
    assert differences(chromium, ROOT / "examples/carrots/carrots.bas", frames=120) == []


@pytest.mark.parametrize("name", ENDINGS)
def test_ways_to_end(chromium, tmp_path, name):
    path = tmp_path / "end.asm"
    path.write_text(f'.include "console.asm"\nmain: {ENDINGS[name]}')
    machine = load(path)
    assert machine.run(30) in ("halted", "fault")
    assert differences(chromium, path, frames=30) == []


def test_a_fault_in_basic_names_the_programs_own_lines(chromium, tmp_path):
    (tmp_path / "bad.bas").write_text("GOSUB @A\n@A\nDIM A(2):A(5)=1")
    assert differences(chromium, tmp_path / "bad.bas", frames=5) == []


@pytest.mark.parametrize("seed", range(6))
def test_random_roms(open_page, tmp_path, seed):
    rom = random_rom(Random(seed))
    (tmp_path / "random.rom").write_bytes(rom.to_bytes())
    (tmp_path / "random.html").write_text(
        prepare(open_program(tmp_path / "random.rom")).html(), "utf-8"
    )
    report = open_page(tmp_path / "random.html").evaluate("retrovm.run(5)")
    machine = Machine(rom, seed=1, engine="python")
    assert (report["status"], report["cycles"]) == (machine.run(5), machine.cycles)
