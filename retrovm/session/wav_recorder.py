"""The sound of a run, as a WAV file."""

import io
import wave
from pathlib import Path

from retrovm.machine import Machine
from retrovm.session.synth import Synth
from retrovm.sound.instruments import FRAME_SAMPLES, RATE
from retrovm.system.files import write_whole

MAX_MINUTES = 10  # 106 MB
MAX_TAIL_FRAMES = 600


class WavRecorder:
    def __init__(self) -> None:
        self.is_cut_short = False
        self._machine: Machine | None = None
        self._buffer = io.BytesIO()
        self._file = wave.Wave_write(self._buffer)
        self._file.setparams((2, 2, RATE, 0, "NONE", ""))

    def follow(self, machine: Machine) -> None:
        if not (self._machine and machine.carries_on_from(self._machine)):
            self._synth = Synth(machine.memory)
        self._synth.move_to(machine.memory)
        self._machine = machine
        machine.call_after_each_frame(self._hear)

    def save(self, path: Path) -> None:
        """What is sounding at a halt rings on, as it does in the window."""
        has_halted = self._machine and self._machine.ending == "halted"
        for _ in range(MAX_TAIL_FRAMES if has_halted else 0):
            samples = self._synth.frame()
            if self._synth.is_silent and not samples.any():
                break
            if self._has_room():
                self._file.writeframesraw(samples.tobytes())
        self._file.close()
        write_whole(path, self._buffer.getvalue())

    def _hear(self) -> None:
        if self._has_room():
            self._file.writeframesraw(self._synth.frame().tobytes())

    def _has_room(self) -> bool:
        self.is_cut_short = self._file.tell() + FRAME_SAMPLES > MAX_MINUTES * 60 * RATE
        return not self.is_cut_short
