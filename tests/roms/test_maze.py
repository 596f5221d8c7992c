"""Harry Hardjono's maze."""

import pytest

from retrovm import load

from support import ROOT, cli, maze_model, stored_cases, walls


def finished(seed=1, **parameters):
    machine = load("maze", seed=seed, parameters=parameters)
    assert machine.run(until="done") == "until"
    return machine


@pytest.mark.parametrize("index", range(7))
def test_reference_mazes(index):
    case = stored_cases("mazes")[index]
    common = [ROOT / "roms/maze.rom", "--json", "--until", "done", "--seed", case["seed"]]
    common += ["--set", f"link={case['link']}"]
    assert walls(cli(*common).json["top"]) == case["maze"]
    assert walls(cli(*common, "--set", "room=1").json["top"]) == case["with_rooms"]
    assert maze_model.drawing(maze_model.dig(case["seed"], case["link"])) == case["maze"]


@pytest.mark.parametrize(
    ("seed", "link", "xmax", "ymax"),
    [(1, 88, 29, 21), (2, 0, 29, 21), (3, 8, 29, 21), (2**32 - 1, 24, 15, 9), (5, 7, 3, 21)],
)
def test_the_exact_maze_is_the_models(seed, link, xmax, ymax):
    machine = finished(seed, link=link, xmax=xmax, ymax=ymax)
    expected = maze_model.drawing(maze_model.dig(seed, link, xmax, ymax), ymax)
    assert walls(machine.codes(), height=ymax + 2) == expected


def test_link_0_digs_a_perfect_maze_and_rooms_change_nothing():
    cells = finished(link=0).cells()
    assert (cells[1:22:2, 1:30:2] == 32).all()
    assert (cells == 32).sum() == 165 + 164  # a tree has one passage fewer than it has rooms
    assert (cells[23] == 0).all() and (cells[:, 31] == 0).all()
    assert (finished(link=0, room=1).cells() == cells).all()


def test_a_smaller_maze_keeps_inside_its_limits():
    cells = finished(link=0, xmax=9, ymax=5).cells()
    assert (cells[:6, :10] == 32).sum() == (cells == 32).sum() == 15 + 14


def test_the_cost_of_advance_by_hand():
    machine = load("maze")
    machine.run(until="advance")
    before = machine.cycles
    machine.run(until=[machine.calls[1] + 1])
    # 4 mul: 1+3. dup x_steps add load: 1+1+1+2. x add set x: 2+1+2.
    # y_steps add load: 1+1+2. y add set y: 2+1+2. ret: 3.
    assert machine.cycles - before == 4 + 5 + 5 + 4 + 5 + 3


@pytest.mark.parametrize(("seed", "cycles"), [(1, 4699097), (2, 5149855), (3, 5315579)])
def test_pinned_totals_and_pace(seed, cycles):
    machine = finished(seed)
    assert machine.cycles == cycles
    assert 2 * 60 <= machine.frames <= 6 * 60
    assert machine["beep_count"] == 1


def test_done_is_passed_once_and_only_button_a_makes_another_maze():
    machine = finished(xmax=9, ymax=9)
    first = machine.text()
    for button in "b", "x", "y", "start", "left":
        machine.press(button, 3)
        assert machine.run(40, until="init") == "frames"
    assert machine.text() == first and "press button Ⓐ" in machine.text("bottom")
    machine.press("a")
    assert machine.run(200, until="done") == "until"
    assert machine.text() != first


def test_a_press_of_one_frame_starts_again_while_it_digs():
    machine = load("maze", seed=3, clock=8000)  # so that a pass takes more than a frame
    machine.run(200)
    assert machine["trail_length"] > 60
    digging = machine.snapshot()
    for delay in range(8):
        machine.restore(digging)
        machine.press("b", after=delay)
        assert machine.run(delay + 10, until="init") == "until"


def test_one_press_starts_again_once_however_fast_the_clock():
    machine = load("maze", parameters={"link": 8}, clock=300_000)
    machine.run(2)
    machine.press("a", 3)
    assert machine.run(2, until="init") == "until"
    assert machine.run(5, until="init") == "frames"


def test_touch_controls_step_over_the_links_that_never_finish():
    machine = load("maze", parameters={"link": 8})
    seen = []
    for x, y in [(110, 68), (110, 68), (110, 68), (210, 68), (160, 108)]:
        machine.touch(x, y)
        machine.run(12)
        seen.append((machine["link"], machine["room"]))
    assert seen == [(7, 0), (0, 0), (0, 0), (7, 0), (7, 1)]
    assert " on " in machine.text("bottom")
