"""One sounding note or effect. Its times are in samples from the start of the present frame."""

import math
from typing import NamedTuple

import numpy as np

from retrovm.devices.mml import AUTO_PAN, PLAIN, TREMOLO, VIBRATO
from retrovm.media.audio.instruments import FRAME_SAMPLES, RATE, STEADY, Envelope, Wave

TIMES = np.arange(FRAME_SAMPLES, dtype=np.float32)
RAMP = (TIMES + 1) / FRAME_SAMPLES
COUNTS = np.arange(FRAME_SAMPLES + 1, dtype=np.float64)
INAUDIBLE = 0.001
SEMITONE = math.log(2) / 12

Gains = tuple[float, float]


class Modulation(NamedTuple):
    kind: int = PLAIN
    amount: int = 0
    hertz: float = 0
    delay: float = 0  # seconds


class Voice:
    def __init__(
        self, wave: Wave, step: float, envelope: Envelope, start: int, *, loops: bool = True
    ) -> None:
        self.level, self.pan = 1.0, 64.0
        self.modulation = Modulation()
        self.is_over = False
        self._wave, self._step, self._envelope, self._loops = wave, step, envelope, loops
        self._start = start
        self._end: int | None = None
        self._cut: int | None = None
        self._place = 0.0
        self._bends = [(start, 0.0)]  # times and semitones, joined by straight lines
        self._gains: Gains | None = None

    def bend(self, time: int, semitones: float, length: int = 0, to: float = 0) -> None:
        """Change the pitch then, and slide on from there if given a length."""
        times, pitches = zip(*self._bends, strict=True)
        if length or semitones != pitches[-1]:
            reached = float(np.interp(time, times, pitches))
            self._bends = [bend for bend in self._bends if bend[0] < time]
            self._bends += [(time, reached), (time + 1, semitones)]
            if length:
                self._bends.append((time + 1 + length, to))

    def release(self, time: int) -> None:
        if self._end is None:
            self._end = time

    def cut(self, time: int = 0) -> None:
        """End it as quickly as can be done without a click."""
        if self._cut is None:
            self._cut = time

    def add_to(self, mix: Wave) -> None:
        """Play one frame, into a row for each side."""
        if (first := max(self._start, 0)) < FRAME_SAMPLES:
            times = TIMES[first:]
            swing = self._swing()
            wave = self._samples(times, swing) * self._loudness(times)
            gains = self._stereo_gains(swing)
            for side in (0, 1):
                before, after = (self._gains or gains)[side], gains[side]
                gain = after if before == after else before + (after - before) * RAMP[first:]
                row = mix[side, first:]
                row += wave * gain
            self._gains = gains
        self._move_to_next_frame()

    def _move_to_next_frame(self) -> None:
        self._start -= FRAME_SAMPLES
        if self._end is not None:
            self._end -= FRAME_SAMPLES
        if self._cut is not None:
            self._cut -= FRAME_SAMPLES
        self._bends = [(time - FRAME_SAMPLES, pitch) for time, pitch in self._bends]
        while len(self._bends) > 1 and self._bends[1][0] <= 0:
            del self._bends[0]

    def _samples(self, times: Wave, swing: float) -> Wave:
        step = self._step
        if self.modulation.kind == VIBRATO:
            step *= math.exp(SEMITONE * swing / 128)
        if len(self._bends) == 1:
            step *= math.exp(SEMITONE * self._bends[0][1])
            places = self._place + step * COUNTS[: len(times) + 1]
        else:
            knots, pitches = zip(*self._bends, strict=True)
            steps = step * np.exp(SEMITONE * np.interp(times, knots, pitches))
            places = np.concatenate(([self._place], steps)).cumsum()
        whole = places[:-1].astype(np.intp)
        if self._loops:
            self._place = places[-1] % len(self._wave)
            return self._wave.take(whole & (len(self._wave) - 1))  # its length is a power of 2
        self._place = places[-1]
        self.is_over = self._place >= len(self._wave)
        here, following = (self._wave.take(index, mode="clip") for index in (whole, whole + 1))
        between: Wave = here + (following - here) * (places[:-1] - whole).astype(np.float32)
        return between

    def _loudness(self, times: Wave) -> Wave | float:
        attack, decay, sustain, release = self._envelope
        age = -self._start
        is_settled = age >= attack and math.exp(-decay * (age - attack)) <= sustain
        loudness: Wave | float = sustain
        if not is_settled:
            ages = times + age
            fallen = np.exp(-decay * np.maximum(ages - attack, 0))
            loudness = np.minimum(ages / attack, np.maximum(fallen, sustain))
        for time, rate in ((self._end, release), (self._cut, STEADY.release)):
            if time is not None:
                dying: Wave = np.exp(-rate * np.maximum(times - time, 0))
                loudness = loudness * dying
        if age >= attack or self._cut is not None:
            last = loudness if isinstance(loudness, float) else loudness[-1]
            self.is_over |= bool(last < INAUDIBLE)
        return loudness

    def _swing(self) -> float:
        """How far the modulation has swung by the middle of this frame."""
        _, amount, hertz, delay = self.modulation
        seconds = (FRAME_SAMPLES / 2 - self._start) / RATE - delay
        return amount * math.sin(math.tau * hertz * seconds) if seconds > 0 else 0

    def _stereo_gains(self, swing: float) -> Gains:
        level, pan = self.level, self.pan
        if self.modulation.kind == TREMOLO:
            level *= min(max(1 + swing / 254, 0), 2)
        elif self.modulation.kind == AUTO_PAN:
            pan += swing / 2
        angle = math.pi / 4 * min(max(1 + (pan - 64) / (64 if pan < 64 else 63), 0), 2)
        return level * math.cos(angle), level * math.sin(angle)
