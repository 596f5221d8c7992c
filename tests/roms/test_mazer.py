"""Ralf Nieuwenhuijsen's MaZeR. Mazes are read from the picture that the console shows."""

from collections import deque
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retrovm import load

from support import mazer_model

STYLES = range(len(mazer_model.STYLES))
PIXELS = (8, 2, 1)  # to a cell, at each size
WAYS = {"right": (1, 0), "down": (0, 1), "left": (-1, 0), "up": (0, -1)}


def finished(seed=1, until="done", **parameters):
    machine = load("mazer", seed=seed, parameters=parameters)
    assert machine.run(until=until) == "until"
    return machine


@cache
def snapshot_at_done(**parameters):
    return finished(**parameters).snapshot()


def ready(**parameters):
    """Like `finished`, but each maze is built only once."""
    machine = load("mazer")
    machine.restore(snapshot_at_done(**parameters))
    return machine


def colours(machine):
    (width, height), scale = mazer_model.SIZES[machine["size"]], PIXELS[machine["size"]]
    return machine.pixels()[: height * scale : scale, : width * scale : scale]


def grid(machine):
    return colours(machine).any(axis=2)


def distances(walls, start=(1, 1)):
    found, queue, rows = {start: 0}, deque([start]), walls.tolist()
    while queue:
        x, y = here = queue.popleft()
        for dx, dy in WAYS.values():
            if not rows[y + dy][x + dx] and (x + dx, y + dy) not in found:
                found[x + dx, y + dy] = found[here] + 1
                queue.append((x + dx, y + dy))
    return found


def loops(walls):
    """Doorways beyond those that a tree needs."""
    rooms = walls[1::2, 1::2].size
    return (~walls).sum() - rooms - (rooms - 1)


def arms(walls):
    """For each inner raster point: whether wall leaves it left, right, up and down."""
    return (
        walls[2:-2:2, 1:-3:2],
        walls[2:-2:2, 3:-1:2],
        walls[1:-3:2, 2:-2:2],
        walls[3:-1:2, 2:-2:2],
    )


def straight_share(walls):
    left, right, up, down = arms(walls)
    return ((left & right & ~up & ~down) | (up & down & ~left & ~right)).mean()


def ends_share(walls):
    return (np.sum(arms(walls), axis=0) == 1).mean()


def check(seed, **parameters):
    walls = grid(ready(**parameters) if seed == 1 else finished(seed, **parameters))
    assert walls[[0, -1]].all() and walls[:, [0, -1]].all()
    assert walls[::2, ::2].all()
    assert len(distances(walls)) == (~walls).sum()
    assert {(x, y) for y, x in np.argwhere(walls).tolist()} == mazer_model.maze(seed, **parameters)
    return walls


@pytest.mark.parametrize("style", STYLES)
def test_every_maze_is_whole_and_agrees_with_the_model(style):
    assert len({check(seed, style=style).tobytes() for seed in range(4)}) == 4
    check(1, style=style, size=1)


def test_so_is_the_largest():
    check(1, style=0, size=2)


@settings(max_examples=20)
@given(
    st.integers(0, 2**32 - 1),
    st.fixed_dictionaries(
        {"style": st.sampled_from(STYLES)},
        optional=dict.fromkeys(["straight", "turn", "centre", "border"], st.integers(0, 100))
        | {"tries": st.integers(0, 8), "space": st.integers(2, 8)},
    ),
)
def test_so_is_every_maze_with_overrides(seed, parameters):
    check(seed, **parameters)


@pytest.mark.parametrize("style", STYLES)
def test_lines_from_the_border_and_the_final_search_make_no_loops(style):
    assert loops(check(style, style=style, border=100)) == 0
    assert loops(check(style, style=style, tries=0)) == 0


@pytest.mark.parametrize("style", STYLES)
def test_the_way_seldom_just_follows_the_border(style):
    right_then_down = {(x, 1) for x in range(1, 30)} | {(29, y) for y in range(1, 22)}
    down_then_right = {(30 - x, 22 - y) for x, y in right_then_down}
    mazes = [mazer_model.maze(seed, style) for seed in range(20)]
    for way in (right_then_down, down_then_right):
        assert sum(walls.isdisjoint(way) for walls in mazes) < 10


def mean(measure, **parameters):
    return np.mean([measure(grid(finished(seed, **parameters))) for seed in range(3)])


def rising(values):
    return all(a < b for a, b in combinations(values, 2))


def test_straight_makes_straight_walls():
    assert rising([mean(straight_share, straight=chance) for chance in (0, 50, 95)])


def test_turn_makes_fewer_loose_ends():
    assert rising([mean(ends_share, straight=0, turn=chance) for chance in (100, 85, 40)])


def test_starts_in_the_field_make_loops():
    assert rising([mean(loops, border=chance, turn=30) for chance in (100, 60, 0)])
    assert rising([mean(loops, border=0, turn=0, tries=tries) for tries in (0, 1, 8)])


def test_lines_drift_toward_the_centre_or_away():
    def distance_from_centre(walls):
        return np.hypot(*(np.argwhere(walls[1:-1, 1:-1]) - (10, 14)).T).mean()

    early = {"until": "fill_gaps", "straight": 0, "turn": 80, "tries": 1, "border": 100}
    assert rising([mean(distance_from_centre, centre=pull, **early) for pull in (100, 50, 0)])


@pytest.mark.parametrize("space", [3, 8])
def test_a_wide_pass_keeps_its_spacing_in_its_own_colour(space):
    inner = colours(finished(size=1, space=space))[1:-1, 1:-1]
    y, x = np.nonzero((inner == (0, 189, 255)).all(axis=2))  # the first pass is cyan
    assert len(x) > 100 and len(np.unique(inner.reshape(-1, 3), axis=0)) == 3
    assert (((x + 1) % (2 * space) == 0) | ((y + 1) % (2 * space) == 0)).all()


def test_cycles_grow_with_the_area():
    machines = [ready(style=0, size=size) for size in range(3)]
    small, medium, large = [machine.cycles for machine in machines]
    per_cell = (medium - small) / (127 * 95 - 31 * 23), (large - small) / (255 * 191 - 31 * 23)
    assert per_cell[0] == pytest.approx(per_cell[1], rel=0.1)
    # Half of the cells become wall, and each of those is tried, built, shown and paced.
    assert per_cell[1] < 350 / 2
    assert 2 * 60 < machines[0].frames < 5 * 60 and machines[2].frames < 30 * 60


@pytest.mark.parametrize("size", range(3))
@pytest.mark.parametrize(
    "parameters",
    [{"style": style} for style in STYLES]
    + [{"space": 8, "tries": tries, "border": 0, "straight": 0} for tries in (0, 8)],
    ids=str,
)
def test_no_frame_runs_out_of_cycles(size, parameters):
    machine = load("mazer", seed=1, parameters={"size": size, **parameters})
    overruns = []
    machine.call_after_each_frame(lambda: overruns.append(machine.busy))
    assert machine.run(until="done") == "until"
    tap(machine, "a", 600)
    assert machine["hint_from"]
    for button in "right", "down":
        machine.press(button, 30)
        machine.run(31)
    tap(machine, "a", 300)
    assert machine["walked"] and not machine["hint_from"]
    tap(machine, "x")
    tap(machine, "x", 30)
    assert "Building" in machine.text("bottom") and len(overruns) > 1000 and not any(overruns)


def tap(machine, button, frames=2):
    machine.press(button)
    machine.run(frames)


def test_walls_stop_the_walker_and_the_shortest_way_reaches_the_goal():
    machine = finished(border=20)
    to_goal = distances(grid(machine), (29, 21))
    machine.run(2)
    for button in ("up", "left"):
        tap(machine, button)
    assert machine.text().split("\n")[1][1] == "☻" and "Steps: 0" in machine.text("bottom")

    tap(machine, "a", 10)
    assert machine.text().count("･") == to_goal[1, 1] - 1
    x = y = 1
    while to_goal[x, y]:
        button = min(WAYS, key=lambda b: to_goal.get((x + WAYS[b][0], y + WAYS[b][1]), 9999))
        x, y = x + WAYS[button][0], y + WAYS[button][1]
        tap(machine, button)
    machine.run(30)
    assert machine.text().split("\n")[21][29] == "☻"
    assert f"You made it! Steps: {to_goal[1, 1]}" in machine.text("bottom")
    assert machine["beep_count"] == 4


def test_the_way_can_be_hidden_again_and_markers_leave_no_trace():
    machine = ready(style=0, size=1)
    way, back = ("down", "up") if grid(machine)[1, 2] else ("right", "left")
    machine.run(2)
    before = machine.pixels()[:192]
    for button in ("a", "a", way, back):
        assert (machine.pixels()[:192] == before).all() == (
            machine["walked"] == machine["hint_from"]
        )
        tap(machine, button, 90)
    assert (machine.pixels()[:192] == before).all()


def test_touch_changes_a_setting_and_starts_again_even_while_drawing():
    machine = load("mazer")
    machine.run(10)
    for x, row in [(240, 0), (240, 2), (240, 2), (240, 7), (100, 7), (100, 3), (100, 1)]:
        machine.touch(x, 28 + 16 * row)
        machine.run(4)
    assert [machine[n] for n in ("style", "straight", "space", "turn", "size")] == [
        1,
        10,
        -1,
        -1,
        0,
    ]
    assert "DIE HARD" in machine.text("bottom")
    assert machine.run(300, until="done") == "until"
    assert machine.run(300, until="done") == "frames"
    machine.touch(40, 180)
    machine.touch(40, 180, after=5)
    assert machine.run(300, until="done") == "until"


def test_a_finished_maze_takes_two_presses_in_a_row_to_lose():
    machine = finished()
    machine.run(2)
    for _ in range(2):
        machine.press("x", 20)
        assert machine.run(30, until="new_maze") == "frames"
        assert "Once more loses this maze" in machine.text("bottom")
        tap(machine, "a", 10)
    tap(machine, "x", 3)
    machine.press("x")
    assert machine.run(3, until="new_maze") == "until"
    machine.run(10)
    machine.press("x")  # An unfinished maze goes at once.
    assert machine.run(3, until="new_maze") == "until"


def test_an_arrow_at_its_limit_keeps_the_maze():
    machine = finished(style=7, turn=100, space=1)
    maze = grid(machine)[3:-3]
    for x, row in [(240, 0), (100, 1), (100, 2), (240, 3), (100, 7)]:
        machine.touch(x, 28 + 16 * row)
        assert machine.run(3, until="new_maze") == "frames"
    assert (grid(machine)[3:-3] == maze).all()


def unseen_frames(machine, frames):
    """Of the next frames, those in which the ROM never looks at the controls."""
    last = machine.frames + frames
    unseen = set(range(machine.frames + 1, last))
    while machine.frames < last:
        if machine.run(last - machine.frames, until="request") == "until":
            unseen.discard(machine["frame"])
            machine.step()
    return unseen


@pytest.mark.parametrize(
    ("start", "parameters"),
    [
        ("new_maze", {"size": 2}),  # clearing the field, and the border
        ("run_pass", {"style": 4, "tries": 8}),  # tries that fail
        ("fill_gaps", {"size": 1, "space": 8, "tries": 0}),
    ],
)
def test_no_frame_goes_unseen_while_building(start, parameters):
    assert not unseen_frames(finished(until=start, **parameters), 160)


def test_no_frame_goes_unseen_while_the_way_is_found_and_drawn():
    machine = ready(style=0, size=2)
    machine.press("a", after=3)
    assert not unseen_frames(machine, 30)
    assert "Searching" in machine.text("bottom")
    machine = ready(style=1, size=1)
    machine.press("a", after=3)
    assert not unseen_frames(machine, 90)
    assert machine["hint_from"]


@pytest.mark.parametrize("busy", ["start_in_field", "search", "trace_way", "fanfare"])
def test_x_is_obeyed_at_once_and_only_once(busy):
    machine = load("mazer") if busy == "start_in_field" else ready(style=0, size=1)
    if busy == "fanfare":
        machine.run(2)
        beside, button = (1, "right") if grid(machine)[92, 125] else (256, "down")
        machine["walker"] = machine["goal"] - beside
        machine.press(button)
    else:
        machine.press("a", after=3)
    assert machine.run(200, until=busy) == "until"
    if busy != "start_in_field":
        machine["must_warn"] = 0  # The player has been warned.
    machine.press("x", 10)
    assert machine.run(3, until="new_maze") == "until"
    machine.step()
    assert machine.run(12, until="new_maze") == "frames"


def test_the_walker_moves_during_the_search_and_the_search_is_kept():
    machine = ready(style=0, size=1)
    way = "down" if grid(machine)[1, 2] else "right"
    machine.run(2)
    tap(machine, "a")
    tap(machine, way, 3)
    assert "Searching... Steps: 1" in machine.text("bottom")
    machine.run(90)
    tap(machine, "a", 10)
    assert not machine["hint_from"]
    machine.press("a")
    assert machine.run(10, until="explore") == "frames" and machine["hint_from"]


def test_a_change_of_size_does_not_reach_the_step_that_is_being_drawn():
    machine = finished(until="take_step", size=1, space=7)  # a step of 7 straddles frames
    machine.run(3)
    machine.touch(100, 44)
    assert machine.run(3, until="change") == "until"
    before = grid(machine).sum()
    assert machine.run(3, until="new_maze") == "until" and machine["size"] == 0
    machine["size"] = 1
    assert 0 < grid(machine).sum() - before <= 14 and not machine.cells("top").any()
