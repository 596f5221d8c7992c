"""The register `cycles_before`, in both engines and in a page."""

import pytest
from compare_page import differences

from support import run

# `get` and `jump` cost 2 cycles, and `wait` 1. A frame that is overrun ends at the next jump.
READINGS = """
.clock 1000
main:
    cycles_before  spend 100  cycles_before  wait
    cycles_before  spend 2500  jump .late
.late:
    cycles_before  wait
    cycles_before  halt
"""
# This runs for long enough to be translated, and draws and spends by what it reads.
BUSY = """
.include "console.asm"
.clock 5000
main:
    begin
        cycles_before print_number  newline
        cycles_before 997 mod for i endfor
        frame 3 mod not if  wait  endif
    0 until
"""


@pytest.mark.parametrize("engine", ["python", "native"])
def test_it_holds_what_was_spent_before_this_frame(engine):
    first_frame = 2 + 100 + 2 + 1
    overrun = first_frame + 2 + 2500 + 2
    expected = [0, 0, first_frame, overrun, overrun + 2 + 1]
    assert list(run(READINGS, engine=engine).stack) == expected


@pytest.mark.parametrize("engine", ["python", "native"])
def test_it_wraps_round(engine):
    source = ".clock 100000000\nmain: 3 for i spend 2000000000 endfor wait cycles_before halt"
    before = 1 + 10 + 3 * (2_000_000_000 + 12) + 1
    assert list(run(source, engine=engine).stack) == [before - 2**32]


def test_the_engines_agree():
    python, native = (run(BUSY, 200, engine=engine) for engine in ("python", "native"))
    assert (python.cycles, python.memory.view) == (native.cycles, native.memory.view)


def test_a_page_agrees(chromium, tmp_path):
    (tmp_path / "busy.asm").write_text(BUSY)
    assert differences(chromium, tmp_path / "busy.asm", frames=60) == []
