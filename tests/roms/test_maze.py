"""Harry Hardjono's maze."""

from itertools import islice

import numpy as np
import pytest

from retrovm import load

from support import ROOT, cli, maze_model, stored_cases, walls

SPEEDS = [2, 4, 8, 15, 30, 60, 120, 240, 480]
SLOWER, FASTER, LESS_LINK, MORE_LINK = (76, 124), (140, 124), (76, 140), (140, 140)
ROOMS, NEW_MAZE = (108, 156), (80, 180)
BLACK, ORANGE, OFF_WHITE = (0, 0, 0), (255, 165, 0), (239, 239, 239)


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


@pytest.mark.parametrize("speed", [*SPEEDS, 7, 479])
def test_speed_sets_the_pace_and_leaves_the_maze_alone(speed):
    for case in stored_cases("mazes"):
        parameters = {"link": case["link"], "speed": speed}
        machine = load("maze", seed=case["seed"], parameters=parameters)
        assert machine.run(100_000, until="done") == "until"
        assert walls(machine.codes()) == case["maze"]
        passes = len(list(maze_model.passes(case["seed"], case["link"])))
        assert machine.frames == -(-passes * 60 // speed)


def corners(machine):
    """The colour of each cell of both screens, at a corner that no letter covers."""
    return machine.pixels()[7::8, 7::8]


@pytest.mark.parametrize(("seed", "link", "frames"), [(1, 88, 342), (3, 1, 300)])
def test_every_frame_shows_the_trail_the_digger_and_the_letters(seed, link, frames):
    machine = load("maze", seed=seed, parameters={"link": link})
    dug, last = set(), ""
    for trail, walked in islice(maze_model.passes(seed, link), frames):
        machine.run(1)
        dug.update(walked)
        assert walls(machine.codes()) == maze_model.drawing(dug)
        colours = corners(machine)
        expected = dict.fromkeys(dug, BLACK) | dict.fromkeys(walked, ORANGE)
        expected[walked[-1]] = OFF_WHITE
        assert {(x, y): tuple(colours[y, x].tolist()) for x, y in dug} == expected

        letters = machine.cells("bottom")[3:12, 2:30].flatten().tolist()
        assert bytes(letters) == trail.encode().ljust(252, b"\0")
        marked = np.flatnonzero((colours[27:36, 2:30] == OFF_WHITE).all(axis=2)).tolist()
        assert marked == ([len(trail) - 1] if trail else [])
        status = "Backing up" if len(trail) < len(last) else "Digging on"
        assert f"{status} ── Length {len(trail)} " in machine.text("bottom")
        last = trail
    # At link 1 the trail crosses itself everywhere, and goes to and fro at its longest.
    assert len(last) in ((250, 251) if link == 1 else (1,))


def test_a_finished_maze_has_no_trail():
    machine = finished()
    assert not corners(machine)[:24][machine.cells() == 32].any()
    assert not machine.cells("bottom")[3:12, 2:30].any() and "Finished" in machine.text("bottom")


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


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_cycles_are_those_of_the_steps_walked_and_little_more(seed):
    machine = finished(seed)
    passes = [trail for trail, _ in maze_model.passes(seed)]
    steps = sum(len(trail[1:]) for trail in passes)
    # A step is a turn of `path`'s loop, and two calls each of `advance`, `dig` and `on_dig`.
    walking = steps * (34 + 2 * (26 + 29 + 31))
    # The rest of a pass is `choice`, clearing the map, and some 16 characters printed.
    assert 2000 < (machine.cycles - walking) / len(passes) < 3500
    assert 5 * 60 <= machine.frames <= 8 * 60
    assert machine["beep_count"] == 1


@pytest.mark.parametrize("speed", [2, 60, 480])
@pytest.mark.parametrize("link", [0, 1, 8, 88])  # At 1 the trail stays at its longest.
def test_no_frame_runs_out_of_cycles(speed, link):
    machine = load("maze", seed=2, parameters={"speed": speed, "link": link, "room": 1})
    overruns = []
    machine.call_after_each_frame(lambda: overruns.append(machine.busy))
    machine.run(1300)
    for place in NEW_MAZE, FASTER, ROOMS:
        machine.touch(*place)
        machine.press("right")
        machine.run(60)
    assert len(overruns) == 1480 and not any(overruns)


def test_done_is_passed_once_and_only_button_a_makes_another_maze():
    machine = finished(xmax=9, ymax=9)
    first = machine.text()
    for button in "b", "x", "y", "start", "left":
        machine.press(button, 3)
        assert machine.run(40, until="init") == "frames"
    assert machine.text() == first and "Ⓐ New maze" in machine.text("bottom")
    machine.press("a")
    assert machine.run(200, until="done") == "until"
    assert machine.text() != first


@pytest.mark.parametrize("speed", [2, 60, 480])
def test_one_press_of_a_starts_again_at_once_and_only_once(speed):
    machine = load("maze", seed=1, parameters={"link": 8, "speed": speed})
    machine.run(70)
    machine.press("a", 3)
    assert machine.run(1, until="init") == "until"
    assert machine.run(1) == "frames" and machine["trail_length"] <= 8
    assert machine.cells("bottom")[3:12, 2:30].astype(bool).sum() == machine["trail_length"]
    assert machine.run(5, until="init") == "frames"


@pytest.mark.parametrize("controls", [("left", "right"), ("down", "up"), (SLOWER, FASTER)])
def test_the_speed_is_changed_without_starting_again(controls):
    machine = load("maze", seed=1)
    machine.run(5)
    seen = []
    for control in [controls[0]] * 6 + [controls[1]] * 9:
        machine.press(control) if isinstance(control, str) else machine.touch(*control)
        machine.run(2)
        seen.append(machine["speed"])
        assert f"←  {seen[-1]} " in machine.text("bottom")
    assert seen == [30, 15, 8, 4, 2, *SPEEDS, 480]
    machine.run(until="done")
    assert walls(machine.codes()) == maze_model.drawing(maze_model.dig(1))


def test_touch_controls_step_over_the_links_that_never_finish():
    machine = load("maze", parameters={"link": 8})
    machine.run(1)
    seen = []
    for place in LESS_LINK, LESS_LINK, LESS_LINK, MORE_LINK, ROOMS, NEW_MAZE:
        machine.touch(*place)
        assert machine.run(2, until="init") == "until"
        machine.run(2)
        seen.append((machine["link"], machine["room"]))
    assert seen == [(7, 0), (0, 0), (0, 0), (7, 0), (7, 1), (7, 1)]
    assert " on " in machine.text("bottom")
