"""The devices' 64-bit arithmetic, against Python's fractions, angles and dates."""

import math
from datetime import datetime, timedelta
from fractions import Fraction
from random import Random

import pytest

from retrovm.devices import calendar, collisions, graphics, sectors
from retrovm.devices.sprites import Sprites
from retrovm.isa import CELL_MAX, CELL_MIN
from retrovm.memory import RAM_START, Memory


def drawn(service, *arguments):
    """The pixels that it sets under XOR, where one that is drawn twice goes missing."""
    memory = Memory(RAM_START)
    memory.set(graphics.XOR, 1)
    getattr(graphics.Graphics(memory), service)(*arguments)
    page = memory.read(graphics.PIXELS, graphics.PAGE_BYTES)
    return {(place % 256, place // 256) for place, colour in enumerate(page) if colour}


@pytest.mark.parametrize(
    ("x1", "y1", "x2", "y2"),
    [
        (0, 0, 4, 1),
        (4, 0, 0, 1),
        (-7, 200, 300, -9),
        (CELL_MIN, CELL_MIN, CELL_MAX, CELL_MAX),
        (CELL_MIN, CELL_MAX, CELL_MAX, CELL_MIN + 99),
        (CELL_MAX, 1 << 30, CELL_MIN, -(1 << 30)),
    ],
)
def test_a_line_takes_the_nearest_pixel_in_each_column(x1, y1, x2, y2):
    slope = Fraction(y2 - y1, x2 - x1)
    columns = [x for x in range(256) if min(x1, x2) <= x <= max(x1, x2)]
    points = [(x, math.floor(y1 + (x - x1) * slope + Fraction(1, 2))) for x in columns]
    expected = {(x, y) for x, y in points if 0 <= y < 192}
    assert expected
    assert drawn("line", x1, y1, x2, y2, 1) == expected


@pytest.mark.parametrize("radius", [0, 1, 2, 3, 4, 5, 7, 10, 24, 41])
def test_a_circle_has_each_of_its_pixels_once(radius):
    reach = int(radius / math.sqrt(2)) + (1 if radius > 1 else 0)
    top = [(x, round(math.sqrt(radius**2 - x**2))) for x in range(-reach, reach + 1)]
    ring = {point for x, y in top for point in [(x, y), (x, -y), (y, x), (-y, x)]}
    assert drawn("arc", 99, 99, radius, 1, 0, 360) == {(99 + x, 99 + y) for x, y in ring}


def test_a_sector_counts_angles_to_six_places():
    random = Random(1)
    for _ in range(3000):
        start, sweep = random.randint(-720, 720), random.choice([0, 1, 45, 179, 180, 181, 359])
        near_an_edge = random.choice([start, start + sweep]) + random.uniform(-2e-6, 2e-6)
        radians, radius = math.radians(near_an_edge), 1 << random.randrange(31)
        x, y = round(radius * math.cos(radians)), round(radius * math.sin(radians))
        angle = round(math.degrees(math.atan2(y, x)), 6)
        is_inside = (angle - start) % 360 <= sweep
        assert sectors.between(start, start + sweep).contains(x, y) == is_inside


def test_a_share_of_a_frame_is_exact():
    random = Random(2)
    for _ in range(1000):
        whole, denominator = random.randint(-(2**33), 2**33), random.randint(1, 2**33)
        numerator = random.randint(0, denominator)
        share = collisions.Moment(numerator, denominator).share_of(whole)
        assert share == divmod(whole * numerator, denominator)


def test_a_hit_left_of_the_screen_is_rounded_toward_zero():
    memory = Memory(RAM_START)
    Sprites(memory).set_sprite(0, 0, 0, 0, 0, 0, 8, 8)
    device = collisions.Collisions(memory)
    device.set_hit_velocity(0, -4096, 0, 1)
    # The gap of one pixel closes at three pixels a frame.
    assert device.hits_box(0, -9, 0, 8, 8, 2 * 4096, 0) == 1
    assert memory.get_cells(collisions.HIT_X, 3) == (-1365, 0, 1365)


@pytest.mark.parametrize("year", [100, 1600, 1900, 2000, 2023, 2024, 2100, 2400, 9600])
def test_the_calendar_knows_the_leap_years(year):
    memory = Memory(RAM_START)
    for days in range(367):
        moment = datetime(year, 1, 1, 23, 59, 58) + timedelta(days)
        since = moment - datetime(2000, 1, 1)
        memory.set_cells(calendar.KNOWN, 1, since.days, since.seconds)
        assert calendar.Calendar(memory).date_and_time() == moment.timetuple()[:6]
