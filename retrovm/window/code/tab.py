"""The Code view as a tab of the viewers."""

from PIL import Image


class CodeTab:
    def __init__(self) -> None:
        self.is_shown = False

    def has_changed(self) -> bool:
        return False

    def draw(self, size: tuple[int, int], pointer: tuple[int, int] | None) -> Image.Image:
        return Image.new("RGB", size, "#101820")

    def click(self, x: int, y: int) -> None: ...

    def scroll(self, x: int, y: int, rows: int) -> None:
        """Positive rows go down the text."""

    def click_screen(self, x: int, y: int) -> bool:
        return False
