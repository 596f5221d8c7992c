"""Makes the prompt readable on whatever a program has left, and puts that back afterwards."""

from retrovm.devices import panel, screens
from retrovm.memory import Memory


class PromptStyle:
    def __init__(self) -> None:
        self._changes: dict[int, tuple[int, int]] = {}  # by register: before and after

    def show_text(self, memory: Memory) -> None:
        """Before each prompt: plain text and a keyboard must be there."""
        layers = memory.get(screens.VISIBLE) | screens.SHOW_TEXT | screens.SHOW_PANEL
        self._change(memory, screens.VISIBLE, layers)
        self._change(memory, screens.PLAIN_TEXT, 1)
        self._change(memory, panel.KIND, max(memory.get(panel.KIND), panel.LETTERS))

    def put_back(self, memory: Memory) -> None:
        """Before the program goes on. Whatever a typed line has changed since then stays."""
        for register, (before, after) in self._changes.items():
            if memory.get(register) == after:
                memory.set(register, before)
        self._changes = {}

    def _change(self, memory: Memory, register: int, value: int) -> None:
        if (before := memory.get(register)) != value:
            self._changes[register] = before, value
            memory.set(register, value)
