"""The viewers' pixels, and what lies under a point, without a window."""

import random
from unittest.mock import create_autospec

import numpy as np
import pytest
from PIL import Image

from retrovm import Machine, assemble
from retrovm.devices.screens import VIDEO
from retrovm.input import FRAME
from retrovm.window.code.tab import CodeTab
from retrovm.window.layout import PanelPlace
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


def showing(*captions, size=(592, 486)):
    """The Code tab is a blue stand-in."""
    code = create_autospec(CodeTab, instance=True)
    code.has_changed.return_value = False
    code.draw.side_effect = lambda size, pointer: Image.new("RGB", size, BLUE)
    panel = ViewerPanel(code)
    panel.set_place(PanelPlace(size, 1, 0, 0))
    for caption in captions:
        press(panel, caption)
    return panel


def press(panel, caption):
    (box,) = [b.box for b in panel.buttons() if b.choice.options[b.option] == caption]
    panel.click(*box.centre)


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
    panel, slot = showing("Sprites"), sprites.TALL.slots[7]

    assert where(part(panel.draw(memory), slot), RED) == [(31, 7), (32, 7), (31, 8), (32, 8)]
    thing = panel.thing_at(memory, *slot.centre)
    assert (thing.name, thing.address) == ("Sprite 7", 0x4008 + 7 * 148)
    expected = {"Place": "100, 50", "Character": "3", "Flipped": "across", "Scale": "100%"}
    assert expected.items() <= thing.settings.items()
    on_plan = sprites.TALL.plan.x + (64 + 108) // 2, sprites.TALL.plan.y + (64 + 58) // 2
    assert panel.thing_at(memory, *on_plan).name == "Sprite 7"
    lower = showing("Sprites", "Lower").thing_at(memory, *slot.centre)
    assert (lower.address, lower.settings) == (0x4008 + 107 * 148, {"State": "not in use"})


def test_the_sprite_under_the_pointer_is_framed_on_the_screen():
    memory = ran("7 3 2 1 0 2 16 16 sys set_sprite  7 100 50 0 sys move_sprite").memory
    panel = showing("Sprites")
    panel.pointer = sprites.TALL.slots[7].centre
    panel.draw(memory)
    frame = where(panel.mark(np.zeros((384, 256, 4), np.uint8))[:, :, :3], LIT)
    assert (frame[0], frame[-1]) == ((99, 49), (116, 66))


def test_a_tile_takes_the_colours_in_which_a_map_uses_it():
    memory, area = ran().memory, tiles.TileView().areas[0]
    dot(memory, BGU0U + 32 * 33, UPPER_BG)
    memory.set_half(UPPER_BG + 2 * 81, 31 << 10)
    memory.set_half(0x10000, 33 + 2 * 4096)
    point = area.x + 16, area.y + 16

    assert showing("Tiles").draw(memory).getpixel(point) == RED
    assert showing("Tiles", "5").draw(memory).getpixel(point) == BLUE
    thing = showing("Tiles").thing_at(memory, *point)
    assert (thing.name, thing.address) == ("Tile 33 of BGU0U", BGU0U + 32 * 33)


def test_the_tiles_of_sprites_are_grouped_into_characters():
    area = tiles.TileView().areas[1]
    thing = showing("Tiles", "SPU0-1").thing_at(ran().memory, area.x + 32, area.y + 16)
    assert (thing.name, thing.settings["Character"]) == ("Tile 6 of SPU1U", "65")


def test_a_map_looks_as_it_does_on_the_screen():
    machine, dice = ran(), random.Random(1)
    machine.memory.write(0x10000, dice.randbytes(8192))
    machine.memory.write(BGU0U, bytes(dice.choices([0x12, 0x34, 0xF7, 0x9C], k=32768)))
    shown = part(showing("Maps").draw(machine.memory), maps.MapView().areas[0])
    assert np.array_equal(shown[1:191, 1:255], machine.pixels()[1:191, 1:255])


def test_the_frame_of_the_scroll_wraps_and_the_rows_follow_it():
    memory, area = ran("0 500 400 0 sys scroll_map").memory, maps.MapView().areas[0]
    panel = showing("Maps")
    frame = where(part(panel.draw(memory), area), CORAL)
    assert {(500, 16), (511, 16), (0, 16), (243, 16), (243, 207)} <= set(frame)
    assert (244, 16) not in frame
    thing = panel.thing_at(memory, area.x + 8, area.y + 8 * 17)
    assert (thing.name, thing.address) == ("Map 0, cell 1, 1", 0x10000 + 2 * 65)
    assert thing.on_screen[:2] == (20, 120)


def test_a_colour_of_a_palette():
    memory, area = ran().memory, palettes.PaletteView().areas[1, 2]
    memory.set_half(LOWER_GRAPHICS + 2 * 35, 31 << 10)
    panel, point = showing("Palettes"), (area.x + 3 * 11, area.y + 2 * 11)
    assert panel.draw(memory).getpixel(point) == BLUE
    thing = panel.thing_at(memory, *point)
    assert (thing.name, thing.address) == ("Colour 35 of COL2L", LOWER_GRAPHICS + 70)
    assert thing.settings["Shows as"] == "#0000FF"


def test_a_pixel_of_a_page():
    memory, area = ran().memory, pages.PageView().areas[3]
    address = 0x20000 + 3 * 49152 + 256 * 191 + 255
    memory.set_byte(address, 9)
    memory.set_half(UPPER_GRAPHICS + 18, 31)
    panel = showing("Pages")
    assert where(part(panel.draw(memory), area), RED) == [(255, 191)]
    thing = panel.thing_at(memory, area.x + 255, area.y + 191)
    assert (thing.name, thing.address) == ("Page 3, pixel 255, 191", address)


@pytest.mark.parametrize("tab", ["Sprites", "Tiles", "Maps", "Palettes", "Pages"])
@pytest.mark.parametrize("screen", ["Upper", "Lower"])
@pytest.mark.parametrize("size", [(592, 486), (592, 246), (1152, 246)])
def test_any_memory_can_be_viewed_and_stays_as_it_was(tab, screen, size):
    memory, dice = ran().memory, random.Random(2)
    noise = dice.randbytes(len(VIDEO))
    memory.write(VIDEO.start, noise)
    panel = showing("Sprites", screen, tab, size=size)
    for panel.pointer in [(50, 100), (100, 300), (500, 100)]:
        panel.draw(memory)
        panel.mark(np.zeros((384, 256, 4), np.uint8))
    assert memory.read(VIDEO.start, len(VIDEO)) == noise


@pytest.mark.parametrize("size", [(592, 246), (864, 282), (1152, 246), (1229, 283), (1500, 900)])
@pytest.mark.parametrize(
    ("tab", "first", "last"),
    [
        ("Sprites", "Sprite 0", "Sprite 99"),
        ("Tiles", "Tile 0 of BGU0U", "Tile 255 of BGU1U"),
        ("Maps", "Map 0, cell 0, 0", "Map 0, cell 63, 47"),
        ("Palettes", "Colour 0 of COL0U", "Colour 255 of COL2L"),
        ("Pages", "Page 0, pixel 0, 0", "Page 3, pixel 255, 191"),
    ],
)
def test_all_of_a_tab_can_be_reached_in_a_panel_of_any_shape(tab, first, last, size):
    memory, panel = ran().memory, showing(tab, size=size)
    view = {"Tiles": tiles.TileView, "Maps": maps.MapView, "Pages": pages.PageView}
    view = (view | {"Palettes": palettes.PaletteView, "Sprites": sprites.SpriteView})[tab]()
    view.is_wide = size in [(1152, 246), (1229, 283)]
    boxes = view.parts.slots if tab == "Sprites" else view.areas
    boxes = list(boxes.values()) if tab == "Palettes" else boxes
    assert panel.thing_at(memory, boxes[0].x, boxes[0].y).name == first

    panel.scroll(100, 100, 1000)
    x, y = boxes[-1].corners[2:]
    y -= max(0, view.height - size[1])
    assert x < size[0] - 4 and 26 <= y < size[1]
    assert panel.thing_at(memory, x, y).name == last
    assert panel.draw(memory).size == size


def test_a_low_panel_scrolls_by_the_wheel_and_by_its_bar():
    memory, panel = ran().memory, showing("Pages", size=(592, 246))
    memory.set_byte(0x20000 + 256 * 150, 9)
    memory.set_half(UPPER_GRAPHICS + 18, 31)

    def red_rows():
        return [y for _, y in where(np.asarray(panel.draw(memory)), RED)]

    def thumb():
        rows = [y for _, y in where(np.asarray(panel.draw(memory))[:, 589:590], (134, 165, 171))]
        return rows[0], rows[-1]

    (y,) = red_rows()
    assert thumb()[0] == 27
    panel.scroll(100, 100, 3)
    assert red_rows() == [y - 36]
    assert panel.thing_at(memory, 32, y - 36).name == "Page 0, pixel 0, 150"
    panel.click(589, 245)
    assert (red_rows(), thumb()[1]) == ([], 244)
    panel.drag(26)
    panel.release()
    panel.drag(245)
    assert red_rows() == [y]


def test_the_code_tab_is_first_and_has_the_area_under_the_tabs():
    panel = showing(size=(1200, 276))
    panel.pointer = 40, 30
    blue = where(np.asarray(panel.draw(ran().memory)), BLUE)
    assert (blue[0], blue[-1]) == ((0, 26), (1199, 275))
    panel.code.draw.assert_called_once_with((1200, 250), (40, 4))
    panel.click(1000, 25)
    panel.click(1000, 26)
    panel.code.click.assert_called_once_with(1000, 0)
    panel.scroll(7, 126, -3)
    panel.code.scroll.assert_called_once_with(7, 100, -3)


def test_the_code_tab_is_offered_the_screens_only_while_it_is_shown():
    panel = showing()
    panel.code.click_screen.return_value = True
    assert panel.code.is_shown and panel.click_screen(1, 2)
    press(panel, "Maps")
    assert not panel.code.is_shown and not panel.click_screen(3, 4)
    panel.choose_code()
    assert panel.code.is_shown
    panel.set_place(None)
    assert not panel.code.is_shown and not panel.click_screen(5, 6)
    panel.code.click_screen.assert_called_once_with(1, 2)


def redraws(dock, memory, pointer=None):
    return dock.refresh(memory, pointer) is not None


def test_the_panel_is_drawn_again_only_after_a_change():
    memory, dock = ran().memory, Dock(showing("Sprites"), clock=lambda: 0)
    assert redraws(dock, memory)
    assert not redraws(dock, memory)
    assert redraws(dock, memory, (300, 200))
    memory.set_byte(0x20000, 1)
    assert redraws(dock, memory, (300, 200))
    assert not redraws(dock, memory, (300, 200))


def test_a_change_during_the_rest_is_drawn_after_it():
    times = iter([0, 1, 3.9, 4.1, 5])
    memory, dock = ran().memory, Dock(showing("Sprites"), clock=lambda: next(times))
    assert redraws(dock, memory)
    memory.set_byte(0x20000, 1)
    memory.set(FRAME, 7)
    assert not redraws(dock, memory)
    assert redraws(dock, memory)


def test_a_step_or_a_click_does_not_wait_for_the_rest():
    times = iter([0, 10, 11, 12, 21, 22, 23, 24, 25])
    memory, panel = ran().memory, showing()
    dock = Dock(panel, clock=lambda: next(times))
    assert redraws(dock, memory)
    assert not redraws(dock, memory)
    panel.code.has_changed.return_value = True
    assert redraws(dock, memory)
    memory.set(FRAME, 7)
    assert not redraws(dock, memory)
    panel.click(100, 100)
    assert redraws(dock, memory)
