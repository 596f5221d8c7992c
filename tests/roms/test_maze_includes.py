"""Another ROM can include both mazes, and carve in fields of its own."""

import shutil

import pytest

from retrovm import load

from support import ROOT, maze_model, mazer_model, walls

BOTH = """
.const CARVING_ONLY = 1
.include "maze.asm"
.include "mazer.asm"

.param steps_allowed = 9999, 0, 9999, "The mazes are given up after this many questions."
.buffer rock, CELLS
.buffer field, STRIDE * 23
.var finished, cells_dug

main: halt

dig_one: ( -- never )
    rock set text_screen  init set finished
    rock CELLS top_text copy  halt
on_dig: ( address -- )
    loadb WALL eq  cells_dug add  set cells_dug  ret

build_one: ( -- never )
    31 set width  23 set height  build_maze  halt
on_build: ( place -- )
    WALL swap  dup x_of swap y_of cell  storeb  ret

keep_digging: ( -- flag )
    jump carry_on
carry_on: ( -- flag )
    steps_allowed 1 sub  dup set steps_allowed  0 ge  ret
"""


@pytest.fixture
def carved(tmp_path):
    shutil.copytree(ROOT / "roms", tmp_path, dirs_exist_ok=True)

    def run(routine, **parameters):
        (tmp_path / "both.asm").write_text(BOTH.replace("main: halt", f"main: {routine}"))
        machine = load(tmp_path / "both.asm", seed=4, parameters=parameters)
        assert machine.run(1000) == "halted"
        return machine

    return run


def test_the_maze_is_dug_in_a_buffer(carved):
    machine = carved("dig_one", link=8)
    assert walls(machine.codes()) == maze_model.drawing(maze_model.dig(4, 8))
    assert machine["finished"] and machine["cells_dug"] == (machine.cells() == 32).sum()
    assert not machine.cells("bottom").any()


def test_mazer_reports_every_wall(carved):
    rows, columns = carved("build_one", style=3).cells().nonzero()
    assert set(zip(columns.tolist(), rows.tolist(), strict=True)) == mazer_model.maze(4, 3)


def test_either_can_be_given_up(carved):
    machine = carved("dig_one", steps_allowed=3)
    # The fourth pass has three letters, of which it follows two.
    assert (machine["finished"], machine["cells_dug"]) == (0, 1 + 2 + 2)
    assert (carved("build_one", steps_allowed=0).cells() == 151).sum() == 2 * (30 + 22)
