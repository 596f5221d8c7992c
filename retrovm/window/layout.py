"""Where everything is: on the console's picture, and that picture in the window."""

import math
from typing import NamedTuple

from retrovm.devices.screens import HEIGHT, WIDTH

DESCRIPTIONS = {
    "stacked": "One screen above the other",
    "beside": "Screens side by side",
    "top": "The upper screen alone",
    "bottom": "The touch screen alone",
}
ARRANGEMENTS = tuple(DESCRIPTIONS)
DESKTOP_SHARE = 0.9  # The rest is for the title bar and the task bar.
WELL_FILLED = 0.8  # A window this tall, as a share of the desktop, needs no other arrangement.
BARE_GAIN = 1.2  # The body is given up only for screens more than this many times as large.
STRIP_HEIGHT = 12
_METER_CORNERS = {
    "stacked": (21, 226),
    "beside": (314, 262),
    "top": (294, 222),
    "bottom": (294, 222),
}


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def corners(self) -> tuple[int, int, int, int]:
        """The first and the last pixel, as Pillow draws."""
        return self.x, self.y, self.x + self.width - 1, self.y + self.height - 1

    @property
    def centre(self) -> tuple[int, int]:
        return self.x + self.width // 2, self.y + self.height // 2

    def grown(self, by: int) -> "Rect":
        return Rect(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def moved(self, x: int, y: int) -> "Rect":
        return Rect(self.x + x, self.y + y, self.width, self.height)

    def holds(self, x: int, y: int) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height

    def nearest(self, x: int, y: int) -> tuple[int, int]:
        """The closest pixel inside, counted from the box's own corner."""
        return min(max(x - self.x, 0), self.width - 1), min(max(y - self.y, 0), self.height - 1)


class ScreenLayout(NamedTuple):
    """Where one screen is shown alone, `top` and `bottom` are the same box."""

    arrangement: str
    width: int
    height: int
    top: Rect
    bottom: Rect
    buttons: tuple[tuple[str, Rect], ...] = ()
    strip: Rect | None = None  # A bare layout has this line of text in place of a body.

    @property
    def meter(self) -> Rect:
        if self.strip:
            return Rect(self.strip.x, self.strip.y + STRIP_HEIGHT - 1, self.strip.width, 1)
        return Rect(*_METER_CORNERS[self.arrangement], 57, 5)

    def scale_in(self, width: int, height: int) -> int:
        return min(width // self.width, height // self.height)

    def button_at(self, x: int, y: int) -> str | None:
        return next((name for name, box in self.buttons if box.holds(x, y)), None)

    def touch_at(self, x: int, y: int) -> tuple[int, int] | None:
        """The stylus's point, or None if the touch screen is not under that pixel."""
        if self.arrangement == "top" or not self.bottom.holds(x, y):
            return None
        return self.bottom.nearest(x, y)

    def picture_at(self, x: int, y: int) -> tuple[int, int] | None:
        """The point of the machine's picture, in which the lower screen follows the upper."""
        if touch := self.touch_at(x, y):
            return touch[0], HEIGHT + touch[1]
        return self.top.nearest(x, y) if self.top.holds(x, y) else None


def _screen(x: int, y: int) -> Rect:
    return Rect(x, y, WIDTH, HEIGHT)


def _cross(names: str, x: int, y: int, reach: int) -> tuple[tuple[str, Rect], ...]:
    """Four buttons around a point, named clockwise from the top."""
    hub = Rect(x - 9, y - 9, 18, 18)
    offsets = ((0, -reach), (reach, 0), (0, reach), (-reach, 0))
    boxes = [hub.moved(*offset) for offset in offsets]
    return tuple(zip(names.split(), boxes, strict=True))


def _bar(name: str, x: int, y: int) -> tuple[str, Rect]:
    return name, Rect(x - 29, y - 7, 58, 14)


def _buttons_around(screen: Rect) -> tuple[tuple[str, Rect], ...]:
    """The buttons to the left and the right of a screen."""
    left, right, top = screen.x - 47, screen.x + WIDTH + 47, screen.y
    return (
        *_cross("up right down left", left, top + 72, 18),
        *_cross("x a b y", right, top + 72, 19),
        _bar("l", left, top + 5),
        _bar("r", right, top + 5),
        _bar("start", right, top + 139),
        _bar("select", right, top + 173),
    )


def _alone(arrangement: str) -> tuple[ScreenLayout, ScreenLayout]:
    framed, bare = _screen(92, 16), _screen(0, 0)
    strip = Rect(0, HEIGHT, WIDTH, STRIP_HEIGHT)
    return (
        ScreenLayout(arrangement, 440, 240, framed, framed, _buttons_around(framed)),
        ScreenLayout(arrangement, WIDTH, HEIGHT + STRIP_HEIGHT, bare, bare, strip=strip),
    )


BODY = ScreenLayout(
    "stacked", 440, 456, _screen(92, 16), _screen(92, 248), _buttons_around(_screen(92, 248))
)
BARE = ScreenLayout(
    "stacked",
    WIDTH,
    2 * HEIGHT + STRIP_HEIGHT,
    _screen(0, 0),
    _screen(0, HEIGHT + STRIP_HEIGHT),
    strip=Rect(0, HEIGHT, WIDTH, STRIP_HEIGHT),
)
# Its multiples are exactly the DESKTOP_SHARE of 1280x720, 1920x1080, 2560x1440 and 3840x2160.
_BESIDE_BODY = ScreenLayout(
    "beside",
    576,
    324,
    _screen(15, 17),
    _screen(305, 17),
    (
        *_cross("up right down left", 54, 266, 18),
        *_cross("x a b y", 522, 266, 19),
        _bar("l", 133, 231),
        _bar("r", 443, 231),
        _bar("select", 373, 289),
        _bar("start", 443, 289),
    ),
)
_BESIDE_BARE = ScreenLayout(
    "beside",
    2 * WIDTH + 4,
    HEIGHT + STRIP_HEIGHT,
    _screen(0, 0),
    _screen(WIDTH + 4, 0),
    strip=Rect(0, HEIGHT, 2 * WIDTH + 4, STRIP_HEIGHT),
)
# Each arrangement with its body, and bare.
LAYOUTS = {
    "stacked": (BODY, BARE),
    "beside": (_BESIDE_BODY, _BESIDE_BARE),
    "top": _alone("top"),
    "bottom": _alone("bottom"),
}
_ALL = [layout for pair in LAYOUTS.values() for layout in pair]
LARGEST = max(layout.width for layout in _ALL), max(layout.height for layout in _ALL)
SMALLEST = min(layout.width for layout in _ALL), min(layout.height for layout in _ALL)


class PanelPlace(NamedTuple):
    """The viewers' panel in a window. `size` is in its own pixels, and the rest in the window's."""

    size: tuple[int, int]
    scale: int
    left: int
    top: int


class Viewport(NamedTuple):
    """A layout in a window. `left` and `top` are the margins, in the window's pixels."""

    layout: ScreenLayout
    scale: int
    left: int
    top: int
    window_height: int
    panel: PanelPlace | None = None

    @classmethod
    def fit(cls, width: int, height: int, arrangement: str | None = None) -> "Viewport":
        """The largest whole scale, centred. A window too small for two screens shows one."""

        def merit(layout: ScreenLayout) -> float:
            return layout.scale_in(width, height) * (BARE_GAIN if layout.buttons else 1)

        layout = max(_candidates(arrangement), key=merit)
        if layout.scale_in(width, height) == 0:
            _, layout = LAYOUTS["bottom" if arrangement == "bottom" else "top"]
        scale = max(1, layout.scale_in(width, height))
        left, top = (width - layout.width * scale) // 2, (height - layout.height * scale) // 2
        return cls(layout, scale, left, top, height)

    def locate(self, x: float, y: float) -> tuple[int, int]:
        """The layout's pixel under pyglet's pointer, which counts from the bottom left."""
        return self._pixel_of(self, x, y)

    def locate_in_panel(self, x: float, y: float) -> tuple[int, int] | None:
        """The same for the panel, or None if the pointer is not on it."""
        if not self.panel:
            return None
        point = self._pixel_of(self.panel, x, y)
        return point if Rect(0, 0, *self.panel.size).holds(*point) else None

    def _pixel_of(self, place: "Viewport | PanelPlace", x: float, y: float) -> tuple[int, int]:
        row = self.window_height - 1 - math.floor(y)
        return (math.floor(x) - place.left) // place.scale, (row - place.top) // place.scale


def next_arrangement(arrangement: str) -> str:
    return ARRANGEMENTS[(ARRANGEMENTS.index(arrangement) + 1) % len(ARRANGEMENTS)]


def opening_size(
    desktop_width: int, desktop_height: int, scale: int | None, arrangement: str | None = None
) -> tuple[int, int]:
    """With the body, unless it would not fit. No window is larger than the desktop allows."""
    room = round(desktop_width * DESKTOP_SHARE), round(desktop_height * DESKTOP_SHARE)
    layouts = _candidates(arrangement)
    bodies = [layout for layout in layouts if layout.buttons]
    if scale is None:
        scale = max(body.scale_in(*room) for body in bodies)
        # Programs are drawn for stacked screens, so those win wherever they fill the desktop well.
        stacked_scale = BODY.scale_in(*room)
        if arrangement is None and BODY.height * stacked_scale >= WELL_FILLED * desktop_height:
            scale = stacked_scale
    scale = max(1, min(scale, max(layout.scale_in(*room) for layout in layouts)))
    layout = next((layout for layout in layouts if layout.scale_in(*room) >= scale), layouts[-1])
    return layout.width * scale, layout.height * scale


def _candidates(arrangement: str | None) -> tuple[ScreenLayout, ...]:
    """The layouts to choose from, the most wanted first. Unasked, no screen is hidden."""
    return LAYOUTS[arrangement] if arrangement else (BODY, _BESIDE_BODY, BARE, _BESIDE_BARE)
