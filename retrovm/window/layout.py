"""Where everything is: on the console's picture, and that picture in the window."""

import math
from typing import NamedTuple

from retrovm.display import HEIGHT, WIDTH

DESKTOP_SHARE = 0.9  # the rest is for the title bar and the task bar


class Box(NamedTuple):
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

    def grown(self, by: int) -> "Box":
        return Box(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def moved(self, x: int, y: int) -> "Box":
        return Box(self.x + x, self.y + y, self.width, self.height)

    def holds(self, x: int, y: int) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height

    def nearest(self, x: int, y: int) -> tuple[int, int]:
        """The closest pixel inside, counted from the box's own corner."""
        return min(max(x - self.x, 0), self.width - 1), min(max(y - self.y, 0), self.height - 1)


class Layout(NamedTuple):
    width: int
    height: int
    top: Box
    bottom: Box
    buttons: tuple[tuple[str, Box], ...] = ()

    def scale_in(self, width: int, height: int) -> int:
        return min(width // self.width, height // self.height)

    def button_at(self, x: int, y: int) -> str | None:
        return next((name for name, box in self.buttons if box.holds(x, y)), None)


DPAD_HUB = Box(36, 304, 18, 18)
_DIAMOND = Box(386, 304, 18, 18)
BODY = Layout(
    440,
    456,
    top=Box(92, 16, WIDTH, HEIGHT),
    bottom=Box(92, 248, WIDTH, HEIGHT),
    buttons=(
        ("up", DPAD_HUB.moved(0, -18)),
        ("down", DPAD_HUB.moved(0, 18)),
        ("left", DPAD_HUB.moved(-18, 0)),
        ("right", DPAD_HUB.moved(18, 0)),
        ("x", _DIAMOND.moved(0, -19)),
        ("b", _DIAMOND.moved(0, 19)),
        ("y", _DIAMOND.moved(-19, 0)),
        ("a", _DIAMOND.moved(19, 0)),
        ("l", Box(17, 246, 56, 14)),
        ("r", Box(367, 246, 56, 14)),
        ("start", Box(366, 396, 58, 14)),
        ("select", Box(366, 418, 58, 14)),
    ),
)
# Only the screens, with a line of text between them.
BARE = Layout(WIDTH, 2 * HEIGHT + 12, Box(0, 0, WIDTH, HEIGHT), Box(0, HEIGHT + 12, WIDTH, HEIGHT))


class Viewport(NamedTuple):
    """A layout in a window. `left` and `top` are the margins, in the window's pixels."""

    layout: Layout
    scale: int
    left: int
    top: int
    window_height: int

    @classmethod
    def fit(cls, width: int, height: int) -> "Viewport":
        """The largest whole scale, with the body if it costs nothing."""
        scale = max(1, BARE.scale_in(width, height))
        layout = BODY if BODY.scale_in(width, height) == scale else BARE
        left, top = (width - layout.width * scale) // 2, (height - layout.height * scale) // 2
        return cls(layout, scale, left, top, height)

    def locate(self, x: float, y: float) -> tuple[int, int]:
        """The layout's pixel under pyglet's pointer, which counts from the bottom left."""
        row = self.window_height - 1 - math.floor(y)
        return (math.floor(x) - self.left) // self.scale, (row - self.top) // self.scale


def opening_size(desktop_width: int, desktop_height: int, scale: int | None) -> tuple[int, int]:
    """With the body, unless it would not fit. No window is larger than the desktop allows."""
    room = int(desktop_width * DESKTOP_SHARE), int(desktop_height * DESKTOP_SHARE)
    largest = max(1, BARE.scale_in(desktop_width, desktop_height))
    scale = min(scale or max(1, BODY.scale_in(*room)), largest)
    layout = BODY if BODY.scale_in(*room) >= scale else BARE
    return layout.width * scale, layout.height * scale
