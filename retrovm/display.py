"""The door to the picture: what the screens show, as character codes, as text or as pixels.

There are two screens of 256 by 192 pixels, called "top" and "bottom". The bottom one senses touch.
The machine keeps no picture. A ROM draws by storing into memory, and the functions here work out
what a screen shows from memory alone, whenever somebody wants to look.

A screen is made of these layers, from the back to the front:

    the backdrop    colour 0 of the background palette
    depth 3         sprites, and the page of graphics if it is at this depth
    map 1           64 by 64 tiles, which scroll
    depth 2
    map 0
    depth 1
    the text        32 by 24 characters
    depth 0
    plain text      at BASIC's prompt, the upper screen's characters are here instead
    the panel       the keyboard and the icons, on the bottom screen only

`devices/screens.py` says where the text, the palettes and the tiles are in memory, and
`picture/` draws the layers. That and numpy are slow to load, so the functions that need them
import them when they are called.
"""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Literal, TypeAlias

from retrovm import charset
from retrovm.devices.screens import COLUMNS, HEIGHT, ROWS, TEXT, WIDTH
from retrovm.errors import RetroError
from retrovm.memory import Memory

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Bytes: TypeAlias = "NDArray[np.uint8]"
Screen = Literal["top", "bottom"]
SCREENS = ("top", "bottom")
SPACE = ord(" ")


def codes(memory: Memory, screen: Screen = "top") -> list[list[int]]:
    """A screen's 24 rows of 32 character codes."""
    if screen not in SCREENS:
        raise RetroError(f"the screens are 'top' and 'bottom', not {screen!r}")
    start = TEXT[SCREENS.index(screen)]
    return [list(memory.read(start + COLUMNS * row, COLUMNS)) for row in range(ROWS)]


def text(memory: Memory, screen: Screen = "top") -> str:
    """A screen's characters as Unicode, without trailing blanks. Code 0 is a blank too."""
    lines = [charset.decode(code or SPACE for code in row) for row in codes(memory, screen)]
    return "\n".join(line.rstrip(" ") for line in lines).rstrip("\n")


def both_texts(memory: Memory) -> str:
    """The text of the top screen, a rule, and the text of the bottom one."""
    parts = [text(memory, "top"), "-" * COLUMNS, text(memory, "bottom")]
    return "\n".join(parts).rstrip("\n")


def cells(memory: Memory, screen: Screen = "top") -> Bytes:
    """A screen's character codes as an array, indexed [y, x]."""
    import numpy as np

    return np.array(codes(memory, screen), np.uint8)


def pixels(memory: Memory) -> Bytes:
    """Both screens, top above bottom, as red, green and blue, indexed [y, x, channel]."""
    return _pixel_reader()(memory)


@cache  # A script looks at every frame, and even a repeated import takes a while.
def _pixel_reader() -> Callable[[Memory], Bytes]:
    import numpy as np

    from retrovm.native.pictures import compose_rgb

    return lambda memory: np.ndarray((2 * HEIGHT, WIDTH, 3), np.uint8, compose_rgb(memory))


def rgba(memory: Memory) -> bytes:
    """Both screens, top above bottom, as four bytes a pixel: red, green, blue and 255.

    While nothing changes, each call gives the same object, so comparing two results is free.
    """
    from retrovm.native.pictures import compose_rgba

    return compose_rgba(memory)


def as_array(picture: bytes) -> Bytes:
    """A view of what `rgba` gave, indexed [y, x, channel]. Nothing is copied."""
    import numpy as np

    return np.frombuffer(picture, np.uint8).reshape(2 * HEIGHT, WIDTH, 4)
