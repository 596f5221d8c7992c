"""Runs the picture's composer as WebAssembly, for every machine in the process."""

from functools import cache
from threading import Lock

from retrovm.devices.screens import VIDEO
from retrovm.memory import RAM_START, Memory
from retrovm.native.accelerated import accelerate
from retrovm.picture.composer import Composer


class _SharedComposer:
    """One composer serves every machine in the process, since it is slow to set up."""

    def __init__(self) -> None:
        self._composer = Composer(Memory(RAM_START))
        (self._draw,) = accelerate(self._composer, "draw")
        self._picture = b""

    def picture_of(self, memory: Memory) -> bytes:
        composer = self._composer
        memory.copy_to(VIDEO.start, len(VIDEO), composer.memory, VIDEO.start)
        if self._draw():
            self._picture = composer.pixels.read(0, composer.pixels.size)
        return self._picture


_shared_composer = cache(_SharedComposer)
_lock = Lock()


def compose_rgba(memory: Memory) -> bytes:
    """Both screens, upper above lower: 384 rows of 256 pixels of red, green, blue and 255."""
    with _lock:
        try:
            return _shared_composer().picture_of(memory)
        except KeyboardInterrupt:  # The picture may be half drawn, so the next one starts afresh.
            _shared_composer.cache_clear()
            raise
