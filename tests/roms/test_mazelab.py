"""The maze lab."""

import shutil
from itertools import pairwise

import pytest

from retrovm import Machine, assemble, load, stock

from support import ROOT, mazer_model, walls
from support import mazelab_model as model

SOURCE = ROOT / "roms/mazelab.asm"
NAMES = ["Hardjono", "MaZeR", "Backtracker", "Kruskal", "Prim", "Wilson", "Division", "Binary tree"]
MODELS = {
    2: model.backtracker,
    3: model.kruskal,
    4: model.prim,
    5: model.wilson,
    6: model.division,
    7: model.binary_tree,
}
SCREENS = ("top", "bottom")


def lab(upper=2, lower=4, seed=1, **options):
    return load("mazelab", seed=seed, parameters={"upper": upper, "lower": lower}, **options)


def finish(machine):
    assert machine.run(20_000, until="done") == "until"
    return machine


def maze_on(machine, screen):
    rows = [row[:31] for row in machine.codes(screen)[:23]]
    assert {code for row in rows for code in row} <= {0, 32, 151}
    return {complex(x, y) for y, row in enumerate(rows) for x, c in enumerate(row) if c != 151}


def mazes(machine):
    return [maze_on(machine, screen) for screen in SCREENS]


def names(machine):
    return [machine.text(screen).splitlines()[23][:12].strip() for screen in SCREENS]


def field_after(machine, routine, width=31, height=23):
    machine.call(routine)
    field = machine.read("field", 256 * height)
    return {complex(x, y) for x in range(width) for y in range(height) if not field[256 * y + x]}


def card(machine, screen):
    """Read the four figures off a screen's graphics page, by the shapes of the font's digits."""
    font = stock.unpack_pixels(stock.font())
    shapes = {tuple(c == "f" for c in font[64 * ord(d) :][:64]): d for d in "0123456789"}
    page = machine.read(0x20000 + 256 * 192 * screen, 256 * 192)

    def digit(x, y):
        pixels = b"".join(page[256 * row + x :][:8] for row in range(y, y + 8))
        return shapes.get(tuple(colour == 63 for colour in pixels), "")

    top = 5 if screen else 140
    lines = ["".join(digit(x, top + 10 * i) for x in range(120, 160, 8)) for i in range(4)]
    return [int(line) for line in lines if line]


def tap(machine, x, y):
    machine.touch(x, y)
    machine.run(3)


def press(machine, *buttons):
    for button in buttons:
        machine.press(button)
        machine.run(3)


# The algorithms


@pytest.mark.parametrize("seed", [1, 2, 2**32 - 1])
@pytest.mark.parametrize(("upper", "rom"), [(0, "maze"), (1, "mazer")])
def test_the_first_two_make_the_mazes_of_their_own_roms(upper, rom, seed):
    own = finish(load(rom, seed=seed))
    assert walls(finish(lab(upper, seed=seed)).codes()) == walls(own.codes())


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize(
    ("upper", "lower"), [*pairwise([2, 3, 4, 5, 6, 7, 2]), *((n, n) for n in MODELS)]
)
def test_the_other_six_make_their_models_mazes_on_either_screen(upper, lower, seed):
    rnd = mazer_model.generator(seed)
    assert mazes(finish(lab(upper, lower, seed))) == [MODELS[upper](rnd), MODELS[lower](rnd)]


@pytest.mark.parametrize("index", MODELS)
def test_the_other_six_make_spanning_trees(index):
    machine = finish(lab())
    found = {frozenset(field_after(machine, MODELS[index].__name__)) for _ in range(40)}
    assert len(found) == 40
    assert all(model.is_tree(maze) and maze >= set(model.ROOMS) for maze in found)


@pytest.mark.parametrize(
    ("routine", "share"),
    [("backtracker", 0.10), ("binary_tree", 0.25), ("kruskal", 0.30), ("wilson", 0.29)],
)
def test_the_known_share_of_dead_ends_in_a_large_maze(routine, share):
    machine = Machine(assemble(SOURCE, defines={"FIELD_WIDTH": 121, "FIELD_HEIGHT": 101}), seed=1)
    machine.call("set_up_sides")
    counts = [
        n for _ in range(3) for n in model.door_counts(field_after(machine, routine, 121, 101))
    ]
    assert len(counts) == 3 * 60 * 50
    assert counts.count(1) / len(counts) == pytest.approx(share, abs=0.015)


def test_a_ninth_algorithm_is_one_file_and_one_row(tmp_path):
    shutil.copytree(ROOT / "roms", tmp_path, dirs_exist_ok=True)
    (tmp_path / "mazelab/hall.asm").write_text("hall: ( -- )\n  jump new_field\n")
    row = '"Binary tree"\n'
    text = SOURCE.read_text(encoding="utf-8").replace(row, row + '.word hall, "Hall"\n')
    (tmp_path / "mazelab.asm").write_text(text + '.include "mazelab/hall.asm"\n', encoding="utf-8")
    machine = finish(load(tmp_path / "mazelab.asm"))
    press(machine, "x")
    tap(machine, 60, 160)
    press(machine, "a")
    assert len(maze_on(finish(machine), "top")) == 29 * 21
    assert names(machine) == ["Hall", "Prim"]


# The showing


@pytest.mark.parametrize("index", range(8))
def test_the_list_of_changes_alone_draws_the_maze(index):
    machine = lab(index, index)
    machine.run(until="show_whole_maze")
    played = mazes(machine)
    assert played == mazes(finish(machine))
    assert names(machine) == [NAMES[index]] * 2


def test_a_full_list_still_ends_with_the_whole_maze():
    rom = assemble(SOURCE, defines={"MOST_CHANGES": 50})
    assert mazes(finish(Machine(rom, seed=1))) == mazes(finish(lab()))


def test_both_grow_at_two_cells_a_frame():
    machine = lab(0, 7)
    machine.run(until="grow")
    machine.run(50)
    assert [len(maze) for maze in mazes(machine)] == [100, 100]


@pytest.mark.parametrize("index", [4, 5])
def test_a_frontier_or_a_walk_is_wall_of_another_colour(index):
    machine = lab(index)
    machine.run(until="grow")
    machine.run(30)
    pixels, maze = machine.pixels(), maze_on(machine, "top")
    rock = [room for room in model.ROOMS if room not in maze]
    colours = [pixels[8 * int(room.imag), 8 * int(room.real)] for room in rock]
    assert any(red > 200 and green < 100 for red, green, _ in colours)


# The comparison


@pytest.mark.parametrize(("upper", "lower"), [(0, 1), (2, 3), (4, 5), (6, 7)])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_figures_and_the_flood(upper, lower, seed):
    machine = finish(lab(upper, lower, seed))
    floods = [model.flood(maze) for maze in mazes(machine)]
    longest = [max(flood[room] for room in model.ROOMS) for flood in floods]
    for screen, maze in enumerate(mazes(machine)):
        doors = model.door_counts(maze)
        junctions = sum(count >= 3 for count in doors)
        assert card(machine, screen)[1:] == [doors.count(1), junctions, longest[screen]]
        colours = machine.read(f"{SCREENS[screen]}_colours", 768)
        for cell, distance in floods[screen].items():
            band = min(11, 12 * distance // (max(longest) + 1))
            assert colours[int(cell.real + 32 * cell.imag)] >> 4 == 1 + band


def test_without_loops_no_way_is_longer_than_the_longest():
    machine = finish(lab(3, 6))
    for screen, maze in enumerate(mazes(machine)):
        ways = [max(model.distances(maze, room).values()) for room in model.ROOMS]
        assert card(machine, screen)[3] == max(ways)


@pytest.mark.parametrize("clock", [None, 997, 20_000, 3_000_000])
@pytest.mark.parametrize("index", [0, 1, 5, 7])
def test_the_stopwatch_agrees_with_the_machine(index, clock):
    machine = lab(index, 7, clock=clock)
    routine = NAMES[index].lower().replace(" ", "_")
    machine.run(until=routine)
    before = machine.cycles
    machine.run(until=[machine.calls[1] + 1])
    cycles = machine.cycles - before
    machine.run(until="end_changes")
    measured = int.from_bytes(machine.read("sides", 12)[8:], "little")
    assert measured == pytest.approx(cycles, abs=50)
    assert card(finish(machine), 0)[0] == (measured + 500) // 1000


@pytest.mark.parametrize("skips", [False, True])
@pytest.mark.parametrize("upper", range(8))
def test_no_frame_runs_out_of_cycles(upper, skips):
    machine, busy = lab(upper, 7 - upper), []
    machine.call_after_each_frame(lambda: busy.append(machine.busy))
    for _ in range(2):
        machine.run(70)
        if skips:
            machine.press("b")
        press(finish(machine), "b", "b", "x", "down", "b", "a")
    assert len(busy) > 140 and not any(busy)


# The controls


@pytest.mark.parametrize("frames", [*range(1, 32, 2), 100])
def test_no_press_is_lost_while_mazes_are_made_or_grow(frames):
    machine = lab(0, 1)
    machine.press("b", after=frames)
    assert finish(machine).frames < max(frames, 30) + 6  # Growing alone takes hundreds.
    assert mazes(machine) == mazes(finish(lab(0, 1)))


@pytest.mark.parametrize("frames", [20, 1000])
@pytest.mark.parametrize("ask", [lambda m: press(m, "a"), lambda m: tap(m, 180, 188)])
def test_new_makes_the_next_pair_and_no_more(ask, frames):
    machine, rnd = lab(), mazer_model.generator(1)
    machine.run(frames)
    ask(machine)
    expected = [make(rnd) for make in [model.backtracker, model.prim] * 2]
    assert mazes(finish(machine)) == expected[2:]


def test_choosing_by_buttons():
    machine = lab()
    machine.run(30)
    press(machine, "x", "up", "up", "up", "right", "down", "a")
    assert names(finish(machine)) == ["Binary tree", "Wilson"]


def test_choosing_by_stylus():
    machine = finish(lab())
    for x, y in [(120, 188), (60, 30), (200, 140), (200, 5), (200, 180)]:
        tap(machine, x, y)
    assert names(finish(machine)) == ["Hardjono", "Division"]


def test_going_back_from_the_chooser_loses_nothing():
    machine = finish(lab())
    before = mazes(machine), card(machine, 0), card(machine, 1)
    press(machine, "x", "down", "right", "down", "b")
    assert (mazes(machine), card(machine, 0), card(machine, 1)) == before
    assert (machine["upper"], machine["lower"]) == (2, 4)


def test_b_hides_and_shows_the_figures():
    machine = finish(lab())
    figures = card(machine, 1)
    press(machine, "b")
    assert card(machine, 1) == [] and "Show" in machine.text("bottom")
    tap(machine, 230, 188)
    assert len(figures) == 4 and card(machine, 1) == figures
