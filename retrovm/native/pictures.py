"""Runs the picture's composer as WebAssembly, for every machine in the process."""

from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import TypeVar

from retrovm.devices.screens import HEIGHT, VIDEO, WIDTH
from retrovm.memory import RAM_START, Memory
from retrovm.native.accelerated import accelerate
from retrovm.picture import runs
from retrovm.picture.composer import Composer

PIXELS = 2 * HEIGHT * WIDTH


class RgbComposer(Composer):
    """It can also give the picture as three bytes a pixel, which a web page has no use for."""

    def __init__(self, memory: Memory) -> None:
        super().__init__(memory)
        self.rgb = Memory(3 * PIXELS)

    def fill_rgb(self) -> None:
        runs.drop_alpha(self.pixels, PIXELS // runs.GROUP, self.rgb)


class _SharedComposer:
    """One composer serves every machine in the process, since it is slow to set up."""

    def __init__(self) -> None:
        self._composer = RgbComposer(Memory(RAM_START))
        self._draw, self._fill_rgb = accelerate(self._composer, "draw", "fill_rgb")
        self._rgba: bytes | None = None

    def rgba(self, memory: Memory) -> bytes:
        self._update(memory)
        self._rgba = self._rgba or bytes(self._composer.pixels.view)
        return self._rgba

    def rgb(self, memory: Memory) -> bytearray:
        self._update(memory)
        self._fill_rgb()
        return bytearray(self._composer.rgb.view)

    def _update(self, memory: Memory) -> None:
        memory.copy_to(VIDEO.start, len(VIDEO), self._composer.memory, VIDEO.start)
        if self._draw():
            self._rgba = None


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
        except KeyboardInterrupt:  # The picture may be half drawn, so the next one starts afresh.
            _shared_composer.cache_clear()
            raise
