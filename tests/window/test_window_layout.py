"""Which layout a window gets, and where things are in it."""

import re
from itertools import combinations, product
from pathlib import Path

import pytest

from retrovm.input import BUTTON_NAMES
from retrovm.window.layout import (
    ARRANGEMENTS,
    BODY,
    LAYOUTS,
    Viewport,
    next_arrangement,
    opening_size,
)

DESKTOPS = [(800, 600), (1280, 720), (1366, 768), (1920, 1080), (1080, 1920), (7680, 4320)]


def summary(viewport):
    layout = viewport.layout
    return layout.arrangement, "body" if layout.buttons else "bare", viewport.scale


def test_common_desktops_open_as_the_manual_says():
    manual = (Path(__file__).parents[2] / "docs" / "playing.md").read_text(encoding="utf-8")
    rows = re.findall(r"\| (\d+)x(\d+) \| `(\w+)` \| (\d+) \|", manual)
    assert ("1366", "768", "beside", "2") in rows
    for width, height, arrangement, scale in rows:
        size = opening_size(int(width), int(height), None)
        assert summary(Viewport.fit(*size)) == (arrangement, "body", int(scale))


@pytest.mark.parametrize(
    ("desktop", "scale", "expected"),
    [
        ((1440, 2560), None, ("stacked", "body", 2)),
        ((640, 480), None, ("beside", "body", 1)),
        ((320, 480), None, ("stacked", "bare", 1)),
        ((1366, 768), 1, ("stacked", "body", 1)),
        ((1440, 900), 2, ("beside", "body", 2)),
        ((1920, 1080), 16, ("beside", "body", 3)),
        ((1080, 1920), 3, ("stacked", "bare", 3)),
    ],
)
def test_the_layout_that_a_desktop_opens_in(desktop, scale, expected):
    assert summary(Viewport.fit(*opening_size(*desktop, scale))) == expected


@pytest.mark.parametrize("arrangement", [None, *ARRANGEMENTS])
def test_a_new_window_is_within_the_desktop_and_has_no_margins(arrangement):
    for desktop, scale in product(DESKTOPS, [None, *range(1, 17)]):
        width, height = opening_size(*desktop, scale, arrangement)
        viewport = Viewport.fit(width, height, arrangement)
        assert width < desktop[0] and height < desktop[1]
        assert (viewport.left, viewport.top) == (0, 0)
        assert arrangement in (None, viewport.layout.arrangement)


@pytest.mark.parametrize(
    ("size", "arrangement", "expected", "margins"),
    [
        ((440, 456), None, ("stacked", "body", 1), (0, 0)),
        ((880, 800), None, ("stacked", "bare", 2), (184, 4)),
        ((1920, 1012), None, ("beside", "body", 3), (96, 20)),
        ((1040, 420), None, ("beside", "bare", 2), (4, 6)),
        ((1920, 1012), "stacked", ("stacked", "body", 2), (520, 50)),
        ((1366, 768), "bottom", ("bottom", "body", 3), (23, 24)),
        ((1920, 1080), "top", ("top", "bare", 5), (320, 30)),
        ((300, 300), "beside", ("top", "bare", 1), (22, 48)),
        ((56, 96), "bottom", ("bottom", "bare", 1), (-100, -54)),
    ],
)
def test_the_largest_whole_scale_is_centred(size, arrangement, expected, margins):
    viewport = Viewport.fit(*size, arrangement)
    assert (summary(viewport), (viewport.left, viewport.top)) == (expected, margins)


def test_the_arrangements_go_round():
    assert [next_arrangement(name) for name in ("stacked", "bottom")] == ["beside", "stacked"]


@pytest.mark.parametrize(
    ("pointer", "touch"),
    [
        # In a window of 1000x1001, the touch screen spans x 244-755 and, upward, y 77-460.
        ((244, 460), (0, 0)),
        ((245.9, 459.0), (0, 0)),
        ((246, 458.9), (1, 1)),
        ((755, 77), (255, 191)),
        ((753, 79), (254, 190)),
        ((-30.5, 5000), (0, 0)),
        ((5000, -0.5), (255, 191)),
    ],
)
def test_the_pointer_maps_through_the_viewport_and_clamps(pointer, touch):
    assert BODY.bottom.nearest(*Viewport.fit(1000, 1001).locate(*pointer)) == touch


@pytest.mark.parametrize(
    ("arrangement", "pixel", "touch"),
    [
        ("stacked", (5, 6), None),
        ("stacked", (5, 210), (5, 6)),
        ("beside", (259, 6), None),
        ("beside", (515, 191), (255, 191)),
        ("top", (5, 6), None),
        ("bottom", (5, 6), (5, 6)),
        ("bottom", (5, 192), None),
    ],
)
def test_only_the_touch_screen_takes_the_stylus(arrangement, pixel, touch):
    _, bare = LAYOUTS[arrangement]
    assert bare.touch_at(*pixel) == touch


@pytest.mark.parametrize("arrangement", ARRANGEMENTS)
def test_a_body_has_every_button_and_nothing_overlaps(arrangement):
    body, _ = LAYOUTS[arrangement]
    assert sorted(body.button_at(*box.centre) for _, box in body.buttons) == sorted(BUTTON_NAMES)
    boxes = {body.top, body.bottom, *(box for _, box in body.buttons)}
    for one, other in combinations(boxes, 2):
        across = one.x < other.x + other.width and other.x < one.x + one.width
        down = one.y < other.y + other.height and other.y < one.y + one.height
        assert not (across and down)
