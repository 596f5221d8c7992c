"""The row of lights that shows how much of their cycles the latest frames have used."""

import math
from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from retrovm.machine import Machine
from retrovm.window.layout import Rect
from retrovm.window.lettering import small_print
from retrovm.window.theme import HINGE, LIT, POWER, RECESS, SHELL

PERIOD_FRAMES = 15  # A reading stands this long, so it can be read and is seldom drawn.
OVERRUN_FRAMES = 60  # Even one frame that overruns is shown for this long.
LOOP_FRAMES = 60  # A program that has not waited for this long has no frame to miss.
LIGHTS = 10
GREEN_LIGHTS = 7
ALARM = "#ff5d52"


class Reading(NamedTuple):
    percent: int = 0
    is_overrun: bool = False


class Meter:
    """It reads the heaviest frame of each period, so no frame goes unseen."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._frames, self._cycles = machine.frames, machine.cycles
        self._percent = self._peak = self._overrun_frames_left = 0
        self._frames_since_wait = LOOP_FRAMES
        machine.call_after_each_frame(self._note_frame)

    @property
    def reading(self) -> Reading:
        if self._machine.ending:
            return Reading()
        if self._overrun_frames_left:
            return Reading(100, is_overrun=True)
        return Reading(self._percent)

    def note_unseen_frames(self) -> None:
        """A replay at full speed reports no single frame, so their mean stands in."""
        machine = self._machine
        if (frames := machine.frames - self._frames) > 0:
            mean = (machine.cycles - self._cycles) / frames
            self._percent = min(math.ceil(100 * mean / machine.clock), 100)
            self._overrun_frames_left = 0
            self._frames_since_wait = LOOP_FRAMES if machine.busy else 0
            self._frames, self._cycles = machine.frames, machine.cycles

    def _note_frame(self) -> None:
        machine = self._machine
        if machine.frames == self._frames + 1:  # After a jump in time, its start is not known.
            percent = math.ceil(100 * (machine.cycles - self._cycles) / machine.clock)
            self._peak = max(self._peak, min(percent, 100))
        else:
            self._frames_since_wait, self._overrun_frames_left = LOOP_FRAMES, 0
        self._frames, self._cycles = machine.frames, machine.cycles
        # Only the next wait shows that the busy frames before it were a loop's, and were missed.
        if not machine.busy and 0 < self._frames_since_wait < LOOP_FRAMES:
            self._overrun_frames_left = OVERRUN_FRAMES
        elif self._overrun_frames_left:
            self._overrun_frames_left -= 1
        self._frames_since_wait = self._frames_since_wait + 1 if machine.busy else 0
        if machine.frames % PERIOD_FRAMES == 0:
            self._percent, self._peak = self._peak, 0


@lru_cache(maxsize=128)
def draw_lights(width: int, height: int, reading: Reading) -> Image.Image:
    """The inside of the meter's recess: the lights, and the reading in figures."""
    image = Image.new("RGB", (width, height), RECESS.face)
    pen = ImageDraw.Draw(image)
    lit = math.ceil(reading.percent * LIGHTS / 100)
    for index in range(LIGHTS):
        colour = _colour(index, reading) if index < lit else HINGE.face
        pen.rectangle(Rect(4 * index, 0, 3, height).corners, colour)
    text = "OVER" if reading.is_overrun else f"{reading.percent}%"
    mask = small_print(text, width - 4 * LIGHTS)
    image.paste(ALARM if reading.is_overrun else SHELL.shine, (width - mask.width, 0), mask)
    return image


@lru_cache(maxsize=128)
def draw_line(width: int, height: int, reading: Reading) -> Image.Image:
    """Where there is no body, the meter is a line under the strip of text."""
    image = Image.new("RGB", (width, height), HINGE.shade)
    last_light = math.ceil(reading.percent * LIGHTS / 100) - 1
    image.paste(_colour(last_light, reading), (0, 0, width * reading.percent // 100, height))
    return image


def _colour(light: int, reading: Reading) -> str:
    if reading.is_overrun:
        return ALARM
    return POWER if light < GREEN_LIGHTS else LIT
