"""What each instrument number sounds like: a waveform, and how its loudness rises and dies."""

import math
from bisect import bisect_right
from functools import cache, lru_cache
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RATE = 44_100
FRAME_SAMPLES = RATE // 60
CYCLE = 2048  # samples in a waveform's table
TOP_HERTZ = 11_000  # overtones stop short of it, so that none folds back as a false note
NOISE, FIRST_PULSE = 151, 144
DECIBEL = math.log(10) / 20

Wave = NDArray[np.float32]
Overtones = tuple[complex, ...]

# From each General MIDI number on: attack, decay, sustain and release as in @E, then the strength
# of each overtone. Through a family, the later numbers are the brighter.
FAMILIES = """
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


class Envelope(NamedTuple):
    attack: float  # samples
    decay: float  # nepers a sample
    sustain: float
    release: float


@lru_cache(maxsize=256)
def envelope(attack: int, decay: int, sustain: int, release: int) -> Envelope:
    """From four numbers of 0-127. Even the fastest takes long enough not to click."""
    seconds = 0.002 + 5 / (attack + 1) * min(1, (127 - attack) / 16)
    return Envelope(seconds * RATE, _fall(decay), (sustain / 127) ** 2, _fall(release))


def _fall(rate: int) -> float:
    decibels_a_second = 0.3 * rate + 0.15 if rate < 50 else 1152 / max(126 - rate, 0.3)
    return decibels_a_second * DECIBEL / RATE


STEADY = envelope(127, 127, 127, 127)


class Instrument(NamedTuple):
    overtones: Overtones  # without any, it is noise
    envelope: Envelope = STEADY
    transpose: int = 0


@cache
def built_in(number: int) -> Instrument:
    """The numbers that the manual leaves out repeat the pulses, since real songs use some."""
    if number == NOISE:
        return Instrument(())
    if number > 127:
        high = min((number - FIRST_PULSE) % 8 + 1, 7)
        return Instrument(overtones_of(bytes([127] * high + [128] * (8 - high))))
    rows = [line.split() for line in FAMILIES.strip().split("\n")]
    first, _, *row = rows[bisect_right(rows, number, key=lambda row: int(row[0])) - 1]
    tilt = 0.07 * (number - int(first))
    strengths = [float(strength) * n**tilt for n, strength in enumerate(row[4:], 1)]
    scale = 0.9j / math.hypot(*strengths, 1e-9)
    return Instrument(tuple(scale * s for s in strengths), envelope(*map(int, row[:4])))


@lru_cache(maxsize=64)
def overtones_of(cycle: bytes) -> Overtones:
    """Of signed samples, each held until the next."""
    steps = np.frombuffer(cycle, np.int8).repeat(CYCLE // len(cycle)) / 170
    return tuple((np.fft.rfft(steps)[1:129] / (CYCLE / 2)).tolist())


def table(overtones: Overtones, note: int, rise: int) -> tuple[Wave, float]:
    """Samples to go round, and the step through them, for a note that may `rise` by semitones."""
    hertz = 440 * 2 ** ((note - 69) / 12)
    if not overtones:
        return _noise(), hertz * 16 * 8 / RATE
    count = max(1, int(TOP_HERTZ / hertz / 2 ** (rise / 12)))
    return _cycle(overtones[:count]), hertz * CYCLE / RATE


@lru_cache(maxsize=1024)
def _cycle(overtones: Overtones) -> Wave:
    return (np.fft.irfft((0, *overtones), CYCLE) * (CYCLE / 2)).astype(np.float32)


@cache
def _noise() -> Wave:
    """Random levels, with eight steps from each to the next, so that low notes rumble."""
    levels = np.frombuffer(Random(0).randbytes(1 << 15), np.int8) / 128
    return np.interp(np.arange(8 << 15) / 8, np.arange(1 << 15), levels).astype(np.float32)
