"""What each instrument number sounds like: its overtones, and how its loudness rises and dies."""

import math
from typing import NamedTuple

from retrovm.devices.base import clamp
from retrovm.devices.music import FIRST_WAVE, WAVE_BYTES, WAVE_SAMPLES, WAVE_TABLE, Waveform
from retrovm.memory import Memory
from retrovm.sound.arithmetic import cosine, power_of_two, product, sine

RATE = 44_100
FRAME_SAMPLES = RATE // 60
GENERAL_MIDI = 128  # instruments
NOISE, FIRST_PULSE = 151, 144
PULSE_STEPS = 8
STEP_SCALE = 1 / 170  # from a waveform's signed bytes to a level
MAX_OVERTONES, FAMILY_OVERTONES = 128, 11
HALVINGS_A_DECIBEL = math.log2(10) / 20
OCTAVES_UP = tuple(math.log2(n + 1) for n in range(FAMILY_OVERTONES))  # to each overtone

# From each General MIDI number on: attack, decay, sustain and release as in @E, then the strength
# of each overtone. Through a family, the later numbers are the brighter. Without any, it is noise.
FAMILY_TABLE = """
0   piano      127  80   0 112   9 5 3 2 1 1 .5
4   electric   127  78   0 112   9 2 .5 1.5 0 0 .5
6   clavier    127  92   0 118   6 6 4 5 3 3 2 2 1 1
8   bell       127  90   0 100   9 0 0 3 0 0 0 0 0 1
12  marimba    127 108   0 110   9 0 0 2.5
14  chime      127  70   0  85   5 6 3 0 4 0 0 2 0 0 1
16  organ      125 127 127 121   8 6 4 4 0 2 0 2
21  accordion  118 127 127 120   7 4 5 3 3 2 2 1 1
24  guitar     127  92   0 116   9 6 2 3 1 .5 1
29  overdrive  126  60  90 118   7 5 6 3 4 2 3 2 2 1 1
32  bass       127  80  60 120   9 5 2 1 .4
38  synth-bass 127 100  90 122   9 5 4 3 2 2 1 1 .5
40  violin     105 127 127 116   9 5 4 2 3 2 1 1 1 .5
45  pizzicato  127 114   0 114   9 5 2 1
46  harp       127  90   0  98   9 3 1 .5
47  timpani    127 104   0 104   9 5 3 1
48  strings     50 127 127 110   9 5 3 2 2 1.5 1 1 .5
52  choir       40 127 127 110   9 5 6 1 .3 0 .5
55  hit        127 112   0 114   7 7 6 5 4 4 3 3
56  brass      118  95 108 119   7 8 6 5 3 2 1 .5
64  saxophone  118  85 112 120   9 6 4 2 3 1 1
68  oboe       118 127 127 120   5 7 8 3 2 1
71  clarinet   116 127 127 120   9 0 6 0 3 0 1.5
72  flute      112 127 127 118   9 2 1 .3
78  whistle    120 127 127 120   9
80  square     127 127 127 123   9 0 3 0 1.8 0 1.3 0 1 0 .8
81  sawtooth   127 127 127 122   9 4.5 3 2.2 1.8 1.5 1.3 1.1 1 .9 .8
88  pad         20 127 127 102   9 4 1 2 0 1
96  crystal    120  75  60  98   8 0 4 0 0 3 0 0 2
104 sitar      127  92   0 108   5 5 6 4 5 3 3 2 2 1
109 bagpipe    120 127 127 120   6 7 4 6 2 3 1 1
112 steel-drum 127 104   0 108   9 6 1 2
115 block      127 120   0 120   9 1 3
119 swell        4 127 127 122
120 scrape     127 116   0 118
122 surf         8 127 127 100
123 bird       124 105  60 120   9 1
125 wind        60 127 127 112
127 shot       127 112   0 112
"""


class Family(NamedTuple):
    first: int
    settings: tuple[int, ...]
    overtones: int
    strengths: tuple[float, ...]  # padded with zeros, so that all families have one shape


def _read_family(line: str) -> Family:
    first, _, *numbers = line.split()
    settings, strengths = tuple(map(int, numbers[:4])), tuple(map(float, numbers[4:]))
    padding = (0.0,) * (FAMILY_OVERTONES - len(strengths))
    return Family(int(first), settings, len(strengths), strengths + padding)


FAMILIES = tuple(map(_read_family, FAMILY_TABLE.strip().splitlines()))


class Envelope(NamedTuple):
    attack: float  # samples
    decay: float  # halvings a sample
    sustain: float
    release: float


def envelope(attack: int, decay: int, sustain: int, release: int) -> Envelope:
    """From four numbers of 0-127. Even the fastest takes long enough not to click."""
    attack = seven_bits(attack)
    seconds = 0.002 + 5 / (attack + 1) * min(1.0, (127 - attack) / 16)
    level = seven_bits(sustain) / 127
    return Envelope(seconds * RATE, _fall(decay), level * level, _fall(release))


def _fall(setting: int) -> float:
    rate = seven_bits(setting)
    decibels_a_second = 0.3 * rate + 0.15 if rate < 50 else 1152 / max(126.0 - rate, 0.3)
    return decibels_a_second * HALVINGS_A_DECIBEL / RATE


def seven_bits(value: int) -> int:
    return clamp(value, 0, 127)


STEADY = envelope(127, 127, 127, 127)


class Instrument(NamedTuple):
    overtones: int  # without any, it is noise
    envelope: Envelope = STEADY
    transpose: int = 0


class Instruments:
    """The built-in instruments, and those that a ROM has defined in the machine's memory."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def describe(self, number: int) -> Instrument:
        if number < GENERAL_MIDI:
            family = _family(number)
            return Instrument(family.overtones, envelope(*family.settings))
        if self._is_defined(number):
            wave = self._waveform(number)
            shape = envelope(wave.attack, wave.decay, wave.sustain, wave.release)
            return Instrument(MAX_OVERTONES, shape, 60 - seven_bits(wave.key))
        return Instrument(0 if number == NOISE else MAX_OVERTONES)

    def checksum(self, number: int) -> int:
        """A number that changes when the ROM gives the instrument another waveform."""
        if not self._is_defined(number):
            return 0
        total = self._waveform(number).samples
        for offset in range(0, WAVE_BYTES, 4):
            cell = self._memory.get(_samples_address(number) + offset)
            total = (total * 1_000_003 + cell) % (2**31 - 1)
        return total

    def spectrum(self, number: int, count: int, real: list[float], imaginary: list[float]) -> None:
        """Put its first `count` overtones into arrays of zeros, from index 1."""
        if number < GENERAL_MIDI:
            _family_spectrum(number, count, imaginary)
            return
        steps = self._waveform(number).samples if self._is_defined(number) else PULSE_STEPS
        before = self._step(number, steps - 1)
        for index in range(steps):
            level = self._step(number, index)
            if level != before:
                _add_jump((level - before) * STEP_SCALE, index / steps, count, real, imaginary)
            before = level

    def _step(self, number: int, index: int) -> int:
        """The numbers that the manual leaves out repeat the pulses, since real songs use some."""
        if self._is_defined(number):
            byte = self._memory.get_byte(_samples_address(number) + index)
            return byte - 256 if byte > 127 else byte
        high_steps = min((number - FIRST_PULSE) % PULSE_STEPS + 1, PULSE_STEPS - 1)
        return 127 if index < high_steps else -128

    def _is_defined(self, number: int) -> bool:
        return number >= FIRST_WAVE and self._waveform(number).samples in (64, 128)

    def _waveform(self, number: int) -> Waveform:
        return Waveform.at(self._memory, WAVE_TABLE, number - FIRST_WAVE)


def _samples_address(number: int) -> int:
    return WAVE_SAMPLES + WAVE_BYTES * (number - FIRST_WAVE)


def _family(number: int) -> Family:
    index = len(FAMILIES) - 1
    while FAMILIES[index].first > number:
        index -= 1
    return FAMILIES[index]


def _family_spectrum(number: int, count: int, imaginary: list[float]) -> None:
    """All instruments get the same power, before the overtones past `count` are left out."""
    family = _family(number)
    tilt = 0.07 * (number - family.first)
    power = 0.0
    for index in range(family.overtones):
        strength = family.strengths[index] * power_of_two(tilt * OCTAVES_UP[index])
        power += strength * strength
        if index < count:
            imaginary[index + 1] = strength
    for overtone in range(1, count + 1):
        imaginary[overtone] *= 0.9 / math.sqrt(power)


def _add_jump(
    height: float, phase: float, count: int, real: list[float], imaginary: list[float]
) -> None:
    """A waveform of steps is a sum of sawtooth waves, one for each jump in its level."""
    delay = cosine(phase), -sine(phase)
    strength = 0.0, -height / math.pi
    for overtone in range(1, count + 1):
        strength = product(strength, delay)
        real[overtone] += strength[0] / overtone
        imaginary[overtone] += strength[1] / overtone
