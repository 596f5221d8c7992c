"""What the window is telling the user, and for how much longer."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from retrovm.errors import RetroError

NOTICE_SECONDS = 3


class Messages:
    """A notice covers part of the upper screen. A caption is on the body, and covers nothing."""

    def __init__(self) -> None:
        self.build_error = ""  # This stays until a build succeeds.
        self._notice, self._notice_ends = "", 0.0
        self._caption, self._caption_ends = "", 0.0

    @property
    def notice(self) -> str:
        return self._notice if time.monotonic() < self._notice_ends else ""

    @property
    def caption(self) -> str:
        return self._caption if time.monotonic() < self._caption_ends else ""

    def notify(self, text: str, seconds: float = NOTICE_SECONDS) -> None:
        self._notice, self._notice_ends = text, time.monotonic() + seconds

    def set_caption(self, text: str) -> None:
        self._caption, self._caption_ends = text, time.monotonic() + NOTICE_SECONDS

    def clear_notice(self) -> None:
        self._notice = ""

    def clear_caption(self) -> None:
        self._caption = ""

    @contextmanager
    def showing_errors(self) -> Iterator[None]:
        """A RetroError ends the block, and becomes a notice."""
        try:
            yield
        except RetroError as error:
            self.notify(str(error))
