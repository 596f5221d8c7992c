"""library/world.asm shows what a plain model shows, and its boxes move as a plain model's do."""

import random

import numpy as np
import pytest
from PIL import Image

from retrovm import Machine, RetroError, assemble

from support import ROOT, cli

ONE = 4096
LEFT, RIGHT, TOP, BOTTOM = 1, 2, 4, 8
EMPTY, WALL, LEDGE = -1, 0, 1  # The other tiles have no flags.
TILES = 6
# Each of these is one of the console's colours, so that it comes back unchanged.
COLOURS = np.array([(r, g, b) for r in (0, 255) for g in (0, 255) for b in (0, 255)][1:], np.uint8)


class Level:
    """A random map of random tiles, as a Tiled file and as a picture."""

    def __init__(self, name, columns, rows, tile=(8, 8), filled=0.7):
        generator = np.random.default_rng(columns * rows)
        self.name, (self.across, self.down) = name, tile
        self.width, self.height = columns * self.across, rows * self.down
        self.tiles = np.full((TILES + 1, self.down, self.across, 4), 255, np.uint8)
        self.tiles[..., :3] = COLOURS[generator.integers(7, size=self.tiles.shape[:3])]
        self.tiles[EMPTY] = 0
        self.places = generator.integers(TILES, size=(rows, columns))
        self.places[generator.random((rows, columns)) > filled] = EMPTY

    def write(self, folder):
        Image.fromarray(np.hstack(list(self.tiles[:TILES]))).save(folder / f"{self.name}.png")
        rows, columns = self.places.shape
        size = f'tilewidth="{self.across}" tileheight="{self.down}"'
        flag = '<tile id="{}"><properties><property name="{}" value="1"/></properties></tile>'
        (folder / f"{self.name}.tmx").write_text(
            f'<map orientation="orthogonal" width="{columns}" height="{rows}" {size}>'
            f'<tileset firstgid="1" name="t" {size} tilecount="{TILES}" columns="{TILES}">'
            f'<image source="{self.name}.png"/>'
            f"{flag.format(WALL, 'solid')}{flag.format(LEDGE, 'ledge')}</tileset>"
            f'<layer name="all" width="{columns}" height="{rows}"><data encoding="csv">'
            f"{','.join(map(str, self.places.ravel() + 1))}</data></layer></map>"
        )
        return f'.map {self.name}, "{self.name}.tmx"\n.var {self.name}_address = {self.name}\n'

    def seen_from(self, left, top, repeats=False):
        y, x = np.ogrid[top : top + 192, left : left + 256]
        tiles = self.places[y % self.height // self.down, x % self.width // self.across]
        if not repeats:
            tiles = np.where((x < self.width) & (y < self.height), tiles, EMPTY)
        return self.tiles[tiles, y % self.down, x % self.across]

    def corner_for(self, x, y):
        return max(0, min(x - 128, self.width - 256)), max(0, min(y - 96, self.height - 192))

    def picture(self, x, y, scenery=None, rate=0):
        """The screen when the camera is aimed at a pixel."""
        left, top = self.corner_for(x, y)
        front = self.seen_from(left, top)
        if scenery:
            back = scenery.seen_from(int(left * rate // 1), int(top * rate // 1), repeats=True)
            front = np.where(front[..., 3:], front, back)
        return front[..., :3]


def start(folder, words, *levels):
    """A machine that has run the words, and then aims its camera at `x` and `y` in each frame."""
    source = folder / "world_test.asm"
    source.write_text(
        '.include "world.asm"\n'
        + "".join(level.write(folder) for level in levels)
        + f"""
        .var x, y, rounds
        .buffer hull, sizeof(Box)
        .var hull_address = hull
        main:   0 palettes storeh  0 [palettes + 3 * 512] storeh
                {words}
        ready:  begin  wait  x y aim_camera  rounds 1 add set rounds  repeat
        """
    )
    machine = Machine(assemble(source))
    assert machine.run(200, until="ready") == "until", machine.error
    machine.run(4)
    return machine


def screen(machine, number=0):
    return machine.pixels()[192 * number : 192 * (number + 1)]


def test_the_tests_in_the_file():
    assert cli("test", ROOT / "retrovm/assembler/library/world.asm").status == 0


@pytest.mark.parametrize(
    ("columns", "rows", "dx", "dy"),
    [(500, 24, 5, 0), (500, 30, 8, 1), (500, 30, 21, 0), (32, 500, 0, 7), (200, 200, 16, 16)],
)
def test_a_walk_there_and_back_is_right_and_overruns_no_frame(tmp_path, columns, rows, dx, dy):
    level, hills = Level("level", columns, rows), Level("hills", 41, 27)
    machine = start(tmp_path, "level 0 show_world  hills 1 0.5 show_scenery", level, hills)
    there = [(dx * step, dy * step) for step in range(8 * max(columns, rows) // max(dx, dy))]
    for step, (x, y) in enumerate(there + there[::-1]):
        machine["x"], machine["y"] = x, y
        rounds, cycles = machine["rounds"], machine.cycles
        machine.run(1)
        assert machine["rounds"] == rounds + 1
        assert machine.cycles - cycles < (4000 if max(dx, dy) < 8 else 10_000)
        if step % 29 == 0:
            assert np.array_equal(screen(machine), level.picture(x, y, hills, 0.5)), (x, y)


@pytest.mark.parametrize("number", [0, 1])
def test_a_jump_of_any_length_shows_the_old_picture_and_then_the_new(tmp_path, number):
    level, hills = Level("level", 150, 70, (16, 16)), Level("hills", 5, 3)
    words = f"{number} set map_screen  level 0 show_world  hills 1 -0.25 show_scenery"
    machine = start(tmp_path, words, level, hills)
    generator = random.Random(number)
    x, y, old = 0, 0, level.picture(0, 0, hills, -0.25)
    for reach in [10, 100, 200, 300, 512, 3000] * 3:
        x = (x + generator.randint(-reach, reach)) % 2600 - 100
        y = (y + generator.randint(-reach, reach)) % 1300 - 100
        machine["x"], machine["y"] = x, y
        new = level.picture(x, y, hills, -0.25)
        rounds = machine["rounds"]
        while machine["rounds"] == rounds:
            assert machine.run(1) == "frames"
            shown = screen(machine, number)
            assert np.array_equal(shown, old) or np.array_equal(shown, new), (x, y)
        assert np.array_equal(shown, new), (x, y)
        assert machine.call("camera_corner") == list(level.corner_for(x, y))
        old = new


def test_each_screen_has_its_own_camera_and_a_small_map_does_not_repeat(tmp_path):
    level, room = Level("level", 100, 100), Level("room", 20, 10)
    words = """1 set map_screen  300 400 aim_camera  level 1 show_world
               0 set map_screen  room 0 show_world  500 set x  500 set y"""
    machine = start(tmp_path, words, level, room)
    assert np.array_equal(screen(machine, 0), room.picture(500, 500))
    assert np.array_equal(screen(machine, 1), level.picture(300, 400))


@pytest.mark.parametrize("words", ["0 hide_world", "forget_tiles"])
def test_a_world_that_has_ended_is_not_drawn_again(tmp_path, words):
    machine = start(tmp_path, f"level 0 show_world  {words}  400 set x", Level("level", 100, 30))
    machine.call("set_world_tile", machine["level_address"], 10, 10, 2)
    assert not screen(machine).any()


def test_tiles_change_on_and_off_the_screen(tmp_path):
    level, hills = Level("level", 60, 40, (16, 8)), Level("hills", 5, 4, (16, 16))
    words = """1 set map_screen  level 0 show_world
               0 set map_screen  level 0 show_world  hills 1 0.5 show_scenery"""
    machine = start(tmp_path, words, level, hills)
    generator = random.Random(1)
    for _ in range(12):
        x, y = generator.randrange(level.width), generator.randrange(level.height)
        machine.call("aim_camera", x, y)
        machine["x"], machine["y"] = x, y
        for changed in [hills] + [level] * 25:
            at_x, at_y = generator.randrange(changed.width), generator.randrange(changed.height)
            tile = generator.randrange(EMPTY, TILES)
            machine.call("set_world_tile", machine[f"{changed.name}_address"], at_x, at_y, tile)
            changed.places[at_y // changed.down, at_x // changed.across] = tile
        machine.call("set_world_tile", machine["level_address"], -1, 5000, WALL)
        assert np.array_equal(screen(machine, 0), level.picture(x, y, hills, 0.5))
        assert np.array_equal(screen(machine, 1), level.picture(0, 0))


def test_a_changed_map_is_restored_from_its_original(tmp_path):
    level, other = Level("level", 30, 20, (16, 16)), Level("other", 30, 21, (16, 16))
    words = """\n.map original, "level.tmx"
        20 for row  30 for column  level column 16 mul row 16 mul 0 set_world_tile  endfor  endfor
        level original restore_map  level 0 show_world  999 set x  999 set y"""
    machine = start(tmp_path, words, level, other)
    address = machine["level_address"]
    assert np.array_equal(screen(machine), level.picture(999, 999))
    last_row = [machine.call("map_tile", address, x, 319)[0] for x in range(0, 480, 16)]
    assert last_row == level.places[-1].tolist()
    with pytest.raises(RetroError, match="needs two maps of the same file and layers"):
        machine.call("restore_map", address, machine["other_address"])


def rectangles(level, tile):
    """Those of a tile, in fixed point, as the starts and ends across and down."""
    width, height = level.across * ONE, level.down * ONE
    return [
        ((column * width, (column + 1) * width), (row * height, (row + 1) * height))
        for row, column in np.argwhere(level.places == tile).tolist()
    ]


def overlap(a, b):
    return a[0] < b[1] and b[0] < a[1]


def slide(box, axis, step, obstacles):
    """Go as far as the nearest rectangle in the way allows. Returns whether that cut the step."""
    start, end = box[axis]
    beside = [shape[axis] for shape in obstacles if overlap(shape[1 - axis], box[1 - axis])]
    if step > 0:
        moved = min([step] + [near - end for near, _ in beside if near >= end])
    else:
        moved = max([step] + [near - start for _, near in beside if near <= start])
    box[axis] = (start + moved, end + moved)
    return moved != step


def move(level, box, amounts, walls, ledges):
    """Across and then down, in equal steps that are shorter than a tile."""
    sides, amounts = 0, list(amounts)
    for steps in range(max(map(abs, amounts)) // (min(level.across, level.down) * ONE) + 1, 0, -1):
        for axis, (back, on) in enumerate([(LEFT, RIGHT), (TOP, BOTTOM)]):
            step = int(amounts[axis] / steps)
            amounts[axis] -= step
            if slide(box, axis, step, walls + ledges if axis and step > 0 else walls):
                sides, amounts[axis] = sides | (on if step > 0 else back), 0
    return sides


@pytest.mark.parametrize(("tile", "edges"), [((8, 8), 15), ((16, 16), LEFT | RIGHT), ((24, 12), 0)])
def test_boxes_move_as_the_model_does(tmp_path, tile, edges):
    level = Level("level", 20, 20, tile, filled=0.4)
    machine = start(tmp_path, f"level.flag.ledge set floor_flags  {edges} set solid_edges", level)
    address, hull = machine["level_address"], machine["hull_address"]
    solid, ledges = rectangles(level, WALL), rectangles(level, LEDGE)
    far = 10**12
    outside = {
        LEFT: ((-far, 0), (-far, far)),
        RIGHT: ((level.width * ONE, far), (-far, far)),
        TOP: ((-far, far), (-far, 0)),
        BOTTOM: ((-far, far), (level.height * ONE, far)),
    }
    walls = solid + [shape for side, shape in outside.items() if side & edges]

    def is_in(shapes):
        return any(overlap(box[0], across) and overlap(box[1], down) for across, down in shapes)

    generator, seen = random.Random(edges), set()
    for _ in range(60):
        width, height = generator.choice([1, 7, 8, 16, 30]), generator.choice([1, 8, 12, 16])
        x, y = (
            generator.randint(0, level.width - width),
            generator.randint(0, level.height - height),
        )
        box = [(x * ONE, (x + width) * ONE), (y * ONE, (y + height) * ONE)]
        if is_in(solid):
            continue
        machine.call("set_box", hull, x, y, width, height)
        for _ in range(15):
            unit, most = generator.choice([(1, 2), (1, 3 * ONE), (ONE, 8), (1, 200 * ONE)])
            amounts = [unit * generator.randint(-most, most) for _ in "xy"]
            sides = move(level, box, amounts, walls, ledges)
            assert machine.call("move_box", address, hull, *amounts) == [sides]
            assert [machine[hull], machine[hull + 4]] == [box[0][0], box[1][0]]
            assert not is_in(walls)
            flags = machine["floor_flags"] if is_in(ledges) else 0
            assert machine.call("box_flags", address, hull) == [flags]
            seen.add(sides)
    assert len(seen) == 9  # No side, each alone, and each corner.


@pytest.mark.parametrize(
    ("routine", "cells", "cause"),
    [
        ("show_world", (0, 0), "the art must be a map from .map, not the number 0"),
        ("show_scenery", (0, 0, ONE), "the art must be a map"),
        ("hide_world", (2,), "the layer must be from 0 to 1, not 2"),
        ("move_box", (0, 0, 0, 0), "the art must be a map"),
        ("area_flags", (0, 0, 0, 8, 8), "the art must be a map"),
    ],
)
def test_a_wrong_argument_is_named(routine, cells, cause):
    with pytest.raises(RetroError, match=f"{routine} .*: {cause}"):
        Machine(assemble('halt\n.include "world.asm"')).call(routine, *cells)
