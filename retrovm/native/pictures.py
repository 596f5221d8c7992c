"""Runs the picture's composer as WebAssembly, for every machine in the process."""

from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import TypeVar

from retrovm.devices import backgrounds, graphics, sprites
from retrovm.devices.screens import BOTTOM, HEIGHT, TILES, TOP, VIDEO, WIDTH
from retrovm.memory import RAM_START, Memory
from retrovm.native.accelerated import accelerate
from retrovm.picture import runs
from retrovm.picture.composer import Composer
from retrovm.picture.layers import shown_page

PIXELS = HEIGHT * WIDTH  # of a screen
# What the composer reads is copied in these blocks, where it has changed. Most frames change only
# the first. Each page of graphics is a block too, while it is shown.
BLOCKS = [
    (VIDEO.start, sprites.VARIABLES),
    (backgrounds.MAPS, backgrounds.MAPS + 4 * backgrounds.MAP_BYTES),
    (TILES, VIDEO.stop),
]


class RgbComposer(Composer):
    """It can also give the picture as three bytes a pixel, which a web page has no use for."""

    def __init__(self, memory: Memory) -> None:
        super().__init__(memory)
        self.rgb = Memory(2 * 3 * PIXELS)

    def draw(self) -> int:
        """The caller, who knows what it has changed, must then copy that to `drawn`."""
        return self._draw_screen(TOP) + self._draw_screen(BOTTOM)

    def draw_rgb(self) -> int:
        """Draw, and convert each screen while it is still in the CPU's cache."""
        count = 0
        for screen in range(2):
            count += self._draw_screen(screen)
            start, to = runs.PIXEL_BYTES * PIXELS * screen, 3 * PIXELS * screen
            runs.drop_alpha(self.pixels, start, PIXELS // runs.GROUP, self.rgb, to)
        return count

    def _draw_screen(self, screen: int) -> int:
        return self._draw_rows(screen, self._prepare(screen))


class _SharedComposer:
    """One composer serves every machine in the process, since it is slow to set up."""

    def __init__(self) -> None:
        self._composer = RgbComposer(Memory(RAM_START))
        self._draw, self._draw_rgb = accelerate(self._composer, "draw", "draw_rgb")
        self._rgba: bytes | None = None
        # What the composer has of each block, since Python is slow to compare two views.
        self._copies: dict[int, bytes] = {}

    def rgba(self, memory: Memory) -> bytes:
        self._update(memory, self._draw)
        self._rgba = self._rgba or bytes(self._composer.pixels.view)
        return self._rgba

    def rgb(self, memory: Memory) -> bytearray:
        self._update(memory, self._draw_rgb)
        return bytearray(self._composer.rgb.view)

    def _update(self, memory: Memory, draw: Callable[[], int]) -> None:
        composer, copies, view = self._composer, self._copies, memory.view
        pages = shown_page(memory, TOP), shown_page(memory, BOTTOM)
        changed = []
        for start, stop in *BLOCKS, *((page, page + graphics.PAGE_BYTES) for page in pages):
            if not copies.get(start, b"").startswith(view[start:stop]):
                composer.memory.view[start:stop] = copies[start] = bytes(view[start:stop])
                changed.append((start, stop))
        if draw():
            self._rgba = None
        for start, stop in changed:
            composer.drawn.view[start:stop] = copies[start]


_shared_composer = cache(_SharedComposer)
_lock = Lock()
Picture = TypeVar("Picture")


def compose_rgba(memory: Memory) -> bytes:
    """Both screens, upper above lower: 384 rows of 256 pixels of red, green, blue and 255."""
    return _compose(_SharedComposer.rgba, memory)


def compose_rgb(memory: Memory) -> bytearray:
    """The same without the 255, in a buffer that is the caller's own."""
    return _compose(_SharedComposer.rgb, memory)


def _compose(method: Callable[[_SharedComposer, Memory], Picture], memory: Memory) -> Picture:
    with _lock:
        try:
            return method(_shared_composer(), memory)
        except BaseException:  # The picture may be half drawn, so the next one starts afresh.
            _shared_composer.cache_clear()
            raise
