"""Mixes the effects that a ROM starts, one frame of samples at a time."""

import math
from collections import deque
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from retrovm.devices.sound import BEEP_COUNT, BEEPS, EFFECTS, VOICES
from retrovm.input import FRAME
from retrovm.memory import Memory

RATE = 44_100
FRAME_SAMPLES = RATE // 60
PITCH_OCTAVE = 4096
MAX_PITCH = 2 * PITCH_OCTAVE
MAX_LEVEL = 127
CENTRE = 64
VOICE_PEAK = 8000  # a few voices at once still fit in 16 bits
PENTATONIC = (0, 2, 4, 7, 9, -12, -10, -8, -5, -3)  # semitones from 880 Hz

Samples = NDArray[np.int16]
Wave = NDArray[np.float64]


class Synth:
    def __init__(self) -> None:
        self._heard = 0
        self._voices: deque[Iterator[Wave]] = deque(maxlen=VOICES)

    def frame(self, memory: Memory) -> Samples:
        """The next 735 pairs of samples, left and right."""
        self._start_voices(memory)
        if not self._voices:
            return np.zeros((FRAME_SAMPLES, 2), np.int16)
        mix = np.zeros((FRAME_SAMPLES, 2))
        for voice in list(self._voices):
            part = next(voice, None)
            if part is None:
                self._voices.remove(voice)
            else:
                mix += part
        return mix.clip(-32767, 32767).astype(np.int16)

    def _start_voices(self, memory: Memory) -> None:
        count = memory.get(BEEP_COUNT)
        if count < self._heard:
            # After a reset the ring holds new effects; after any other jump back, stale ones.
            self._voices.clear()
            self._heard = 0 if memory.get(FRAME) == 0 else count
        for number in range(max(self._heard, count - VOICES), count):
            self._voices.append(_voice(*memory.get_cells(BEEPS + 16 * (number % VOICES), 4)))
        self._heard = count


def _voice(effect: int, pitch: int, volume: int, pan: int) -> Iterator[Wave]:
    """One effect, frame by frame. A ROM can store anything in the ring, so nothing is trusted."""
    speed = 2 ** (_clamp(pitch, -MAX_PITCH, MAX_PITCH) / PITCH_OCTAVE)
    angle = float(np.interp(pan, (0, CENTRE, MAX_LEVEL), (0, math.pi / 4, math.pi / 2)))
    level = VOICE_PEAK * _clamp(volume, 0, MAX_LEVEL) / MAX_LEVEL
    gains = (level * math.cos(angle), level * math.sin(angle))
    timbre, note = divmod(effect % EFFECTS, len(PENTATONIC))
    seconds = 0.16 + 0.03 * timbre
    for start in range(0, math.ceil(seconds * RATE / speed), FRAME_SAMPLES):
        times = np.arange(start, start + FRAME_SAMPLES) * speed / RATE
        yield np.outer(_chime(times, 880 * 2 ** (PENTATONIC[note] / 12), timbre, seconds), gains)


def _chime(times: Wave, hertz: float, timbre: int, seconds: float) -> Wave:
    """A note with one overtone. It fades in and out, since a sudden edge would click."""
    phase = 2 * math.pi * hertz * times
    tone: Wave = 0.8 * np.sin(phase) + 0.2 * np.sin((3 - timbre % 2) * phase)
    envelope: Wave = np.minimum(times / 0.003, 1) * np.maximum(1 - times / seconds, 0) ** 2
    return tone * envelope


def _clamp(value: int, low: int, high: int) -> int:
    return max(low, min(value, high))
