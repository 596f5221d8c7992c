"""The files that hotkeys make, in the current folder. Each method says what it did."""

import itertools
import os
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from retrovm.common.errors import RetroError
from retrovm.common.files import reason
from retrovm.machine import Machine
from retrovm.running.capture import Film, save_screenshot
from retrovm.running.session import Session

SLOTS = 9


class Keepsakes:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.slot = 1
        self._film: Film | None = None
        session.attach(self._follow)

    @property
    def is_filming(self) -> bool:
        return self._film is not None

    @property
    def _stem(self) -> Path:
        return Path(self._session.settings.path.stem)

    @property
    def _state(self) -> Path:
        number = "" if self.slot == 1 else f".{self.slot}"
        return Path(f"{self._stem}{number}.state")

    def next_slot(self) -> str:
        return self._choose_slot(self.slot + 1)

    def previous_slot(self) -> str:
        return self._choose_slot(self.slot - 1)

    def save_state(self) -> str:
        self._session.save_state(self._state)
        return f"Saved {self._state}"

    def load_state(self) -> str:
        if not os.path.lexists(self._state):
            raise RetroError(f"Slot {self.slot} is empty: there is no {self._state}")
        notice = self._session.load_state(self._state)
        return f"Loaded {self._state}\n{notice}".rstrip()

    def screenshot(self) -> str:
        return f"Saved {save_numbered(self._session.machine, self._stem)}"

    def toggle_gif(self) -> str:
        if not self._film:
            self._film = Film()
            return "Filming; the same key saves it"
        path = save_numbered(self._session.machine, self._stem, ".gif", self._film.save)
        self._film = None
        return f"Saved {path}"

    def _choose_slot(self, slot: int) -> str:
        self.slot = (slot - 1) % SLOTS + 1
        try:
            saved = datetime.fromtimestamp(self._state.stat().st_mtime)
        except (OSError, ValueError):
            return f"Slot {self.slot}: empty"
        return f"Slot {self.slot}: saved {saved:%Y-%m-%d %H:%M}"

    def _follow(self, machine: Machine) -> None:
        def after_frame() -> None:
            if self._film:
                self._film.see(machine)

        machine.call_after_each_frame(after_frame)


def save_numbered(
    machine: Machine,
    stem: Path,
    suffix: str = ".png",
    save: Callable[[Machine, Path], None] = save_screenshot,
) -> Path:
    """Save under a name that nothing has yet."""
    path = _claim(stem, suffix)
    try:
        save(machine, path)
    except RetroError:
        path.unlink(missing_ok=True)
        raise
    return path


def _claim(stem: Path, suffix: str) -> Path:
    """Creating the file is the only test that another window cannot slip past."""
    numbers = itertools.count(1)
    while True:
        path = Path(f"{stem}-{next(numbers):03}{suffix}")
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        except OSError as error:
            raise RetroError(f"{path}: cannot write it: {reason(error)}") from None
        return path
