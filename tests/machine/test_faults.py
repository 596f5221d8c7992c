"""A fault says which argument was wrong, what it was, and what is allowed."""

import ast
import re
from random import Random

import pytest

from retrovm import Machine, RetroError, Rom, assemble, isa, load
from retrovm.devices.registry import DEVICES, SERVICES
from retrovm.errors import Fault
from retrovm.formats.rom_file import FORMAT
from retrovm.memory import RAM_START, Memory

from support import ROOT, basic, boot, run

SIZES = "8, 16 or 32 each way, or else 32x64, 64x32 or 64x64"
UNSET = "id is 3, but must be a sprite that has been set on the upper screen"
LONG_NAME = 'the name is "HIGHSCORE", but must be 1 to 8 letters, digits or underscores'
ILLEGAL, RANGE, SUBSCRIPT = "Illegal function call", "Out of range", "Subscript out of range"

# fmt: off
ASSEMBLY = [
    ("0 0 0 0 0 0 24 24 sys set_sprite", ILLEGAL,
     f"set_sprite: width x height is 24x24, but must be {SIZES}"),
    ("3 0 0 0 sys move_sprite", ILLEGAL, f"move_sprite: {UNSET}"),
    ('"MEM:HIGHSCORE" sys save_file', ILLEGAL, f"save_file: {LONG_NAME}"),
    ("99 0 0 0 sys beep", RANGE, "beep: effect is 99, but must be from 0 to 69"),
    ('5 "C" sys define_song', RANGE, "define_song: song is 5, but must be from 128 to 255"),
    ("0 50 0 sys play_song", RANGE,
     "play_song: song is 50, but must be from 0 to 29 or from 128 to 255"),
    ('0 "CDE!FG" sys play_text', "Illegal MML",
     'play_text: the MML goes wrong from character 4, "!FG" after "CDE"'),
    ('128 "!" sys define_song', "Illegal MML",
     'define_song: the MML goes wrong from character 1, "!"'),
    ('palettes "12345G" sys set_colour', ILLEGAL,
     'set_colour: digit 6 is "G", but must be 0-9 or A-F'),
    ("-2048 sys sqrt", ILLEGAL, "sqrt: n is -0.5, but must be 0 or more"),
]
BASIC = [
    ("SPSET 0,0,0,0,0,0,24,24", ILLEGAL, f"SPSET: width x height is 24x24, but must be {SIZES}"),
    ("CLS:SPOFS 3,1,1", ILLEGAL, f"SPOFS: {UNSET}"),
    ('SAVE "MEM:HIGHSCORE"', ILLEGAL, f"SAVE: {LONG_NAME}"),
    ("gcls 256", RANGE, "GCLS: colour is 256, but must be from 0 to 255"),
    ("COLOR 16", RANGE, "COLOR: ink is 16, but must be from 0 to 15"),
    ("COLOR 0,16", RANGE, "COLOR: background is 16, but must be from 0 to 15"),
    ('?"GPAGE":GCOLOR 256 \'COLOR', RANGE, "GCOLOR: colour is 256, but must be from 0 to 255"),
    ('?LEFT$("A",-1)', RANGE, "LEFT$: count is -1, but must be 0 or more"),
    ("DIM A(-2)", RANGE, "DIM: size is -2, but must be 0 or more"),
    ("ICONSET 4,0", RANGE, "ICONSET: slot is 4, but must be from 0 to 3"),
    ("ICONSET 0,64", RANGE, "ICONSET: icon is 64, but must be from 0 to 63"),
    ("BGCLIP 0,0,0,24", RANGE, "BGCLIP: row2 is 24, but must be from 0 to 23"),
    ("GPRIO 4:ICONCLR 0", RANGE, "GPRIO: depth is 4, but must be from 0 to 3"),
    ("GPRIO 0:ICONCLR 4", RANGE, "ICONCLR: slot is 4, but must be from 0 to 3"),
    ('COLOR 16:GPUTCHR 0,0,"BGU0",0,0,1', RANGE, "COLOR: ink is 16, but must be from 0 to 15"),
    ('COLOR 1:GPUTCHR 0,0,"BGU0",0,16,1', RANGE,
     "GPUTCHR: palette is 16, but must be from 0 to 15"),
    ("GFILL 0,0,1,1,1:GCLS 256", RANGE, "GCLS: colour is 256, but must be from 0 to 255"),
    ("GCLS 1:GFILL 0,0,1,1,256", RANGE, "GFILL: colour is 256, but must be from 0 to 255"),
    ('?MID$(CHR$(256),0,1)', RANGE, "CHR$: code is 256, but must be from 0 to 255"),
    ('?MID$(CHR$(65),-1,1)', RANGE, "MID$: start is -1, but must be 0 or more"),
    ("FOR I=1 TO 2:GCOLOR 1:GCOLOR 1:GPSET 0,0,I*200:NEXT", RANGE,
     "GPSET: colour is 400, but must be from 0 to 255"),
    ("SORT 0,1,A:RSORT 0,-1,A", RANGE, "RSORT: count is -1, but must be 0 or more"),
    ('?ASC("")', "Syntax error", "ASC"),
    ("IF 0 THEN CLS 1 ELSE A=(1", "Syntax error", "expected ')'"),
    ('CLS:A=1 "\\"', "Syntax error", "expected a statement, not '\"\\\"'"),
    ("ON 0 GOTO @AWAY", "Undefined label", "there is no @AWAY"),
    ("?HEX$(1,6)", RANGE, "HEX$: the number of digits is 6, but must be from 1 to 5"),
    ("DIM A(3):A(3)=1", SUBSCRIPT, "the subscript is 3, but must be from 0 to 2"),
    ("DIM A(3,4):A(1,4)=1", SUBSCRIPT, "the subscript is 1,4, but must be from 0,0 to 2,3"),
    ("A(10)=1", SUBSCRIPT, "the subscript is 10, but must be from 0 to 9 without a DIM"),
    ("SPPAGE 1:SPSETV 3,0,0", ILLEGAL, "SPSETV: id is 3, but must be a sprite that has been set"),
    ('PNLTYPE "X"', ILLEGAL, "PNLTYPE: the panel must be OFF, PNL, KYA, KYM or KYK"),
    ('BGPUT 0,0,0,"X"', ILLEGAL, "BGPUT: the text must have 4 hexadecimal digits for each cell"),
]
# fmt: on


def headline(machine):
    return machine.error.split("\n")[0]


@pytest.mark.parametrize(("source", "name", "detail"), ASSEMBLY)
def test_assembly(source, name, detail):
    assert headline(run(source)) == f"{name} at source.asm:1 ({detail})"


@pytest.mark.parametrize(("source", "name", "detail"), BASIC)
def test_basic(tmp_path, source, name, detail):
    (tmp_path / "game.bas").write_text(source)
    machine = load(tmp_path / "game.bas", engine="python")
    machine.run(5)
    assert headline(machine) == f"{name} at game.bas:1 ({detail})"
    stored = Rom.from_bytes(machine.rom.without_source().to_bytes())
    bare = Machine(stored, engine="python")
    bare.run(5)
    assert headline(bare) == headline(machine)


def test_a_basic_rom_of_version_1_names_no_argument():
    """Release 0.2.0 built it from `CLS:COLOR 16`."""
    data = (ROOT / "tests/stored/formats/colour-fault-1.rom").read_bytes()
    machine = Machine(Rom.from_bytes(data))
    machine.run(5)
    detail = "an argument is 16, but must be from 0 to 15"
    assert headline(machine) == f"{RANGE} at colour.bas:1 ({detail})"


@pytest.mark.parametrize(
    ("source", "detail"),
    [
        ('1 0 .fault_note "speed" div', " (speed)"),
        ('1 0\n.fault_note "speed"\n.here: div', " (speed)"),
        ('1 1 div\n1 0 .fault_note "speed" div', " (speed)"),
        ('1 1 .fault_note "speed" div\n1 0 div', ""),
        ('1 0 .fault_note "a\\x1Bb" div', " (a\ufffdb)"),
        ('1 0 div halt .fault_note "of nothing"', ""),
        ('.fault_note "ball" move halt\nmove: 1 0 .fault_note "speed" div ret', " (ball: speed)"),
        ('3\nagain: 1 sub 1 over div drop .fault_note "deeper" again ret', " (deeper)"),
    ],
)
def test_a_note_belongs_to_the_next_instruction(source, detail):
    assert (
        re.fullmatch(r"Division by zero at source.asm:\d(.*)", headline(run(source)))[1] == detail
    )


def test_notes_are_stored_but_are_no_part_of_a_roms_identity():
    plain, noted = assemble("1 drop"), assemble('1 .fault_note "why" drop')
    assert noted.identity == plain.identity
    assert Rom.from_bytes(noted.to_bytes()).map.notes == ((1, "why"),)


@pytest.mark.parametrize(
    ("addresses", "message"), [([9], "a note is outside its code"), ([0, 1], "do not add up")]
)
def test_damaged_notes_are_refused(addresses, message):
    fields = FORMAT.parse(assemble('1 .fault_note "why" drop').to_bytes(), "")
    with pytest.raises(RetroError, match=message):
        Rom.from_bytes(FORMAT.build({**fields, "note_addresses": addresses}))


def test_a_bad_address_names_its_argument():
    machine = run("-1 0 -1 0 1 sys stamp")
    assert headline(machine).startswith(
        "Bad address 0xffffffff at source.asm:1 (stamp: tile is 0xffffffff, but "
    )
    assert headline(machine).endswith(f"within memory, which is 0 to {machine.memory.size - 1:#x})")


def test_a_snapshot_keeps_the_detail_apart_from_the_cause():
    source = "99 0 0 0 sys beep"
    first, second = run(source), boot(source)
    second.restore(first.snapshot())
    assert (first.snapshot().cause, second.error) == (RANGE, first.error)


def test_every_check_in_a_device_is_written_with_a_detail():
    checks = 0
    for path in (ROOT / "retrovm/devices").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Raise(exc=ast.Name(id="Fault")):
                    pytest.fail(f"{path.name}:{node.lineno}")
                case ast.Call(func=ast.Name(id="Fault" | "within" as called)):
                    has_detail = len(node.args) == 2 if called == "Fault" else node.keywords
                    assert has_detail, f"{path.name}:{node.lineno}"
                    checks += 1
    assert checks > 50


def test_random_calls_fault_only_with_a_detail():
    random, faults = Random(1), 0
    values = [0, 0, 0, 1, 1, 4, 16, 128, 224, 999, -1, RAM_START, isa.CELL_MAX, isa.CELL_MIN]
    memory = Memory(RAM_START + 256)
    for kind in DEVICES:
        device = kind(memory)
        for service in kind.services():
            for _ in range(20):
                arguments = random.choices(values, k=isa.arity(service.effect)[0])
                try:
                    getattr(device, service.name)(*arguments)
                except Fault as fault:
                    assert " must " in fault.detail or "MML" in fault.detail, service.name
                    faults += 1
    assert faults > 500


@pytest.mark.parametrize("service", SERVICES.values(), ids=SERVICES)
def test_every_argument_has_a_meaning(service):
    taken = service.effect.partition("--")[0].split()
    assert [argument.name for argument in service.arguments] == taken


def test_every_check_in_the_basic_runtime_names_its_argument():
    rom = basic("CLS").rom
    checks = {rom.map.label("below"), rom.map.label("not_negative")}
    calls = {
        address
        for address, (row, operand) in enumerate(isa.decode(rom.code))
        if row.operand == "label" and operand in checks
    }
    assert len(calls) > 40
    assert [str(rom.map.place(address)) for address in calls - dict(rom.map.notes).keys()] == []


@pytest.mark.parametrize(
    ("x", "y", "shown"),
    [
        (0, 25, ""),
        (0, 48, ""),
        (0, -1, ""),
        (40, 23, ""),
        (-1, 0, "i"),
        (0, 24, "\n" * 23 + "hi"),
        (31, 0, " " * 31 + "h\ni"),
    ],
)
@pytest.mark.parametrize("screen", ["top", "bottom"])
def test_text_stays_on_its_screen(screen, x, y, shown):
    machine = run(f'.include "console.asm"\nmain: use_{screen} "hi" {x} {y} print_at halt')
    assert (machine.error, machine.text(screen)) == (None, shown)
    untouched = run('.include "console.asm"\nmain: halt')
    changed = zip(*(m.memory.read(0, RAM_START) for m in (machine, untouched)), strict=True)
    assert sum(a != b for a, b in changed) == len("".join(shown.split()))


def test_a_button_is_cut_off_by_the_edges():
    machine = run('.include "widgets.asm"\nmain: "top" print  "OK" 30 22 draw_button halt')
    rows = machine.text().split("\n")
    assert [row.strip() for row in rows if row] == ["top", "┌─", "│O"]
    assert (len(rows), machine.text("bottom")) == (24, "")
