"""Random calls of the devices' services and hooks: mostly sensible, and at times anything."""

from retrovm import input as inputs
from retrovm.devices import (
    backgrounds,
    calendar,
    graphics,
    panel,
    resources,
    screens,
    sound,
    sprites,
)
from retrovm.isa import CELL_MAX, CELL_MIN
from retrovm.memory import RAM_START

MEMORY_SIZE = RAM_START + 0x400
TEXT = RAM_START
EDGES = (CELL_MIN, CELL_MIN + 1, CELL_MAX, CELL_MAX - 1, -1, 0, 1, 191, 192, 255, 256, 1 << 19)

# The usual range of each argument.
X, Y, COLOUR, FLAG, FRAMES = (-40, 300), (-40, 230), (0, 255), (0, 1), (0, 4)
ID, CELL, ANGLE, NEAR, SPEED = (0, 7), (-9, 72), (-400, 400), (-20, 20), (-65536, 65536)
TILE = (screens.TILES, screens.TILES + 0x2000)
LOOK = [(0, 130), (0, 15), FLAG, FLAG, (0, 3)]
BUFFER = (TEXT, TEXT + 0x3D0)
ARGUMENTS = {
    "Input.sample": [(0, 999), (0, 4095), FLAG, (0, 255), (0, 191), (0, 258)],
    "Input.enqueue": [(0, 256)],
    "Graphics.line": [X, Y, X, Y, COLOUR],
    "Graphics.box": [X, Y, X, Y, COLOUR],
    "Graphics.fill_box": [X, Y, X, Y, COLOUR],
    "Graphics.arc": [X, Y, (-1, 90), COLOUR, ANGLE, ANGLE],
    "Graphics.stepped_arc": [X, Y, (-1, 90), COLOUR, ANGLE, ANGLE],
    "Graphics.paint": [X, Y, (0, 3), (-1, 3)],
    "Graphics.copy_box": [X, Y, X, Y, X, Y, FLAG, (0, 3)],
    "Graphics.stamp": [X, Y, TILE, (0, 15), (1, 8)],
    "Backgrounds.scroll_map": [FLAG, X, Y, FRAMES],
    "Backgrounds.fill_map": [FLAG, CELL, CELL, CELL, CELL, (0, 65535)],
    "Backgrounds.copy_map": [FLAG, CELL, CELL, CELL, CELL, CELL, CELL],
    "Backgrounds.copy_cells": [FLAG, CELL, CELL, CELL, CELL, CELL, CELL],
    "Backgrounds.end_frame": [],
    "Sprites.set_sprite": [ID, *LOOK, (8, 64), (8, 64)],
    "Sprites.clear_sprites": [ID, ID],
    "Sprites.set_character": [ID, (0, 130)],
    "Sprites.set_look": [ID, *LOOK],
    "Sprites.set_home": [ID, NEAR, NEAR],
    "Sprites.move_sprite": [ID, NEAR, NEAR, FRAMES],
    "Sprites.turn_sprite": [ID, ANGLE, FRAMES, (-1, 1)],
    "Sprites.scale_sprite": [ID, (0, 201), FRAMES],
    "Sprites.animate": [ID, FRAMES, FRAMES, FRAMES],
    "Sprites.read_sprite": [ID],
    "Sprites.end_frame": [],
    "BasicSprites.glide_sprite": [ID, NEAR, NEAR, FRAMES],
    "BasicSprites.zoom_sprite": [ID, (0, 202 << 12), FRAMES],
    "BasicSprites.rezoom_sprite": [ID, (0, 202 << 12), FRAMES],
    "BasicSprites.aim_sprite": [ID, ANGLE, FRAMES, (-1, 1)],
    "BasicSprites.place_home": [ID, X, Y],
    "BasicSprites.set_base": [ID, (0, 130)],
    "BasicSprites.set_base_look": [ID, *LOOK],
    "BasicSprites.animate_base": [ID, FRAMES, FRAMES, FRAMES],
    "BasicSprites.read_pose": [ID],
    "Collisions.set_hit_box": [ID, NEAR, NEAR, (0, 20), (0, 20), FLAG, (0, 3)],
    "Collisions.set_hit_velocity": [ID, SPEED, SPEED, FLAG],
    "Collisions.hits_sprites": [ID, (0, 3), ID],
    "Collisions.hits_box": [ID, NEAR, NEAR, (0, 30), (0, 30), SPEED, SPEED],
    "Panel.begin_frame": [],
    "Panel.set_function_key": [(1, 5), BUFFER, (0, 257)],
    "Resources.find_bank": [(TEXT, TEXT), (3, 5)],
    "Resources.find_palette": [(TEXT, TEXT), (2, 3)],
    "Resources.restore": [(0, screens.VIDEO.stop), (-9, 0x2_0000)],
    "Resources.set_tile": [TILE, (TEXT, TEXT), (64, 64)],
    "Resources.read_tile": [TILE, BUFFER],
    "Resources.set_colour": [(screens.PALETTES, screens.PALETTES + 9), (TEXT, TEXT), (6, 6)],
    "Resources.read_colour": [TILE],
    "Sound.beep": [(0, 70), (-8200, 8200), (0, 128), (0, 128)],
    "Calendar.date_and_time": [],
}

# The usual range of each register that a device reads.
REGISTERS = {
    "Input": {
        inputs.HELD: (0, 4095),
        inputs.TOUCH_TIME: (0, 1),
        inputs.KEYS_TAKEN: (-256, 0),
        **dict.fromkeys(range(inputs.REPEAT, inputs.KEYS, 4), FRAMES),
    },
    "Graphics": {graphics.PAGE: (0, 3), graphics.XOR: FLAG},
    "Backgrounds": {
        backgrounds.SCREEN: FLAG,
        backgrounds.SCROLLING: (0, 3),
        **dict.fromkeys(range(backgrounds.LAYERS, backgrounds.LAYERS + 80, 4), FRAMES),
    },
    "Sprites": {sprites.SCREEN: FLAG, sprites.RUNNING: (0, 3)},
    "BasicSprites": {sprites.SCREEN: FLAG},
    "Collisions": {sprites.SCREEN: FLAG},
    "Panel": {
        screens.VISIBLE: (1, 3),
        inputs.FIRST_KEY: (0, 258),
        inputs.TOUCH_TIME: (0, 1),
        inputs.TOUCH_X: (0, 255),
        inputs.TOUCH_Y: (0, 191),
        inputs.KEYS_TAKEN: (0, 999),
        panel.KIND: (0, 4),
        panel.LENGTHS: (0, 300),
        panel.PAGE: FRAMES,
        panel.LAST_PAGE: FRAMES,
        **dict.fromkeys((panel.CLICKS, panel.ARROWS, panel.SHIFT, panel.CAPS), FLAG),
        **dict.fromkeys(range(panel.ICONS, panel.ICONS + 16, 4), FLAG),
    },
    "Resources": {
        resources.OWN_ART: (0, 0),
        **dict.fromkeys((backgrounds.SCREEN, sprites.SCREEN, graphics.SCREEN), FLAG),
    },
    "Sound": {sound.BEEP_COUNT: (0, 40)},
    "Calendar": {
        inputs.FRAME: (0, 10**8),
        calendar.KNOWN: (0, 9),
        calendar.START: (-800_000, 800_000),
        calendar.START + 4: (0, 86_400),
    },
}
SPRITE_FIELDS = {
    **dict.fromkeys(("active", "group", "running"), (0, 15)),
    **dict.fromkeys(("width", "height", "box_width", "box_height"), (0, 32)),
    **dict.fromkeys(("x", "y", "to_x", "to_y", "velocity_x", "velocity_y"), SPEED),
    **dict.fromkeys(("has_box", "box_scales", "has_velocity"), FLAG),
    "scale": (0, 200 << 12),
}


def number(random, usual, wildness):
    if random.random() >= wildness:
        return random.randint(*usual)
    anything = random.randint(CELL_MIN, CELL_MAX)
    return random.choice([random.choice(EDGES), anything, anything >> random.randrange(32)])


def random_call(random, name):
    """Its arguments, and the blocks of bytes to store beforehand, by address."""
    device, method = name.split(".")
    wildness = random.choice([0, 0, 0.1, 0.5])
    arguments = [number(random, usual, wildness) for usual in ARGUMENTS[name]]
    cells = {at: number(random, usual, wildness) for at, usual in REGISTERS[device].items()}
    blocks = {}
    if device in ("Sprites", "BasicSprites", "Collisions"):
        cells |= _sprites(random, cells[sprites.SCREEN] & 1, wildness)
    if method == "set_sprite" and not wildness:
        arguments[-2:] = random.choices(sprites.SIDES, k=2)
    elif method == "begin_frame" and random.random() < 0.4:  # The stylus stays, so keys repeat.
        cells[inputs.TOUCH_TIME] = random.choice([2, 30, 31, 36])
        del cells[inputs.TOUCH_X], cells[inputs.TOUCH_Y]
    elif method in ("find_bank", "find_palette"):
        blocks[TEXT] = _name(random)
        arguments[1] = number(random, (len(blocks[TEXT]),) * 2, wildness)
    elif method in ("set_tile", "set_colour"):
        digits = b"0123456789abcdefABCDEF" + (b"gG/:@" if wildness else b"")
        blocks[TEXT] = bytes(random.choices(digits, k=64))
    elif method in ("copy_map", "copy_cells", "copy_box", "paint", "restore"):
        blocks |= _noise(random, method)
    blocks |= {at: value.to_bytes(4, "little", signed=True) for at, value in cells.items()}
    return arguments, blocks


def _sprites(random, screen, wildness):
    cells = {}
    for index in random.sample(range(ID[1] + 1), 3):
        start = sprites.TABLE + (screen * sprites.COUNT + index) * sprites.Sprite.size()
        for place, field in enumerate(sprites.Sprite.__annotations__):
            cells[start + 4 * place] = number(random, SPRITE_FIELDS.get(field, FRAMES), wildness)
    return cells


def _name(random):
    family = random.choice(["BG", "SP", "GRP", "BGF", "BGU", "BGD", "SPU", "SPS", "SPD", "COL"])
    name = family + random.choice(["", "", *"01378"]) + random.choice(["", "", *"ULX"])
    return random.choice([name, name.lower()]).encode()


def _noise(random, method):
    """Something for it to copy, paint over or put right."""
    if method in ("copy_map", "copy_cells"):
        return {backgrounds.MAPS: random.randbytes(4 * backgrounds.MAP_BYTES)}
    if method == "restore":
        return {screens.PALETTES: random.randbytes(0xC00), screens.TILES: bytes(0x3_C000)}
    colours = random.choice([[0, 1], [0, 0, 1, 2], [0, 0, 0, 0, 0, 1, 2, 3]])
    palette = bytes(colours) * (256 // len(colours))
    return {graphics.PIXELS: random.randbytes(4 * graphics.PAGE_BYTES).translate(palette)}
