"""Keeps the player's input until a machine frame takes it, however brief it was."""

from collections import deque
from collections.abc import Hashable
from typing import Generic, TypeVar

from retrovm.input import BUTTON_BITS, QUEUE_LENGTH, Controls

MAX_WAITING_TAPS = 4

T = TypeVar("T")


class Contact(Generic[T]):
    """A button or the stylus. Each press is seen for a frame, with a gap before the next."""

    def __init__(self) -> None:
        self.now: T | None = None
        self.taps: deque[T] = deque(maxlen=MAX_WAITING_TAPS)
        self._seen: T | None = None

    def set(self, value: T | None) -> None:
        if value is not None and self.now is None:
            self.taps.append(value)
        self.now = value

    def sample(self) -> T | None:
        if self.taps:
            self._seen = self.taps.popleft() if self._seen is None else None
        else:
            self._seen = self.now
        return self._seen


class Latch:
    def __init__(self) -> None:
        self.stylus = Contact[tuple[int, int]]()
        self._buttons = {bit: Contact[int]() for bit in BUTTON_BITS.values()}
        self._sources: dict[Hashable, int] = {}
        self._typed: list[int] = []

    @property
    def held(self) -> int:
        return sum(button.now or 0 for button in self._buttons.values())

    @property
    def is_idle(self) -> bool:
        pressed = any(button.now or button.taps for button in self._buttons.values())
        return not (pressed or self._typed or self.stylus.now or self.stylus.taps)

    def hold(self, source: Hashable, buttons: int) -> None:
        """Say which buttons a key, a stick or the mouse holds now. They may overlap."""
        self._sources[source] = buttons
        for bit, button in self._buttons.items():
            button.set(bit if any(held & bit for held in self._sources.values()) else None)

    def type(self, code: int) -> None:
        if len(self._typed) < QUEUE_LENGTH:
            self._typed.append(code)

    def release_all(self) -> None:
        self._sources.clear()
        self.stylus.set(None)
        for button in self._buttons.values():
            button.set(None)

    def forget_taps(self) -> None:
        """What was tapped during a pause must not happen after it."""
        self._typed.clear()
        self.stylus.taps.clear()
        for button in self._buttons.values():
            button.taps.clear()

    def sample(self) -> Controls:
        """The controls for one machine frame."""
        typed, self._typed = tuple(self._typed), []
        buttons = sum(button.sample() or 0 for button in self._buttons.values())
        return Controls(buttons, self.stylus.sample(), typed)
