"""Keeps the player's input until a machine frame takes it, however brief it was."""

from collections import Counter, deque
from collections.abc import Hashable
from typing import Generic, TypeVar

from retrovm.input import BUTTON_BITS, QUEUE_LENGTH, Controls

MAX_WAITING_TAPS = 4
# A D-pad rocks one way or the other, so each of these pairs is one contact.
OPPOSITES = (BUTTON_BITS["up"] | BUTTON_BITS["down"], BUTTON_BITS["left"] | BUTTON_BITS["right"])

T = TypeVar("T")


class Contact(Generic[T]):
    """A button or the stylus. Each press is seen for a frame, with a gap before the next."""

    def __init__(self) -> None:
        self.now: T | None = None
        self.taps: deque[T] = deque(maxlen=MAX_WAITING_TAPS)
        self._seen: T | None = None

    def set(self, value: T | None) -> None:
        if value is not None and self._is_new_press(self.now, value):
            self.taps.append(value)
        self.now = value

    def sample(self) -> T | None:
        if self.taps:
            is_ready = self._is_new_press(self._seen, self.taps[0])
            self._seen = self.taps.popleft() if is_ready else None
        else:
            self._seen = self.now
        return self._seen

    def _is_new_press(self, before: T | None, after: T) -> bool:
        return before is None


class Button(Contact[int]):
    """A button or a pair of opposite directions. Its value is the bit that is pressed."""

    def _is_new_press(self, before: int | None, after: int) -> bool:
        return before != after


class Latch:
    def __init__(self) -> None:
        self.stylus = Contact[tuple[int, int]]()
        self.presses = Counter[int]()  # Each button's bit has gone down this many times.
        singles = [bit for bit in BUTTON_BITS.values() if not bit & sum(OPPOSITES)]
        self._buttons = {bits: Button() for bits in (*OPPOSITES, *singles)}
        self._holds: list[tuple[Hashable, int]] = []  # Each source and bit, the latest last.
        self._typed: list[int] = []

    @property
    def held(self) -> int:
        return sum(button.now or 0 for button in self._buttons.values())

    @property
    def is_idle(self) -> bool:
        pressed = any(button.now or button.taps for button in self._buttons.values())
        return not (pressed or self._typed or self.stylus.now or self.stylus.taps)

    def hold(self, source: Hashable, buttons: int) -> None:
        """Say which buttons a key, a stick or the mouse holds now. They may overlap.

        Of two opposite directions, the later one counts until it is let go.
        """
        kept = [(holder, bit) for holder, bit in self._holds if holder != source or bit & buttons]
        wanted = [(source, bit) for bit in BUTTON_BITS.values() if bit & buttons]
        added = [hold for hold in wanted if hold not in kept]
        self._holds = kept + added
        self.presses.update(bit for _, bit in added)
        for bits, button in self._buttons.items():
            latest = next((bit for _, bit in reversed(self._holds) if bit & bits), None)
            if (source, latest) in added:
                button.set(latest)
            else:
                # A direction that only comes back is no new tap.
                button.now = latest

    def type(self, code: int) -> None:
        if len(self._typed) < QUEUE_LENGTH:
            self._typed.append(code)

    def release_all(self) -> None:
        self._holds.clear()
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
