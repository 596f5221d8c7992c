"""Makes the prompt readable on whatever a program has left, and puts that back afterwards."""

from retrovm.devices import panel, screens
from retrovm.memory import Memory

FONT_BYTES = 128 * screens.TILE_BYTES  # The letters, the digits and the punctuation.
WHITE_INK = screens.palette_address(0, 0) + 2 * 15


class PromptStyle:
    def __init__(self, fresh: Memory) -> None:
        """`fresh` is the memory of a machine that has just been switched on."""
        font = screens.bank_address("BGF0U")
        self._stock = {font: fresh.read(font, FONT_BYTES), WHITE_INK: fresh.read(WHITE_INK, 2)}
        self._changes: dict[int, tuple[bytes, bytes]] = {}  # by address: before and after
        self._pen = 0

    def show_text(self, memory: Memory) -> None:
        """Before each prompt: the text layer and a keyboard must be there."""
        layers = memory.get(screens.VISIBLE) | screens.SHOW_TEXT | screens.SHOW_PANEL
        self._change(memory, screens.VISIBLE, _cell(layers))
        self._change(memory, panel.KIND, _cell(max(memory.get(panel.KIND), panel.LETTERS)))

    def use_plain_letters(self, memory: Memory, pen: int) -> None:
        """After a program, which may have left any font and ink. `pen` is an address."""
        for address, content in self._stock.items():
            self._change(memory, address, content)
        self._pen = memory.get(pen)
        memory.set(pen, 0)

    def put_back(self, memory: Memory, pen: int) -> None:
        """Before the program goes on. Whatever a typed line has changed since then stays."""
        for address, (before, after) in self._changes.items():
            if memory.read(address, len(after)) == after:
                memory.write(address, before)
        memory.set(pen, memory.get(pen) or self._pen)
        self._changes, self._pen = {}, 0

    def _change(self, memory: Memory, address: int, content: bytes) -> None:
        before = memory.read(address, len(content))
        if before != content:
            self._changes[address] = before, content
            memory.write(address, content)


def _cell(value: int) -> bytes:
    return value.to_bytes(4, "little", signed=True)
