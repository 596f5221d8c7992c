"""The vector code for runs of pixels, against the Python that defines it."""

from random import Random

import pytest
import wasmtime

from retrovm import display
from retrovm.memory import Memory
from retrovm.native.accelerated import accelerate
from retrovm.picture import runs

from support.picture_scenes import scene


class Painter:
    def __init__(self, seed):
        random = Random(seed)
        self.values, self.colours = Memory(256), Memory(1024)
        self.pixels, self.rgb = Memory(8 * runs.ROW_BYTES), Memory(3 * 8 * 256)
        pieces = [bytes(7), bytes(20), b"\1" * 55, b"\0\2" * 13, random.randbytes(9)]
        self.values.write(0, b"".join(random.choices(pieces, k=40))[:256])
        for memory in self.colours, self.pixels:
            memory.write(0, random.randbytes(memory.size))

    def paint(self) -> None:
        runs.paint_bytes(self.values, 0, 16, self.colours, 0, self.pixels, runs.ROW_BYTES, 0)
        runs.paint_bytes(self.values, 0, 16, self.colours, 0, self.pixels, 0, -12345)
        for n in range(8):
            across, down = bool(n & 1), bool(n & 2)
            runs.paint_tile(
                self.values, 32 * n, across, down, self.colours, 64 * n, self.pixels, 36 * n
            )
        runs.drop_alpha(self.pixels, 0, 8 * 16, self.rgb, 0)
        runs.drop_alpha(self.pixels, 36, 3, self.rgb, 5)

    def paint_past_the_end(self) -> None:
        runs.paint_tile(self.values, 0, False, False, self.colours, 0, self.pixels, 996)


@pytest.mark.parametrize("seed", range(8))
def test_both_engines_paint_the_same(seed):
    plain, translated = Painter(seed), Painter(seed)
    plain.paint()
    accelerate(translated, "paint")[0]()
    assert bytes(translated.pixels.view) == bytes(plain.pixels.view)
    assert bytes(translated.rgb.view) == bytes(plain.rgb.view)


def test_a_run_past_the_end_traps_and_paints_nothing():
    painter = Painter(0)
    before = bytes(painter.pixels.view)
    with pytest.raises(wasmtime.Trap):
        accelerate(painter, "paint_past_the_end")[0]()
    assert bytes(painter.pixels.view) == before


def test_pixels_are_the_callers_own():
    memory = scene(0)
    first = display.pixels(memory)
    assert (first.shape, first.dtype, first.flags.c_contiguous) == ((384, 256, 3), "uint8", True)
    first ^= 255
    assert (display.pixels(memory) == ~first).all()


def test_rgba_follows_what_was_drawn_for_pixels():
    display.rgba(scene(0))
    pixels = display.pixels(scene(1))
    assert (display.as_array(display.rgba(scene(1)))[:, :, :3] == pixels).all()
