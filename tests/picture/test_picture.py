"""The composer: against the first release, against geometry, and against itself drawing afresh."""

import math
from concurrent.futures import ThreadPoolExecutor
from random import Random

import numpy as np
import pytest

from retrovm import display
from retrovm.devices import backgrounds, graphics, panel, screens, sprites
from retrovm.display import as_array
from retrovm.memory import RAM_START, Memory
from retrovm.native.accelerated import accelerate
from retrovm.picture import turning
from retrovm.picture.composer import Composer

from support import ROOT
from support.picture_scenes import EXTREMES, SEEDS, digest, scene, set_sprite

RELEASED = (ROOT / "tests" / "stored" / "formats" / "pictures.txt").read_text().split()


def composer_of(memory):
    composer = Composer(Memory(RAM_START))
    memory.copy_to(0, RAM_START, composer.memory, 0)
    return composer


def picture(composer):
    return composer.pixels.read(0, composer.pixels.size)


def powered_on():
    memory = Memory(RAM_START)
    screens.Display(memory).power_on()
    return memory


def test_random_memory_looks_as_it_did_in_the_first_release():
    assert [digest(display.pixels(scene(seed))) for seed in SEEDS] == RELEASED


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_plain_python_draws_the_same(seed):
    composer = composer_of(scene(seed))
    composer.draw()
    assert digest(as_array(picture(composer))[:, :, :3]) == RELEASED[seed]


def test_threads_get_their_own_pictures():
    memories = [scene(seed) for seed in range(4)] * 10
    with ThreadPoolExecutor(4) as pool:
        assert list(map(digest, pool.map(display.pixels, memories))) == RELEASED[:4] * 10


def test_every_pixel_is_opaque_even_when_memory_is_all_zeros():
    composer = Composer(Memory(RAM_START))
    assert composer.draw() == 48
    assert picture(composer) == b"\0\0\0\xff" * 256 * 384


def test_only_the_rows_that_changed_are_drawn():
    composer = composer_of(powered_on())
    composer.draw()
    assert composer.draw() == 0
    composer.memory.write(screens.TEXT[0] + 31, b"ab")
    assert composer.draw() == 2
    composer.memory.set_byte(graphics.page_address(3), 1)  # No screen shows this page.
    assert composer.draw() == 0


def test_an_unchanged_picture_is_the_same_object():
    memory = powered_on()
    first = display.rgba(memory)
    assert display.rgba(memory) is first
    memory.write(screens.TEXT[0], b"a")
    assert display.rgba(memory) != first


@pytest.mark.parametrize("seed", range(12))
def test_redrawing_what_changed_gives_the_whole_picture(seed):
    random, composer = Random(seed), composer_of(scene(seed))
    (draw,) = accelerate(composer, "draw")
    memory = composer.memory
    memory.set(screens.VISIBLE, screens.SHOW_ALL)
    memory.set(panel.KIND, seed % 3)
    layouts = [device.LAYOUT for device in (screens, backgrounds, graphics, panel)]
    fields = [field for layout in layouts for field in layout.fields if field.size]
    draw()
    for field in random.sample(fields, len(fields)):
        length = min(field.size // 4, 3000)
        address = field.value + random.randrange(field.size - length + 1)
        if field.size == 4:
            memory.set(field.value, random.choice([1, 2, 61, 63, 700]))
        else:
            memory.write(address, random.randbytes(length))
        sprite = sprites.Sprite.at(memory, sprites.TABLE, random.randrange(200))
        set_sprite(sprite, random)
        sprite.angle = random.getrandbits(31)
        draw()
        redrawn = picture(composer)
        composer.pixels.fill(0, composer.pixels.size, 0)  # This makes it start afresh.
        assert draw() == 48
        assert digest(as_array(redrawn)) == digest(as_array(picture(composer))), field.name


def test_wild_sprites_look_the_same_in_both_engines():
    """Python's ints cannot overflow, so this shows that WebAssembly's do not."""
    random, memory = Random(1), powered_on()
    for index in range(200):
        sprite = sprites.Sprite.at(memory, sprites.TABLE, index)
        sprite.active, sprite.width, sprite.height = 1, 16, 8
        for name in "x", "y", "home_x", "home_y", "angle", "character":
            setattr(sprite, name, random.choice([*EXTREMES, 9, random.randrange(1 << 20)]))
        sprite.scale = random.choice([1 << 12, 77 << 12, 2**31 - 1])
    composer = composer_of(memory)
    composer.draw()
    assert picture(composer) == display.rgba(memory) != display.rgba(powered_on())


def test_sines_are_close_and_the_special_ones_exact():
    for angle in range(-400 << 12, 400 << 12, 9973):
        radians = math.radians(angle / 4096)
        assert turning.sine(angle) / turning.ONE == pytest.approx(math.sin(radians), abs=3e-8)
    quarters = [turning.cosine(degrees << 12) / turning.ONE for degrees in (0, 90, 180, 270)]
    assert quarters == [1, 0, -1, 0]
    assert turning.sine(45 << 12) == turning.cosine(45 << 12) == -turning.cosine(135 << 12)


@pytest.mark.parametrize(
    ("degrees", "percent"), [(45, 100), (135, 200), (225, 100), (0, 150), (90, 150), (17, 63)]
)
def test_a_turned_pixel_shows_the_point_under_its_centre(degrees, percent):
    """At 45° and at 150% some centres fall on an edge, and belong to the pixel after it."""
    memory = Memory(RAM_START)
    memory.set(screens.VISIBLE, screens.SHOW_SPRITES)
    values = np.random.default_rng(1).integers(1, 16, (8, 8), np.uint8)
    memory.write(screens.bank_address("SPU0U"), (values[:, ::2] | values[:, 1::2] << 4).tobytes())
    for value in range(16):  # Each value is that much red.
        memory.set_half(screens.palette_address(0, screens.SPRITE_PALETTE) + 2 * value, value)
    sprite = sprites.Sprite.at(memory, sprites.TABLE, 0)
    sprite.active, sprite.width, sprite.height, sprite.home_x, sprite.home_y = 1, 8, 8, 3, 4
    sprite.x = sprite.y = 20 << 12
    sprite.angle, sprite.scale = degrees << 12, percent << 12

    expected = np.zeros((40, 40), np.uint8)
    turn = np.exp(1j * math.radians(degrees)) * percent / 100
    for y, x in np.ndindex(40, 40):
        point = complex(x - 19.5, y - 19.5) / turn + complex(3, 4)
        column, row = math.floor(round(point.real, 9)), math.floor(round(point.imag, 9))
        if 0 <= column < 8 and 0 <= row < 8:
            expected[y, x] = values[row, column]
    assert np.array_equal(display.pixels(memory)[:40, :40, 0] >> 3, expected)


@pytest.mark.parametrize("look", [display.pixels, lambda memory: as_array(display.rgba(memory))])
def test_the_shared_composer_follows_a_change_and_its_undoing(look):
    """The changes lie all over video memory, and show in rows that were blank."""
    memory = powered_on()
    memory.set(screens.VISIBLE, screens.SHOW_ALL)
    memory.write(screens.bank_address("BGU0U") + 32 * 65, b"\x12" * 32)
    before = look(memory)
    for address in [
        screens.TEXT[0],
        screens.COLOURS[0],
        backgrounds.map_address(0, 0),
        graphics.page_address(0),
        screens.bank_address("BGF0U"),
        screens.bank_address("BGU0U"),
    ]:
        old = memory.get_byte(address)
        memory.set_byte(address, 65)
        afresh = composer_of(memory)
        accelerate(afresh, "draw")[0]()
        assert (look(memory)[:, :, :3] == as_array(picture(afresh))[:, :, :3]).all()
        assert (look(memory) != before).any()
        memory.set_byte(address, old)
        assert (look(memory) == before).all()


def test_a_page_that_changed_while_hidden_is_shown_as_it_is_now():
    memory = powered_on()
    memory.set(screens.VISIBLE, screens.SHOW_ALL)
    for value, page in enumerate([1, 2, 3, 0, 1, 3], 1):
        memory.fill(graphics.page_address(page), graphics.PAGE_BYTES, value)
        display.pixels(memory)
        memory.set(graphics.SHOWN, page)
        afresh = composer_of(memory)
        accelerate(afresh, "draw")[0]()
        assert (display.pixels(memory) == as_array(picture(afresh))[:, :, :3]).all()
