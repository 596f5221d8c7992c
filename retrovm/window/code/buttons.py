"""The row of buttons. Each has the name of a hotkey, and shows that key."""

from collections.abc import Callable

from PIL import Image, ImageDraw

from retrovm.window.code.control import SLOW_SPEEDS
from retrovm.window.code.style import TEXT, write
from retrovm.window.layout import Rect
from retrovm.window.lettering import GLYPH, shorten
from retrovm.window.theme import LIT
from retrovm.window.viewers.view import DIM, FAINT, RULE, WELL, fill, write_small

ROW_WIDTH, ROW_HEIGHT = 580, 24
PAIRS = ("word", "line", "over", "frame")
STEP_WIDTH, PAIR_PITCH, FIRST_PAIR = 44, 98, 196


def _boxes() -> dict[str, Rect]:
    boxes = {"pause": Rect(0, 0, 92, ROW_HEIGHT), "slow_motion": Rect(96, 0, 92, ROW_HEIGHT)}
    for number, name in enumerate(PAIRS):
        back = Rect(FIRST_PAIR + number * PAIR_PITCH, 8, STEP_WIDTH, ROW_HEIGHT - 8)
        boxes |= {f"{name}_back": back, name: back.moved(STEP_WIDTH + 2, 0)}
    return boxes


BOXES = _boxes()  # These count from the corner of the row.


def button_at(x: int, y: int) -> str | None:
    return next((name for name, box in BOXES.items() if box.holds(x, y)), None)


def draw_buttons(
    image: Image.Image,
    row: Rect,
    key_label: Callable[[str], str],
    is_paused: bool,
    slow_speed: int,
    pointed: str | None,
) -> None:
    boxes = {name: box.moved(row.x, row.y) for name, box in BOXES.items()}
    for name, box in boxes.items():
        fill(image, box, FAINT if name == pointed else RULE)

    box = boxes["pause"]
    write(image, box.x + 8, box.y + 8, "Play" if is_paused else "Pause", TEXT)
    _write_key(image, box, key_label("pause"))

    box = boxes["slow_motion"]
    write(image, box.x + 8, box.y + 8, "Slow", TEXT)
    for number, speed in enumerate(SLOW_SPEEDS):
        bar = Rect(box.x + 45 + 5 * number, box.y + 12 - 3 * number, 3, 3 + 3 * number)
        fill(image, bar, LIT if speed <= slow_speed else WELL)
    _write_key(image, box, key_label("slow_motion"))

    pen = ImageDraw.Draw(image)
    for name in PAIRS:
        back, forward = boxes[f"{name}_back"], boxes[name]
        write_small(image, forward.x - 2 * len(name) - 1, row.y, name, DIM)
        for box, tip, foot in ((back, 7, 11), (forward, 11, 7)):
            top = box.y + 3
            pen.polygon(
                [(box.x + tip, top + 4), (box.x + foot, top), (box.x + foot, top + 8)], TEXT
            )
        _write_key(image, back, key_label(f"{name}_back"))
        _write_key(image, forward, key_label(name))


def _write_key(image: Image.Image, button: Rect, key: str) -> None:
    """On a small key cap, or a lone comma would be hard to see."""
    if key := shorten(key, 3):
        width = GLYPH * len(key) + 4
        cap = Rect(button.x + button.width - width - 3, button.centre[1] - 6, width, 12)
        fill(image, cap, WELL)
        write(image, cap.x + 2, cap.y + 2, key, LIT)
