"""The viewers' pixels, and what lies under a point, without a window."""

import random

import numpy as np
import pytest

from retrovm import Machine, assemble
from retrovm.devices.screens import VIDEO
from retrovm.window.layout import VIEWER_PANEL
from retrovm.window.viewers import maps, pages, palettes, sprites, tiles
from retrovm.window.viewers.dock import Dock
from retrovm.window.viewers.panel import ViewerPanel

RED, BLUE, LIT, CORAL = (255, 0, 0), (0, 0, 255), (255, 201, 77), (255, 138, 101)
UPPER_BG, UPPER_SPRITES, UPPER_GRAPHICS, LOWER_GRAPHICS = 0x3000, 0x3200, 0x3400, 0x3A00
BGU0U, SPU0U = 0x54000, 0x6C000


def ran(source=""):
    machine = Machine(assemble(f"main: {source} halt"), engine="python")
    machine.run(1)
    return machine


def showing(*captions):
    panel = ViewerPanel()
    for caption in captions:
        (box,) = [b.box for b in panel.buttons() if b.choice.options[b.option] == caption]
        panel.click(*box.centre)
    return panel


def part(image, box):
    return np.asarray(image)[box.y : box.y + box.height, box.x : box.x + box.width]


def where(pixels, colour):
    """Each x, y that has the colour."""
    return [(x, y) for y, x in np.argwhere((pixels == colour).all(axis=-1)).tolist()]


def dot(memory, tile, palette):
    """Make a tile blank but for a red top left pixel, in sub-palette 2."""
    memory.write(tile, bytes([1]) + bytes(31))
    memory.set_half(palette + 2 * 33, 31)


def test_a_sprite_is_shown_flipped_and_told_of_in_plain_units():
    memory = ran("7 3 2 1 0 2 16 16 sys set_sprite  7 100 50 0 sys move_sprite").memory
    memory.fill(SPU0U + 3 * 128, 128, 0)
    dot(memory, SPU0U + 3 * 128, UPPER_SPRITES)
    panel, slot = ViewerPanel(), sprites.SLOTS[7]

    assert where(part(panel.draw(memory), slot), RED) == [(31, 7), (32, 7), (31, 8), (32, 8)]
    thing = panel.thing_at(memory, *slot.centre)
    assert (thing.name, thing.address) == ("Sprite 7", 0x4008 + 7 * 148)
    expected = {"Place": "100, 50", "Character": "3", "Flipped": "across", "Scale": "100%"}
    assert expected.items() <= thing.settings.items()
    on_plan = sprites.PLAN.x + (64 + 108) // 2, sprites.PLAN.y + (64 + 58) // 2
    assert panel.thing_at(memory, *on_plan).name == "Sprite 7"
    lower = showing("Lower").thing_at(memory, *slot.centre)
    assert (lower.address, lower.settings) == (0x4008 + 107 * 148, {"State": "not in use"})


def test_the_sprite_under_the_pointer_is_framed_on_the_screen():
    memory = ran("7 3 2 1 0 2 16 16 sys set_sprite  7 100 50 0 sys move_sprite").memory
    panel = ViewerPanel()
    panel.pointer = sprites.SLOTS[7].centre
    panel.draw(memory)
    frame = where(panel.mark(np.zeros((384, 256, 4), np.uint8))[:, :, :3], LIT)
    assert (frame[0], frame[-1]) == ((99, 49), (116, 66))


def test_a_tile_takes_the_colours_in_which_a_map_uses_it():
    memory, area = ran().memory, tiles.AREAS[0]
    dot(memory, BGU0U + 32 * 33, UPPER_BG)
    memory.set_half(UPPER_BG + 2 * 81, 31 << 10)
    memory.set_half(0x10000, 33 + 2 * 4096)
    point = area.x + 16, area.y + 16

    assert showing("Tiles").draw(memory).getpixel(point) == RED
    assert showing("Tiles", "5").draw(memory).getpixel(point) == BLUE
    thing = showing("Tiles").thing_at(memory, *point)
    assert (thing.name, thing.address) == ("Tile 33 of BGU0U", BGU0U + 32 * 33)


def test_the_tiles_of_sprites_are_grouped_into_characters():
    area = tiles.AREAS[1]
    thing = showing("Tiles", "SPU0-1").thing_at(ran().memory, area.x + 32, area.y + 16)
    assert (thing.name, thing.settings["Character"]) == ("Tile 6 of SPU1U", "65")


def test_a_map_looks_as_it_does_on_the_screen():
    machine, dice = ran(), random.Random(1)
    machine.memory.write(0x10000, dice.randbytes(8192))
    machine.memory.write(BGU0U, bytes(dice.choices([0x12, 0x34, 0xF7, 0x9C], k=32768)))
    shown = part(showing("Maps").draw(machine.memory), maps.AREA)
    assert np.array_equal(shown[1:191, 1:255], machine.pixels()[1:191, 1:255])


def test_the_frame_of_the_scroll_wraps_and_the_rows_follow_it():
    memory, area = ran("0 500 400 0 sys scroll_map").memory, maps.AREA
    panel = showing("Maps")
    frame = where(part(panel.draw(memory), area), CORAL)
    assert {(500, 16), (511, 16), (0, 16), (243, 16), (243, 207)} <= set(frame)
    assert (244, 16) not in frame
    thing = panel.thing_at(memory, area.x + 8, area.y + 8 * 17)
    assert (thing.name, thing.address) == ("Map 0, cell 1, 1", 0x10000 + 2 * 65)
    assert thing.on_screen[:2] == (20, 120)


def test_a_colour_of_a_palette():
    memory, area = ran().memory, palettes.AREAS[1, 2]
    memory.set_half(LOWER_GRAPHICS + 2 * 35, 31 << 10)
    panel, point = showing("Palettes"), (area.x + 3 * 11, area.y + 2 * 11)
    assert panel.draw(memory).getpixel(point) == BLUE
    thing = panel.thing_at(memory, *point)
    assert (thing.name, thing.address) == ("Colour 35 of COL2L", LOWER_GRAPHICS + 70)
    assert thing.settings["Shows as"] == "#0000FF"


def test_a_pixel_of_a_page():
    memory, area = ran().memory, pages.AREAS[3]
    address = 0x20000 + 3 * 49152 + 256 * 191 + 255
    memory.set_byte(address, 9)
    memory.set_half(UPPER_GRAPHICS + 18, 31)
    panel = showing("Pages")
    assert where(part(panel.draw(memory), area), RED) == [(255, 191)]
    thing = panel.thing_at(memory, area.x + 255, area.y + 191)
    assert (thing.name, thing.address) == ("Page 3, pixel 255, 191", address)


@pytest.mark.parametrize("tab", ["Sprites", "Tiles", "Maps", "Palettes", "Pages"])
@pytest.mark.parametrize("screen", ["Upper", "Lower"])
def test_any_memory_can_be_viewed_and_stays_as_it_was(tab, screen):
    memory, dice = ran().memory, random.Random(2)
    noise = dice.randbytes(len(VIDEO))
    memory.write(VIDEO.start, noise)
    panel = showing(screen, tab)
    for panel.pointer in [(50, 100), (100, 300), (500, 100)]:
        panel.draw(memory)
        panel.mark(np.zeros((384, 256, 4), np.uint8))
    assert memory.read(VIDEO.start, len(VIDEO)) == noise


def test_the_panel_is_drawn_again_only_after_a_change():
    memory, dock = ran().memory, Dock(clock=lambda: 0)
    assert dock.refresh(memory, None)
    assert not dock.refresh(memory, (5, 5))
    assert dock.refresh(memory, VIEWER_PANEL.centre)
    memory.set_byte(0x20000, 1)
    assert dock.refresh(memory, VIEWER_PANEL.centre)
    assert not dock.refresh(memory, VIEWER_PANEL.centre)


def test_a_change_during_the_rest_is_drawn_after_it():
    times = iter([0, 1, 3.9, 4.1, 5])
    memory, dock = ran().memory, Dock(clock=lambda: next(times))
    assert dock.refresh(memory, None)
    memory.set_byte(0x20000, 1)
    assert not dock.refresh(memory, None)
    assert dock.refresh(memory, None)
