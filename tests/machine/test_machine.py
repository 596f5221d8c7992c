"""Frames, input, the picture and the Python API."""

import subprocess
import sys

import numpy as np
import pytest

from retrovm import RetroError
from retrovm.devices import registry
from retrovm.memory import RAM_START

from support import boot, run

CONSOLE = '.include "console.asm"\n'


def test_a_spinning_rom_ends_its_frames_and_carries_the_overshoot():
    machine = boot(".clock 10\nbegin spend 5 repeat")  # 7 cycles a turn
    counts = []
    for _ in range(4):
        machine.run(1)
        counts.append(machine.cycles)
    assert counts == [14, 21, 35, 42]


def test_the_budget_is_tested_only_at_jumps():
    machine = boot(".clock 10\nspend 50  1 2 add  jump on\non: halt")
    machine.run(1)
    assert (machine.cycles, machine.stack) == (55, [3])
    assert machine.run() == "halted"
    assert machine.frames == 5  # four more passed in paying for the overshoot


def test_cycles_leave_out_what_was_waited_away():
    machine = run("begin wait repeat", frames=100)
    assert (machine.frames, machine.cycles) == (100, 100 + 99 * 2)


def test_until_stops_before_the_label_each_time():
    machine = boot(".var n\ntop: n 1 add set n  wait  jump top")
    seen = []
    for _ in range(3):
        assert machine.run(until="TOP") == "until"
        seen.append(machine["n"])
    assert seen == [0, 1, 2]


def test_a_fault_names_the_line_and_the_calls():
    machine = run("main:\n  outer\nouter:\n  inner\n  ret\ninner:\n  1 0 div\n")
    assert machine.error.split("\n") == [
        "Division by zero at source.asm:7",
        "    1 0 div",
        "  in inner (source.asm:7)",
        "  called from outer (source.asm:4)",
        "  called from main (source.asm:2)",
    ]


def test_a_fault_in_the_library_blames_the_caller():
    assert run(CONSOLE + "\n-1 3 print").error.startswith("Bad address 0xffffffff at source.asm:3")


def history(machine, names, frames):
    rows = []
    for _ in range(frames):
        machine.run(1)
        rows.append(tuple(machine[name] for name in names))
    return rows


def test_button_edges_last_one_frame():
    machine = boot("begin wait repeat")
    machine.press("a", 2, after=1)
    machine.press("UP", after=2)
    assert history(machine, ["buttons", "pressed", "released"], 5) == [
        (0, 0, 0),
        (16, 16, 0),
        (17, 1, 0),
        (0, 0, 17),
        (0, 0, 0),
    ]


def test_repeat_fires_as_on_the_handheld():
    machine = boot("2 [repeat_times + 4] store  begin wait repeat")
    machine.press("up", 8, after=1)
    fired = [t for t, (bits,) in enumerate(history(machine, ["repeated"], 10)) if bits]
    assert fired == [1, 4, 7]


def test_touch_keeps_its_place_after_release():
    machine = boot("begin wait repeat")
    machine.touch(10, 20, 2)
    assert history(machine, ["touch_time", "touch_x", "touch_y", "touches"], 3) == [
        (1, 10, 20, 1),
        (2, 10, 20, 1),
        (0, 10, 20, 1),
    ]


def test_the_key_queue_drops_what_does_not_fit():
    machine = boot("wait")
    machine.type("A" * 300)
    machine.run()
    assert machine["keys_typed"] == 256


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ('"Hi" print newline -120 print_number', "Hi\n-120"),
        ("-2147483648 print_number ' ' emit 0 print_number", "-2147483648 0"),
        ("0xBEEF 5 print_hex", "0BEEF"),
        ("7 3 print_padded '.' emit", "7  ."),
        ('"AB" 31 23 print_at', "\n" * 22 + " " * 31 + "A\nB"),
        ("'A' emit  0 0 char_at -1 0 char_at 0 24 char_at add add print_number", "A63"),
    ],
)
def test_console_library(source, text):
    assert run(CONSOLE + source).text() == text


def test_pixels_have_the_handhelds_colours():
    pixels = run(CONSOLE + "RED set pen '█' emit  use_bottom [16 * CYAN] set pen ' ' emit").pixels()
    assert pixels.shape == (384, 256, 3)
    assert (pixels[:8, :8] == [0xFF, 0x18, 0x00]).all()
    assert (pixels[192:200, 8:16] == [0x00, 0xBD, 0xFF]).all()
    assert pixels.any(axis=2).sum() == 128


def test_machines_share_nothing_and_hand_out_copies():
    first, second = boot("65 top_text storeb"), boot("65 top_text storeb")
    cells = first.cells()
    first.run()
    assert (cells[0, 0], first.cells()[0, 0], second.cells()[0, 0]) == (0, 65, 0)


def test_a_snapshot_belongs_to_its_rom():
    with pytest.raises(RetroError, match="another ROM"):
        boot("1").restore(boot("2").snapshot())


def test_no_two_hardware_fields_overlap():
    fields = sorted((f for f in registry.FIELDS if f.size), key=lambda f: f.value)
    ends = [field.value for field in fields[1:]] + [RAM_START]
    assert [f.name for f, end in zip(fields, ends, strict=True) if f.value + f.size > end] == []
    assert len({f.name.lower() for f in registry.FIELDS}) == len(registry.FIELDS)


def test_a_headless_run_imports_nothing_heavy():
    script = (
        "import sys; from retrovm.cli.main import retrovm;"
        # On a busy computer, one frame could outlast the wait before wasmtime is loaded.
        "from retrovm.native import engine; engine.WARM_UP_SECONDS = 60;"
        "retrovm(['maze', '--json', '--frames', '1']);"
        "sys.exit(' '.join({'numpy', 'pyglet', 'PIL', 'wasmtime'} & set(sys.modules)) or 0)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_numpy_integers_are_integers():
    machine = boot(".var v\n1000 rnd v", seed=np.int64(7), clock=np.int16(50))
    machine["v"] = np.uint8(200)
    machine.run(np.int8(1))
    assert machine.stack == [run("1000 rnd", seed=7).stack[0], 200]


@pytest.mark.parametrize(
    "misuse",
    [lambda m: m.text("upper"), lambda m: m.run("1"), lambda m: m.run(-1), lambda m: m["ROWS"]],
)
def test_a_wrong_argument_is_explained(misuse):
    with pytest.raises(RetroError):
        misuse(boot("halt"))


def test_a_state_taken_at_a_stop_runs_on_from_it():
    machine = boot("top: wait jump top")
    machine.run(until="top")
    machine.restore(machine.snapshot())
    assert (machine.run(until="top"), machine.frames) == ("until", 1)
