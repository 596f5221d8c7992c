"""Pictures of the screens, as files."""

import io
from pathlib import Path

import numpy as np
from PIL import GifImagePlugin, Image

from retrovm.devices.screens import VIDEO
from retrovm.display import Bytes
from retrovm.machine import Machine
from retrovm.system.files import write_whole

# GIF counts in hundredths of a second, so 20 a second is the fastest rate that divides ours.
FRAMES_PER_PICTURE = 3
PICTURE_MS = 50
LAST_PICTURE_MS = 2000  # The viewer can look at the result before the GIF starts again.
MAX_PICTURE_MS = 600_000
MAX_GIF_BYTES = 64 << 20


def screenshot(machine: Machine, scale: int = 1) -> Image.Image:
    return _enlarge(machine.pixels(), scale)


def save_screenshot(machine: Machine, path: Path, scale: int = 1) -> None:
    buffer = io.BytesIO()
    screenshot(machine, scale).save(buffer, "PNG")
    write_whole(path, buffer.getvalue())


class GifRecorder:
    """An animated GIF, packed as it is recorded: each picture is only the part that changed."""

    def __init__(self, scale: int = 1) -> None:
        self._scale = scale
        self._packed = bytearray()
        self._video = bytearray()
        self._last: Bytes | None = None
        self._waiting: tuple[Image.Image, tuple[int, int]] | None = None
        self._waited_ms = 0

    @property
    def is_full(self) -> bool:
        return len(self._packed) > MAX_GIF_BYTES

    def follow(self, machine: Machine) -> None:
        machine.call_after_each_frame(lambda: self.see(machine))

    def see(self, machine: Machine) -> None:
        """To be called after each frame."""
        if machine.frames % FRAMES_PER_PICTURE == 0 and not self.is_full:
            self._add_picture(machine)

    def _add_picture(self, machine: Machine) -> None:
        video = machine.memory.view[VIDEO.start : VIDEO.stop]
        if self._video != video:
            self._video = bytearray(video)
            pixels = machine.pixels()
            changed = np.ones_like(pixels) if self._last is None else pixels != self._last
            rows = np.flatnonzero(changed.reshape(len(changed), -1).any(axis=1))
            if len(rows):
                self._pack()
                columns = np.flatnonzero(changed.any(axis=(0, 2)))
                top, left = int(rows[0]), int(columns[0])
                part = _enlarge(pixels[top : rows[-1] + 1, left : columns[-1] + 1], self._scale)
                # Maximum coverage keeps every colour exact, as long as there are 256 at most.
                colours = part.getcolors(256)
                count = len(colours) if colours else 256
                indexed = part.quantize(count, method=Image.Quantize.MAXCOVERAGE)
                self._waiting = indexed, (left * self._scale, top * self._scale)
                self._last = pixels
        self._waited_ms += PICTURE_MS

    def save(self, machine: Machine, path: Path) -> None:
        """The machine's present picture is the last."""
        self._add_picture(machine)
        self._waited_ms = max(self._waited_ms, LAST_PICTURE_MS)
        self._pack()
        write_whole(path, bytes(self._packed) + b";")

    def _pack(self) -> None:
        if self._waiting:
            image, offset = self._waiting
            if not self._packed:
                self._packed += b"".join(
                    GifImagePlugin.getheader(image.copy(), info={"loop": 0})[0]
                )
            duration = min(self._waited_ms, MAX_PICTURE_MS)
            options = {"duration": duration, "disposal": 1, "include_color_table": True}
            self._packed += b"".join(GifImagePlugin.getdata(image, offset, **options))
        self._waiting, self._waited_ms = None, 0


def _enlarge(pixels: Bytes, scale: int) -> Image.Image:
    return Image.fromarray(pixels.repeat(scale, axis=0).repeat(scale, axis=1))
