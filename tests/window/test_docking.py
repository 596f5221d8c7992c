"""How a window is shared between the screens and the viewers."""

from itertools import product

import pytest

from retrovm.window.docking import fit_with_panel, size_with_panel
from retrovm.window.layout import ARRANGEMENTS, LAYOUTS, Rect, Viewport, opening_size

DESKTOPS = [
    (1280, 720),
    (1280, 800),
    (1280, 1024),
    (1366, 768),
    (1440, 900),
    (1536, 864),
    (1600, 900),
    (1920, 1080),
    (1920, 1200),
    (2560, 1440),
    (3840, 2160),
    (3440, 1440),
    (1080, 1920),
]
ASKED = (None, *ARRANGEMENTS)


def open_viewers(desktop, window, arrangement=None):
    """The screens' scale before, and the window's size and viewport after."""
    scale = Viewport.fit(*window, arrangement).scale
    size = size_with_panel(desktop, window, scale, arrangement)
    return scale, size, fit_with_panel(*size, scale, arrangement)


def check_parts(size, viewport):
    """Both parts are in the window, and neither is on the other."""
    layout, scale, left, top, _, panel = viewport
    screens = Rect(left, top, layout.width * scale, layout.height * scale)
    tabs = Rect(panel.left, panel.top, *(side * panel.scale for side in panel.size))
    for box in (screens, tabs):
        assert min(box) >= 0 and box.x + box.width <= size[0] and box.y + box.height <= size[1]
    assert tabs.x >= screens.x + screens.width or tabs.y >= screens.y + screens.height
    assert panel.size[0] >= 592 and panel.size[1] >= 246


@pytest.mark.parametrize(
    ("desktop", "window", "screens", "panel"),
    [
        ((1280, 720), (1152, 654), ("beside", 2), ((1152, 246), 1)),
        ((1366, 768), (1229, 691), ("beside", 2), ((1229, 283), 1)),
        ((1440, 900), (1296, 810), ("stacked", 2), ((784, 810), 1)),
        ((1536, 864), (1382, 778), ("beside", 2), ((1382, 370), 1)),
        ((1920, 1080), (1728, 972), ("stacked", 2), ((608, 486), 2)),
        ((2560, 1440), (2304, 1308), ("beside", 4), ((1152, 246), 2)),
        ((3840, 2160), (3456, 1944), ("stacked", 4), ((608, 486), 4)),
    ],
)
def test_the_usual_desktops(desktop, window, screens, panel):
    _, size, viewport = open_viewers(desktop, opening_size(*desktop, None))
    assert size == window
    assert (viewport.layout.arrangement, viewport.scale) == screens
    assert viewport.panel[:2] == panel


@pytest.mark.parametrize("desktop", DESKTOPS)
@pytest.mark.parametrize("arrangement", ASKED)
def test_no_window_that_opens_unasked_loses_scale(desktop, arrangement):
    window = opening_size(*desktop, None, arrangement)
    scale, _, viewport = open_viewers(desktop, window, arrangement)
    assert viewport.scale == scale
    assert arrangement in (None, viewport.layout.arrangement)


@pytest.mark.parametrize("desktop", DESKTOPS)
def test_the_screens_give_way_only_where_the_desktop_has_no_room(desktop):
    width, height = desktop
    for arrangement in ASKED:
        scaled = [opening_size(*desktop, scale, arrangement) for scale in range(1, 13)]
        resized = product(range(256, width + 1, 173), range(204, height + 1, 131))
        bare = [LAYOUTS[name][1] for name in ([arrangement] if arrangement else ARRANGEMENTS[:2])]
        for window in [*scaled, *resized, (width, height - 64), desktop]:
            scale, size, viewport = open_viewers(desktop, window, arrangement)
            assert window[0] <= size[0] <= width and window[1] <= size[1] <= height
            check_parts(size, viewport)
            if viewport.scale != scale:
                assert viewport.scale < scale
                for layout in bare:
                    across = width - layout.width * (viewport.scale + 1)
                    down = max(window[1], height - 64) - layout.height * (viewport.scale + 1)
                    assert min(across, down) < 0 or (across < 592 and down < 246)


@pytest.mark.parametrize("desktop", DESKTOPS[:-2])  # The screens nearly fill the last two.
def test_full_screen_keeps_the_scale(desktop):
    scale = Viewport.fit(*desktop).scale
    viewport = fit_with_panel(*desktop, scale, None)
    assert viewport.scale == scale
    check_parts(desktop, viewport)


def test_a_window_with_no_room_at_any_scale_has_no_panel():
    assert fit_with_panel(592, 450, 1, None).panel.size == (592, 246)
    assert fit_with_panel(592, 449, 1, None) == Viewport.fit(592, 449)


def test_the_pointer_is_found_at_each_parts_own_scale():
    viewport = fit_with_panel(2304, 1308, 4, None)  # The panel is under the screens, at 2.
    assert viewport.locate_in_panel(0, 491) == (0, 0)
    assert viewport.locate_in_panel(2303, 0) == (1151, 245)
    assert viewport.locate_in_panel(0, 492) is None
    assert viewport.layout.picture_at(*viewport.locate(120 + 4 * 17, 1307 - 4 * 3)) == (17, 3)
    assert viewport.layout.picture_at(*viewport.locate(120 + 4 * 260, 1307)) == (0, 192)
    assert viewport.layout.picture_at(*viewport.locate(120 + 4 * 257, 1307)) is None


@pytest.mark.parametrize(("arrangement", "row"), [("top", 5), ("bottom", 197)])
def test_a_screen_that_is_alone_has_its_own_rows_of_the_picture(arrangement, row):
    assert LAYOUTS[arrangement][1].picture_at(9, 5) == (9, row)
