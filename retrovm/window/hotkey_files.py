"""The files that hotkeys make, in the current folder. Each method says what it did."""

import itertools
import os
import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from retrovm.errors import RetroError, some_of
from retrovm.formats.file_types import MAX_SAVED_RUN_BYTES
from retrovm.host.program import holds_state_of
from retrovm.machine import Machine
from retrovm.session.capture import GifRecorder, save_screenshot
from retrovm.session.session import BaseSession, Session
from retrovm.system import files

SLOTS = 9


class HotkeyFiles:
    def __init__(self, session: BaseSession) -> None:
        self.session = session
        self.slot = 1
        self._gif: GifRecorder | None = None
        session.attach(self._follow)

    @property
    def is_recording_gif(self) -> bool:
        return self._gif is not None

    @property
    def _stem(self) -> Path:
        """A state that runs by itself has the slots of its program."""
        location = (self.session.ordinary_run or self.session).program.location
        stem = Path(os.path.abspath(location.path)).stem  # noqa: PTH100 - it must not follow a link
        return Path(re.sub(r"(?<=.)\.[2-9]$", "", stem) if location.stranger else stem)

    def session_with_states(self) -> Session:
        if not (session := self.session.ordinary_run):
            raise RetroError("A state holds one program, so there are none in direct mode")
        return session

    def next_slot(self) -> str:
        return self._choose_slot(self.slot + 1)

    def previous_slot(self) -> str:
        return self._choose_slot(self.slot - 1)

    def save_state(self) -> str:
        """A file in the slot that is no state of this program is kept under another name."""
        session = self.session_with_states()
        machine = self.session.machine
        if machine.rom is not session.machine.rom:
            raise RetroError("A state can be saved only while the unchanged program runs")
        state, lines = self._slot_file(), []
        is_taken = os.path.isfile(state)  # noqa: PTH113 - unlike Path's, never raises
        if is_taken and not holds_state_of(state, session.program):
            content = files.read_bytes(state, MAX_SAVED_RUN_BYTES)
            copy = _claim(state.with_suffix(""), state.suffix)
            files.write_whole(copy, content)
            lines.append(f"The state that was there is now {copy}")
        session.save_state(state, machine)
        if contents := session.contents:
            lines.append(f"It carries {some_of(contents, 3)}")
        return "\n".join([f"Saved {state}", *lines])

    def load_state(self) -> str:
        session, state = self.session_with_states(), self._slot_file()
        if not os.path.lexists(state):
            raise RetroError(f"Slot {self.slot} is empty: there is no {state}")
        notice = session.load_state(state)
        return f"Loaded {state}\n{notice}".rstrip()

    def screenshot(self) -> str:
        return f"Saved {save_numbered(self.session.machine, self._stem)}"

    def toggle_gif(self) -> str:
        if not self._gif:
            self._gif = GifRecorder()
            return "Filming; the same key saves it"
        path = save_numbered(self.session.machine, self._stem, ".gif", self._gif.save)
        self._gif = None
        return f"Saved {path}"

    def _choose_slot(self, slot: int) -> str:
        self.session_with_states()
        self.slot = (slot - 1) % SLOTS + 1
        try:
            saved = datetime.fromtimestamp(self._slot_file().stat().st_mtime)
        except (OSError, ValueError):
            return f"Slot {self.slot}: empty"
        return f"Slot {self.slot}: saved {saved:%Y-%m-%d %H:%M}"

    def _slot_file(self) -> Path:
        return Path(f"{self._stem}.state" if self.slot == 1 else f"{self._stem}.{self.slot}.state")

    def _follow(self, machine: Machine) -> None:
        def after_frame() -> None:
            if self._gif:
                self._gif.see(machine)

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
            raise RetroError(f"{path}: cannot write it: {files.reason(error)}") from None
        return path
