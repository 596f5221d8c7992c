"""The steps of BASIC's tutorial run, and add up to a game that can be won and lost."""

import pytest
import tutorial_basic
from PIL import Image

from retrovm.host.program import open_program
from retrovm.host.rom_copy import files_read

STEPS = list(tutorial_basic.steps())
GAME = tutorial_basic.GAME / "carrots.bas"
BUTTONS = {"L": "left", "R": "right", "U": "up", "D": "down"}
# Each move is so many tiles, of 8 frames each. W waits as long for a bee to pass.
ROUTE = "R6 D4 W14 R5 U5 D5 R11 U4 R2 L2 D4 R3 D5 D3 L4 D4 R3 D1 L12 U3 W4 L12 U3 D3 L1 D4"
SCARF = (0x38, 0x78, 0xD8)  # Only the rabbit has this colour.


def follow(machine, route):
    """Gives the number of frames that ran out of cycles."""
    overruns = 0
    for move in route.split():
        frames = 8 * int(move[1:])
        if move[0] in BUTTONS:
            machine.press(BUTTONS[move[0]], frames)
        for _ in range(frames):
            assert machine.run(1) == "frames", machine.error
            overruns += machine.busy
    return overruns


def rabbit(machine):
    """The tile of the screen that its scarf is in."""
    rows, columns = (abs(machine.pixels().astype(int) - SCARF) < 8).all(axis=2).nonzero()
    return columns[0] // 16, rows[0] // 16


def hearts(machine):
    """The colours of their row."""
    return machine.read("bottom_colours", 14 * 32)[-32:]


@pytest.mark.parametrize(
    ("number", "place", "sign"),
    [(1, (3, 3), "C A R R O T S"), (2, (8, 1), "C A R"), (3, (8, 1), "1 OF 8"), (4, (8, 1), "♥♥♥")],
)
def test_step(number, place, sign, tmp_path):
    """From step 2, the camera keeps the rabbit in the middle, and the top hedge stops it."""
    machine = tutorial_basic.start(STEPS[number - 1], tmp_path)
    follow(machine, "R6 U9")
    assert rabbit(machine) == place
    assert sign in machine.text("bottom")


def test_the_steps_add_up_to_the_example():
    assert GAME.read_text(encoding="utf-8").split("\n\n", 1)[1] == STEPS[-1]
    assert not open_program(GAME).warnings


def test_the_picture_is_fresh():
    with Image.open(tutorial_basic.PICTURE) as shown:
        is_fresh = shown.tobytes() == tutorial_basic.picture().tobytes()
    assert is_fresh, "run tools/tutorial_basic.py"


def test_a_script_wins_in_half_of_each_frame():
    machine = tutorial_basic.started(GAME)
    machine.clock //= 2
    assert follow(machine, ROUTE.removesuffix(" D4")) == 0
    assert "7 OF 8" in machine.text("bottom")
    follow(machine, "D4 W2")
    assert machine.text().strip() == "WHAT A FEAST!"


def test_three_stings_lose_and_a_starts_afresh():
    machine = tutorial_basic.started(GAME)
    for _ in range(3):
        before = hearts(machine)
        follow(machine, "R8")
        for _ in range(100):
            if hearts(machine) == before:
                follow(machine, "W1")
        follow(machine, "W7")
    assert machine.text().strip() == "TOO MANY STINGS"
    machine.press("a")
    machine.run(10)
    assert (machine.text(), rabbit(machine)) == ("", (3, 3))
    assert "0 OF 8" in machine.text("bottom")


def test_the_studio_gets_all_its_art():
    there = {path.name for path in tutorial_basic.GAME.iterdir() if path.is_file()}
    assert {path.name for path in files_read(open_program(GAME))} == there
