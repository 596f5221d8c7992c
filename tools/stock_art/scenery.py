"""The 1,024 stand-in background tiles. Programs see them as a sheet of 32 by 32.

Each part of the sheet yields pictures with the number of their top left tile. A later picture
covers an earlier one.
"""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from stock_art.brushes import (
    BLUE,
    DARK,
    DARK_GREEN,
    DARKEST,
    DIM,
    GREEN,
    LIGHT,
    LIGHT_BLUE,
    LIGHT_GREEN,
    MID,
    PALE,
    PALE_BLUE,
    TILE,
    block,
    drawn,
    edged,
    flat,
    framed,
    half,
    oval,
    over,
    turns,
)
from stock_art.shades import BLACK, WHITE, Pixels, cut

Placed = Iterator[tuple[int, Pixels]]

SHEET = 32
DIAGONALS = {
    "top left": (851, 858, 881, 893, 910, 918),
    "top right": (815, 853, 856, 894, 911, 914),
    "bottom right": (818, 830, 879, 885, 888, 913),
    "bottom left": (817, 822, 829, 883, 890, 912),
}
FIRST_MAZE_CELL = 943
# The walls of each group of maze cells: top, right, bottom and left.
MAZE_WALLS = ("", "TRBL", "RL", "TB", "TRL", "TRB", "RBL", "TBL", "TL", "TR", "RB", "BL", *"TRBL")


def tiles() -> list[Pixels]:
    painted = {}
    fantasy = chain(_floors(), _country(), _side_view(), _signs(), _town(), _rooms())
    maze = enumerate(_maze_cells(), FIRST_MAZE_CELL)
    for first, picture in chain(fantasy, _arcade(), _station(), maze):
        for index, tile in enumerate(cut(picture, TILE)):
            row, column = divmod(index, picture.shape[1] // TILE)
            painted[first + SHEET * row + column] = tile
    for corner, numbers in DIAGONALS.items():
        for number in numbers:
            painted[number] = half(painted[number], corner)
    for number in (256, 512, 768):  # Every bank starts with a clear tile.
        painted[number] = flat(0)
    return [painted[number] for number in range(SHEET * SHEET)]


def _floors() -> Placed:
    """Flat colours, then stone and wood seen from above."""
    yield from enumerate(flat(value) for value in range(16))
    yield 16, drawn("lattice", LIGHT_BLUE, 2, 4)
    yield 144, drawn("water", LIGHT_BLUE, 2, 4)
    yield 18, edged(drawn("steps", LIGHT, 3, 2), PALE, DIM)
    yield 54, edged(drawn("steps", LIGHT, 3, 2).T, PALE, DIM)
    yield 21, drawn("pipe", DARK, 1, 2)
    yield 22, block(DARK, 3, 1, "brick")
    yield 57, block(DARK)
    yield 88, over(drawn("earth", DARKEST, 2, 3), drawn("monument"), down=3)
    yield 25, block(GREEN, 3, 1)
    yield 122, drawn("steps", GREEN, 1, 2)
    yield 28, drawn("planks", GREEN, 4, 2).T
    yield 30, drawn("planks", GREEN, 2, 2)
    yield 64, drawn("paving", GREEN, 2, 2)
    yield 66, drawn("lattice", GREEN, 2, 2)
    yield 131, over(block(GREEN, 2, 2), drawn("lattice", GREEN))
    yield 197, framed(drawn("chequer", GREEN, 2, 2), GREEN)
    yield 38, block(LIGHT, 2, 3, "earth")
    yield 40, over(block(LIGHT, 3, 3, "earth"), drawn("crack", DIM))
    yield 58, drawn("brick", LIGHT, 2, 2)
    yield 43, drawn("cobbles", DARK, 2, 2)
    yield 133, drawn("cobbles", MID, 2, 2)
    yield 45, block(MID, 3, 1, "beam")
    yield 123, block(MID, 3, 1, "beam").T
    yield 184, drawn("crate")
    yield 56, block(LIGHT_BLUE)
    yield 77, framed(flat(LIGHT_BLUE, 3, 3), LIGHT_BLUE)
    yield 110, over(flat(DARKEST), drawn("stud", DARK))
    yield 173, framed(drawn("chequer", PALE_BLUE, 3, 3), LIGHT_BLUE)
    yield 94, block(LIGHT, 2, 2)
    glossy = block(LIGHT, 2, 2)
    glossy[2, 2:7] = glossy[2:7, 2] = WHITE
    yield 195, glossy
    yield 139, np.vstack([block(DARK, 2, 2, "earth"), block(DARK, 2, 2, "rock")])


def _country() -> Placed:
    """Grass, cliffs and trees seen from above."""
    yield 32, np.hstack([flat(LIGHT_GREEN), drawn("grass", LIGHT_GREEN)])
    yield 34, drawn("grass", DARK_GREEN)
    yield 35, np.hstack([drawn(name, GREEN) for name in ("grass", "tufts", "leaves")])
    yield 68, drawn("tufts", GREEN, 2, 2)
    yield 82, block(LIGHT, 4, 3, "earth")
    yield 115, over(flat(LIGHT), drawn("stud", DIM))
    yield 178, drawn("cliff", DARK, 4, 3)
    cliff, top = drawn("cliff", DARK), drawn("earth", LIGHT)
    for number, corner in [(150, "bottom right"), (151, "bottom left")]:
        yield number, over(cliff, half(top, corner))
    for number, corner in [(182, "top right"), (183, "top left")]:
        yield number, over(cliff, half(top, corner))
    mouth = oval(flat(BLACK, 2, 2), DARKEST, DARKEST)
    yield 107, over(drawn("cliff", DARK, 2), mouth[:TILE])
    yield 128, edged(drawn("grass", LIGHT_GREEN, 3, 3), GREEN, DARK_GREEN)
    yield 224, drawn("cliff", GREEN, 3)
    yield 135, over(framed(flat(BLACK, 4, 4), MID), oval(drawn("earth", MID, 2, 2), LIGHT, DARK))
    yield 156, oval(drawn("leaves", GREEN, 4, 4), LIGHT_GREEN, DARK_GREEN)
    yield 185, np.vstack([flat(0, 2)[2:], drawn("stump")[1:3]])
    stump = np.vstack([drawn("stump")[3:], flat(0, 2)[:3]])
    yield 216, over(drawn("grass", LIGHT_GREEN, 4, 2), stump)
    yield 214, over(drawn("earth", LIGHT, 2, 2), drawn("bush"))


def _side_view() -> Placed:
    """Ground, platforms and backdrops for a platform game."""
    for row, shade in enumerate([DARKEST, DARKEST, DARK, DARK, DIM, DIM, DIM]):
        # Every other tile blends into the next shade.
        blend = flat(min(shade + row % 2, DIM))
        blend[::2, ::2] = blend[1::2, 1::2] = shade
        yield 288 + SHEET * row, blend
    yield 257, _slopes(columns=2, rise=1)
    yield 259, _slopes(columns=4, rise=1)
    yield 263, _slopes(columns=2, rise=2)
    yield 265, drawn("rock", DARK, 2, 5)
    yield 280, drawn("rock", DARKEST, 2, 8)
    machinery = np.hstack([drawn("circuit", DARKEST), drawn("vent", DARKEST)])
    yield 267, np.tile(np.vstack([machinery, machinery[:, ::-1]]), (2, 2))
    yield 395, machinery
    yield 366, flat(BLACK)
    yield 271, _pillar(DARK)
    yield 367, _pillar(LIGHT)
    for frame in range(3):
        yield 273 + 2 * frame, _foam(frame)
    for row, arrow in enumerate(turns(drawn("arrow", DARK))):
        yield 279 + SHEET * row, arrow
    inside = drawn("rock", DARK, 6, 8)[4:-4, 4:-4]
    yield 282, over(block(LIGHT, 6, 8, "rock"), edged(inside, DIM, DIM))
    yield 385, block(LIGHT, 3, 1)
    yield 388, block(LIGHT, 3, 1, "plate")
    yield 391, np.hstack([block(LIGHT), drawn("crate", LIGHT)])
    yield 397, drawn("earth", LIGHT, 2)
    yield 428, block(LIGHT, 3, 3, "earth")
    yield 401, oval(drawn("rock", MID, 2, 2), LIGHT, DARK)
    yield 403, edged(np.vstack([drawn("earth", LIGHT, 3), drawn("cliff", DARK, 3)]), PALE, DARKEST)
    yield 406, block(LIGHT, 2, 2, "rock")
    yield 438, over(block(LIGHT, 2, 2, "rock")[TILE:], drawn("hole"))
    yield 469, block(LIGHT)
    yield 470, block(LIGHT, 2, 2, "earth")
    foliage = np.vstack([drawn("leaves", shade) for shade in (PALE, LIGHT, MID)])
    yield 417, np.tile(foliage, 3)
    clump = oval(np.tile(foliage, 4), PALE, DIM)
    # The lower edge comes first, and the upper edge in the last row.
    edges = np.roll(clump, -TILE, axis=0)
    yield 420, over(flat(MID, 4, 3), edges)
    yield 424, edges
    yield 463, np.hstack([drawn("brick", shade, 3, 2) for shade in (DARK, DARKEST)])
    yield 501, over(drawn("brick", DARKEST), drawn("shade"))


def _slopes(columns: int, rise: int) -> Pixels:
    """A hill that is `rise` tiles high, on top of its reflection."""
    ground = drawn("earth", LIGHT, columns, 4)
    height, width = ground.shape
    y, x = np.mgrid[:height, :width]
    from_middle = abs(2 * x + 1 - width) / width
    depth = np.minimum(y, height - 1 - y) + 0.5 - from_middle * rise * TILE
    ground[(depth < 2) & (y < height // 2)] = PALE
    ground[(depth < 2) & (y >= height // 2)] = DIM
    ground[depth < 0] = 0
    return ground


def _pillar(shade: int) -> Pixels:
    pillar = drawn("pipe", shade, 1, 3).repeat(2, axis=1)
    pillar[:4] = pillar[-4:] = drawn("steps", shade, 2)[:4]
    return pillar


def _foam(frame: int) -> Pixels:
    """Four corners and four edges of a pool, clockwise, two to a row."""
    edge = flat(MID)
    edge[0] = PALE
    edge[1] = np.roll([PALE] * 4 + [LIGHT] * 4, 3 * frame)
    edge[2] = np.roll([MID, LIGHT, LIGHT] + [MID] * 5, 3 * frame)
    pieces = turns(np.maximum(edge, edge.T)) + turns(edge)
    return np.vstack([np.hstack(pieces[start : start + 2]) for start in range(0, 8, 2)])


def _signs() -> Placed:
    """Icons, arrows and window frames."""
    icons = [drawn(name) for name in ("sword", "shield", "staff", "chest", "key", "coin")]
    pointers = turns(drawn("chevron", PALE)) + turns(drawn("arrow", WHITE))
    yield 513, over(flat(BLACK, 6), np.hstack(icons))
    yield 519, drawn("coin")
    yield 520, over(flat(BLACK, 8), np.hstack(pointers))
    frames = turns(drawn("ornate")) + turns(drawn("rounded")) + turns(drawn("edge"))
    yield 528, np.hstack(frames)
    top_left, top_right, bottom_right, bottom_left = turns(drawn("flourish"))
    yield 540, np.hstack([top_left, top_right, bottom_left, bottom_right])
    panel = np.where(np.hstack(frames) == WHITE, DARK, DARKEST).astype(np.uint8)
    yield 544, np.hstack([panel, flat(DARKEST, 4)])


def _town() -> Placed:
    """The outsides of buildings, and places on a map."""
    yield 582, drawn("window", columns=3)
    yield 588, block(DARK, 3, 1, "beam")
    yield 591, block(DARK, 3, 1, "beam").T
    yield 649, framed(drawn("planks", DARK, 4, 3).T, DIM)
    yield 759, drawn("paving", DARK, 3)
    yield 608, drawn("armoury")
    yield 672, over(flat(0, 2, 3), drawn("inn"), down=-2)
    yield 620, edged(flat(WHITE, 3), WHITE, LIGHT_BLUE)
    yield 652, drawn("scales", DARK, 3, 4)
    yield 676, drawn("brick", MID, 3)
    battlement = drawn("brick", MID, 2)
    battlement[:6, 3:-3] = 0
    yield 679, battlement
    yield 708, drawn("brick", DARK, 3, 2)
    yield 711, drawn("brick", DARKEST, 2, 2)
    yield 719, drawn("door")
    yield 560, over(drawn("brick", MID, 2, 4), drawn("well"), down=-TILE)
    places = {572: "tree", 574: "hill", 636: "castle", 638: "village", 700: "cave", 702: "gate"}
    for number, name in places.items():
        yield number, over(flat(LIGHT_GREEN, 2, 2), drawn(name))
    # The tower's shaft is stretched to make it three tiles high.
    yield 698, drawn("tower").repeat([1] * 4 + [2] * 8 + [1] * 4, axis=0)
    shore = drawn("cliff", DIM, 4)
    shore[5] = WHITE
    shore[6:] = BLUE
    yield 764, shore


def _rooms() -> Placed:
    """Floors, furniture and traps."""
    boards = drawn("planks", MID, 2)
    yield 576, np.hstack([boards, drawn("planks", MID, 1, 2).T, drawn("paving", MID, 2)])
    yield 610, np.hstack([drawn("chequer", DARK), drawn("brick", DARK)])
    yield 585, np.vstack([block(PALE, 3), drawn("paving", LIGHT, 3)])
    yield 612, block(MID, 2, 2, "rock")
    for frame in range(3):
        torch = drawn("torch")
        torch[:5] = np.roll(torch[:5], frame - 1, axis=1)
        yield 614 + frame, over(drawn("brick", DIM, 1, 2), torch)
    yield 642, drawn("stairs")
    yield 706, drawn("descent")
    yield 687, over(block(PALE, 2), drawn("vent", LIGHT)[1:6])
    yield 689, np.hstack([drawn("steps", DARK), drawn("steps", LIGHT)])
    yield 721, framed(flat(DIM, 2, 2), DARK)
    yield 631, over(flat(DIM, 2, 2), drawn("barrel"))
    yield 562, edged(drawn("drawer", rows=2), LIGHT, DARKEST)
    bed = framed(flat(WHITE, 2, 4), MID)
    bed[4:9, 4:-4] = edged(flat(WHITE)[:5], PALE_BLUE, LIGHT_BLUE)
    bed[11:14, 3:-3] = LIGHT_BLUE
    yield 564, bed
    legs = flat(DARK, 4)
    legs[:2] = legs[:7, 2:5] = legs[:7, -5:-2] = DIM
    yield 691, np.vstack([block(MID, 4, 2, "planks"), legs])
    blade = drawn("pipe", LIGHT, 1, 4)
    blade[:TILE] = half(blade[:TILE], "bottom left")
    yield 566, over(flat(DARKEST, 1, 4), blade[:, 1:-1])
    for number, spikes in zip((567, 568, 600, 599), turns(drawn("spikes")), strict=True):
        yield number, over(flat(DARKEST), spikes)
    jewel = over(flat(BLUE), drawn("stud", GREEN))
    yield 569, np.vstack([jewel, drawn("pipe", LIGHT_BLUE, 1, 2), block(LIGHT_BLUE)])
    yield 570, np.hstack([jewel, over(flat(DARK_GREEN), drawn("stud", LIGHT_BLUE))])
    yield 602, over(flat(DARK_GREEN, 2, 3), drawn("throne"), down=2)
    lever = drawn("lever")
    level = np.vstack([lever[-7:], lever[:2], lever[-7:]])
    for number, position in enumerate([lever, level, lever[::-1]], 695):
        yield number, over(block(DARK, 1, 2), position)


def _arcade() -> Placed:
    """Bricks, buttons, a ball and the night sky."""
    # Programs build walls of these and print over them, so no face has the palest shade.
    looks = [(LIGHT_BLUE, "plain"), (BLUE, "plain"), (BLUE, "chequer"), (BLUE, "water")]
    for index, (shade, texture) in enumerate(looks):
        yield 769 + 3 * index, edged(drawn(texture, shade, 3), PALE_BLUE, DARK)
    yield 781, edged(flat(LIGHT_BLUE), PALE_BLUE, DARK)
    yield 782, edged(flat(BLUE), PALE_BLUE, DARK)
    yield 783, edged(flat(BLUE), LIGHT_BLUE, DARK)
    up, right, down, left = turns(drawn("head"))
    yield 800, over(block(DIM, 2, 1), up)
    yield 832, over(block(DIM, 2, 1), down)
    yield 864, over(block(DIM, 1, 2), left)
    yield 865, over(block(DIM, 1, 2), right)
    yield 802, framed(flat(BLUE, 3, 3), LIGHT_BLUE)
    yield 805, over(flat(BLACK, 2), np.hstack([drawn("stud", DARK), drawn("stud", LIGHT_GREEN)]))
    yield 807, drawn("mesh", DARK_GREEN)
    ball = oval(flat(MID, 2, 2), LIGHT, DARK)
    ball[3:7, 4:6] = ball[4:6, 3:7] = WHITE
    yield 837, ball
    yield 859, drawn("stars")
    yield 891, drawn("stars2")
    yield 928, np.hstack([flat(BLACK), drawn("shade")])


def _station() -> Placed:
    """Machines, hulls and pipes."""
    parts = turns(drawn("circuit", DARKEST)) + turns(drawn("vent", DARKEST))[:2]
    yield 784, np.hstack((parts * 2)[:10])
    yield 794, drawn("glint")  # Programs also scatter this one among the stars.
    yield 795, block(LIGHT, texture="plate")
    lamp = drawn("stud", LIGHT_GREEN)
    core = over(oval(drawn("vent", DIM, 4, 5), MID, DARKEST), oval(flat(DARK, 2, 2), MID, DARKEST))
    yield 808, over(drawn("plate", DARKEST, 4, 5), over(core, lamp))
    yield 839, block(DARK, 1, 2, "vent")
    yield 812, over(block(DARK, 3, 3, "plate"), lamp)
    corners = {812: "bottom right", 814: "bottom left", 876: "top right", 878: "top left"}
    for number, corner in corners.items():
        yield number, over(flat(BLACK), half(drawn("plate", DARK), corner))
    yield 815, over(drawn("plate", LIGHT, 3, 3), lamp)
    girder = drawn("girder", LIGHT, 5)
    yield 818, np.vstack([girder, drawn("plate", LIGHT, 5, 2), girder])
    yield 823, framed(drawn("plate", LIGHT, 4, 4), LIGHT)
    yield 796, np.vstack([girder[:, TILE:], drawn("plate", LIGHT, 4, 3), girder[:, TILE:]])
    yield 827, drawn("girder", LIGHT)
    yield 923, drawn("girder", LIGHT).T
    yield 910, drawn("crate", MID, 4)
    yield 898, drawn("pipe", MID, 4, 2)
    yield 902, drawn("pipe", MID, 2, 2).T
    yield 908, over(block(LIGHT, 2, 2), drawn("vent", LIGHT))
    yield 942, drawn("plate", DARK)


def _maze_cells() -> Iterator[Pixels]:
    """Each bit of a cell's place in its group opens a doorway in one of the group's walls."""
    for walls in MAZE_WALLS:
        for doorways in range(2 ** len(walls)):
            cell = flat(PALE)
            sides = {"T": cell[0], "R": cell[:, -1], "B": cell[-1], "L": cell[:, 0]}
            for bit, wall in enumerate(walls):
                sides[wall][:] = DARK
                if doorways >> bit & 1:
                    sides[wall][2:-2] = PALE
            yield cell
