"""What every tab of the viewers is, and the colours and frames that they share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PIL import Image, ImageDraw

from retrovm.memory import Memory
from retrovm.window.layout import Rect
from retrovm.window.lettering import small_print

PAPER, WELL, RULE, FAINT, DIM = "#101820", "#0b1016", "#2b3d48", "#47606c", "#86a5ab"
CORAL = "#ff8a65"
SCREEN_NAMES = ("upper", "lower")
LEFT, TOP = 32, 58  # This is the corner of a tab's own area, below the rows of choices.
TALL_HEIGHT = 486  # Every tab fits this height at the panel's least width.
WIDE_WIDTH = 1152  # A lower panel that is this wide has each tab's parts in one row.


@dataclass
class Choice:
    """A row of buttons, of which one is down."""

    label: str
    options: Sequence[str]
    chosen: int = 0


class Thing(NamedTuple):
    """Something that can be pointed at."""

    name: str
    address: int
    box: Rect  # This is where the panel shows it.
    picture: Image.Image
    settings: dict[str, str]
    on_screen: Rect | None = None  # These are the pixels of the chosen screen that it covers.


class Viewer(ABC):
    """It draws on a sheet that the panel may scroll, and takes points of that sheet."""

    title: str
    shows_both_screens = False
    is_wide = False  # The panel sets this.
    wide_height = 246

    @property
    def height(self) -> int:
        return self.wide_height if self.is_wide else TALL_HEIGHT

    def choices(self, screen: int) -> list[Choice]:
        return []

    @abstractmethod
    def draw(self, image: Image.Image, memory: Memory, screen: int) -> None: ...

    @abstractmethod
    def thing_at(self, memory: Memory, screen: int, x: int, y: int) -> Thing | None: ...


def outline(image: Image.Image, box: Rect, colour: str) -> None:
    ImageDraw.Draw(image).rectangle(box.corners, outline=colour)


def fill(image: Image.Image, box: Rect, colour: str) -> None:
    ImageDraw.Draw(image).rectangle(box.corners, fill=colour)


def place(image: Image.Image, box: Rect, picture: Image.Image) -> None:
    """Stretch a picture over a box, and frame it."""
    image.paste(picture.resize((box.width, box.height), Image.Resampling.NEAREST), (box.x, box.y))
    outline(image, box.grown(1), RULE)


def write_small(image: Image.Image, x: int, y: int, text: str, colour: str = DIM) -> None:
    image.paste(colour, (x, y), small_print(text, image.width))


def grid(first: Rect, count: int, columns: int, across: int, down: int) -> list[Rect]:
    """Copies of a box in reading order, whose corners are `across` and `down` apart."""
    return [first.moved(n % columns * across, n // columns * down) for n in range(count)]


def cell_at(area: Rect, side: int, x: int, y: int) -> tuple[int, int, Rect]:
    """The column, the row and the box of the square under a point, in an area made of squares."""
    column, row = (x - area.x) // side, (y - area.y) // side
    return column, row, Rect(area.x + side * column, area.y + side * row, side, side)


def flips(across: int, down: int) -> str:
    if across and down:
        return "across and down"
    if across:
        return "across"
    return "down" if down else "no"
