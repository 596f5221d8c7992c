"""A fault says which argument was wrong, what it was, and what is allowed."""

import ast
import re
from random import Random

import pytest

from retrovm import faults, isa, load
from retrovm.basic import builtins
from retrovm.devices.catalog import DEVICES, SERVICES
from retrovm.errors import Fault
from retrovm.memory import RAM_START, Memory

from support import ROOT, boot, run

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
    ("COLOR 16", RANGE, "COLOR: ink or background is 16, but must be from 0 to 15"),
    ('?"GPAGE":GCOLOR 256 \'COLOR', RANGE, "GCOLOR: colour is 256, but must be from 0 to 255"),
    ('?LEFT$("A",-1)', RANGE, "LEFT$: count is -1, but must be 0 or more"),
    ("DIM A(-2)", RANGE, "DIM: size is -2, but must be 0 or more"),
    ("ICONSET 4,0", RANGE, "ICONSET: slot is 4, but must be from 0 to 3"),
    ("ICONSET 0,64", RANGE, "ICONSET: icon is 64, but must be from 0 to 63"),
    ("BGCLIP 0,0,0,24", RANGE, "BGCLIP: a row is 24, but must be from 0 to 23"),
    ("GPRIO 4:ICONCLR 0", RANGE, "GPRIO or ICONCLR: an argument is 4, but must be from 0 to 3"),
    ("?HEX$(1,6)", RANGE, "HEX$: the number of digits is 6, but must be from 1 to 5"),
    ("DIM A(3):A(3)=1", SUBSCRIPT, "the subscript is 3, but must be from 0 to 2"),
    ("DIM A(3,4):A(1,4)=1", SUBSCRIPT, "the subscript is 1,4, but must be from 0,0 to 2,3"),
    ("A(10)=1", SUBSCRIPT, "the subscript is 10, but must be from 0 to 9 without a DIM"),
    ("SPPAGE 1:SPSETV 3,0,0", ILLEGAL, "id is 3, but must be a sprite that has been set"),
    ('PNLTYPE "X"', ILLEGAL, "PNLTYPE: the panel must be OFF, PNL, KYA, KYM or KYK"),
    ('BGPUT 0,0,0,"X"', ILLEGAL, "the text must have 4 hexadecimal digits for each cell"),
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


def commands_that_reach(*checks):
    """Follows the calls in the runtime's text, from those routines back to BASIC's tables."""
    bodies = {}
    for path in (ROOT / "retrovm/library/basic").glob("*.asm"):
        text = re.sub(r";.*|\(.*?\)|sys \w+", "", path.read_text(encoding="utf-8"))
        parts = re.split(r"^(\w+):", text, flags=re.M)
        bodies.update(zip(parts[1::2], parts[2::2], strict=True))
    reached = set(checks)
    for _ in bodies:
        reached |= {name for name, body in bodies.items() if reached.intersection(body.split())}
    return {
        command
        for table in (builtins.STATEMENTS, builtins.FUNCTIONS)
        for command, forms in table.items()
        if any(reached.intersection(re.sub(r"sys \w+", "", form.code).split()) for form in forms)
    }


def test_every_command_that_the_runtime_checks_can_be_named():
    checked = commands_that_reach("below", "not_negative") | {"DIM", "SORT", "RSORT"}
    without_arguments = {"ACLS", "BTRIG", "INKEY$"}
    assert set(faults.CHECKED_COMMANDS) == checked - without_arguments


def test_a_service_knows_the_basic_commands_that_call_it():
    for table in (builtins.STATEMENTS, builtins.FUNCTIONS):
        for command, forms in table.items():
            for name in re.findall(r"sys (\w+)", " ".join(form.code for form in forms)):
                cannot_fault = name in ("sin", "cos", "atan", "restore", "stop_sound")
                assert cannot_fault or command in SERVICES[name].commands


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
