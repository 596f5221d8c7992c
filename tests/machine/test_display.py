"""What the screens show, from memory alone."""

import subprocess
import sys

import pytest

from retrovm import display
from retrovm.devices import screens
from retrovm.errors import RetroError
from retrovm.memory import RAM_START, Memory

from support import ROOT


@pytest.fixture
def memory():
    memory = Memory(RAM_START)
    screens.Display(memory).power_on()
    memory.write(screens.TEXT[screens.TOP] + 32 + 2, b"Hi \x0a ")
    memory.write(screens.TEXT[screens.BOTTOM], b"low")
    return memory


def test_codes_and_cells_are_by_row(memory):
    assert display.codes(memory)[1][:4] == [0, 0, 72, 105]
    assert display.cells(memory, "bottom").shape == (24, 32)
    assert display.cells(memory, "bottom")[0, 2] == ord("w")


def test_text_has_no_trailing_blanks(memory):
    assert display.text(memory) == "\n  Hi ★"
    assert display.both_texts(memory) == "\n  Hi ★\n" + "-" * 32 + "\nlow"


def test_pixels_show_the_text_where_it_is(memory):
    pixels = display.pixels(memory)
    rows, columns = (pixels[:192] != pixels[0, 0]).any(axis=2).nonzero()
    assert pixels.shape == (384, 256, 3)
    assert set(rows // 8) == {1} and set(columns // 8) == {2, 3, 5}


def test_an_unknown_screen_is_refused(memory):
    with pytest.raises(RetroError, match="'top' and 'bottom', not 'left'"):
        display.text(memory, "left")


def test_importing_it_does_not_load_numpy():
    code = "import sys, retrovm.display; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, timeout=60).returncode == 0
