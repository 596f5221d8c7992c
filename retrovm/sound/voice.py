"""One sounding note or effect. Its times are ages: counts of samples since it began."""

import math

from retrovm.devices.base import Record, with_fields
from retrovm.devices.mml import AUTO_PAN, PLAIN, TREMOLO
from retrovm.sound.arithmetic import cosine, power_of_two, sine
from retrovm.sound.instruments import FRAME_SAMPLES, RATE, STEADY, Envelope

NO_RECORDING = -1
INAUDIBLE = 0.001


@with_fields
class Voice(Record):
    is_sounding: int
    is_held: int  # by a channel, which may yet tie another note to it
    owner: int  # that channel, or an effect's place in the count of beeps
    first_note: int  # ties and slides bend the voice away from it
    instrument: int
    overtones: int  # without any, it is noise
    recording: int  # played instead of the instrument
    bends: int  # how many it has had
    pan: int
    modulation: int
    amount: int
    hertz: float
    delay: float  # seconds
    age: float  # at the start of the present frame, so at first it may be negative
    released_at: float
    cut_at: float
    attack: float
    decay: float
    sustain: float
    release: float
    place: float  # in its wave
    step: float  # from one sample to the next, before any bend
    level: float
    left_gain: float  # at the end of the last frame
    right_gain: float

    def begin(self, time: int, envelope: Envelope) -> None:
        """Start at a sample of the present frame."""
        self.is_sounding, self.is_held, self.bends = 1, 0, 0
        self.recording, self.modulation, self.amount = NO_RECORDING, PLAIN, 0
        self.age, self.place = float(-time), 0.0
        self.released_at = self.cut_at = math.inf
        self.attack, self.decay, self.sustain, self.release = envelope

    def note_off(self, time: int) -> None:
        """Start its release at a sample of the present frame."""
        self.released_at = self.age + time

    def cut(self) -> None:
        """End it within this frame, which is as quickly as can be done without a click."""
        self.cut_at = min(self.cut_at, self.age)

    def loudness(self, age: float) -> float:
        if age < self.attack:
            level = age / self.attack
        else:
            level = max(power_of_two(self.decay * (self.attack - age)), self.sustain)
        if age > self.released_at:
            level *= power_of_two(self.release * (self.released_at - age))
        if age > self.cut_at:
            level *= power_of_two(STEADY.release * (self.cut_at - age))
        return level

    def dies_in_this_frame(self) -> bool:
        if self.age < self.attack and math.isinf(self.cut_at):
            return False
        return self.loudness(self.age + FRAME_SAMPLES) < INAUDIBLE

    def swing(self) -> float:
        """How far the modulation has swung by the middle of this frame."""
        seconds = (self.age + FRAME_SAMPLES / 2) / RATE - self.delay
        if self.modulation == PLAIN or seconds <= 0:
            return 0.0
        return self.amount * sine(self.hertz * seconds)

    def stereo_gains(self) -> tuple[float, float]:
        level, pan = self.level, float(self.pan)
        if self.modulation == TREMOLO:
            level *= min(max(1 + self.swing() / 254, 0.0), 2.0)
        elif self.modulation == AUTO_PAN:
            pan += self.swing() / 2
        side = (pan - 64) / (64 if pan < 64 else 63)
        turns = (1 + min(max(side, -1.0), 1.0)) / 8
        return level * cosine(turns), level * sine(turns)
