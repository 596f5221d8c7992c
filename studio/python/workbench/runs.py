"""The protocol's `Run` and `Controls`, checked, since they may come from a stranger's link."""

import random
from datetime import datetime
from typing import NamedTuple

from retrovm.devices.host import Host
from retrovm.devices.screens import HEIGHT, WIDTH
from retrovm.errors import RetroError, check_range
from retrovm.input import BACKSPACE, BUTTON_NAMES, IDLE, Controls
from retrovm.machine import MAX_SEED
from retrovm.replay.script import touching
from retrovm.replay.tape import Change, Tape
from retrovm.session import testing
from workbench.project import Json

MAX_FRAMES = 2**31 - 1
MAX_CYCLES = 2**53 - 1  # JavaScript holds no larger count exactly.
DATE_FORMAT = "%Y-%m-%dT%H:%M:%S"
FIRST_YEAR, LAST_YEAR = 1000, 9000


class Run(NamedTuple):
    """All that a build needs to go the same way again."""

    seed: int
    date: datetime
    test: str | None
    changes: list[Change]
    frames: int  # The run has come to the start of this frame,
    input_end: int  # and has its input too if this is one more.

    @classmethod
    def from_json(cls, run: Json) -> "Run":
        """Unless it is told otherwise, a test starts as it does under `retrovm test`."""
        test, seed, date = run.get("test"), run.get("seed"), run.get("date")
        if seed is None:
            seed = random.randint(0, MAX_SEED) if test is None else testing.SEED
        if date is None:
            date = (datetime.now() if test is None else Host().now()).strftime(DATE_FORMAT)
        frames = check_range("the run's frames", run.get("frames") or 0, 0, MAX_FRAMES)
        changes, end = [(-1, IDLE)], 0
        for frame, given in run.get("input") or []:
            end = check_range("the frame of the next input", frame, end, MAX_FRAMES) + 1
            if (controls := controls_from_json(given)) != changes[-1][1]:
                changes.append((frame, controls))
        if Tape(end, changes).fullness > 1:
            raise RetroError("the run has more input than a recording can hold")
        seed = check_range("the seed", seed, 0, MAX_SEED)
        return cls(seed, _date(date), test, changes[1:], max(frames, end - 1), max(frames, end))

    def to_json(self, frame: int, cycle: int, pixel: tuple[int, int] | None) -> Json:
        changes = self.changes
        if changes and changes[-1][1] != IDLE and changes[-1][0] < self.frames < self.input_end:
            changes = [*changes, (self.frames, changes[-1][1])]  # The last frame has only begun.
        return {
            "seed": self.seed,
            "date": self.date.strftime(DATE_FORMAT),
            "input": [[start, _controls_to_json(controls)] for start, controls in changes],
            "frames": self.frames,
            "frame": frame,
            "cycle": cycle,
            "pixel": list(pixel) if pixel else None,
            "test": self.test,
        }


def pixel_from_json(pixel: list[int] | None) -> tuple[int, int] | None:
    if pixel is None:
        return None
    if len(pixel) != 2:
        raise RetroError("a pixel must have an x and a y")
    return check_range("x", pixel[0], 0, WIDTH - 1), check_range("y", pixel[1], 0, 2 * HEIGHT - 1)


def controls_from_json(controls: Json) -> Controls:
    touch = controls.get("touch")
    if touch is not None and len(touch) != 2:
        raise RetroError("a touch must have an x and a y")
    return Controls(
        check_range("the buttons", controls.get("buttons", 0), 0, 2 ** len(BUTTON_NAMES) - 1),
        touching(*touch).touch if touch else None,
        tuple(check_range("a key", key, 0, BACKSPACE) for key in controls.get("typed", ())),
    )


def _controls_to_json(controls: Controls) -> Json:
    touch = list(controls.touch) if controls.touch else None
    return {"buttons": controls.buttons, "touch": touch, "typed": list(controls.typed)}


def _date(text: str) -> datetime:
    try:
        date = datetime.fromisoformat(text).replace(microsecond=0, tzinfo=None)
    except (TypeError, ValueError):
        raise RetroError("the run's date must be written as 2026-01-31T12:00:00") from None
    check_range("the run's year", date.year, FIRST_YEAR, LAST_YEAR)
    return date
