"""The samples that voices play: cycles of instruments, noise and recordings.

All are made when they are first wanted, so a web page need not carry them.
"""

import math
from typing import NamedTuple

from retrovm.devices.base import Record, clamp, with_fields
from retrovm.memory import Memory
from retrovm.sound.arithmetic import inverse_fourier
from retrovm.sound.instruments import Instruments
from retrovm.sound.records import Sample
from retrovm.sound.stock import RECORDINGS

FULL_LEVEL = 8192  # as a sample, which leaves room for overtones that add up to more
CYCLE, NOISE_SIZE, RECORDING_SIZE = 1 << 10, 1 << 15, 1 << 17  # samples
CYCLES = 509  # that are kept at once
# Every noisy note starts with the same levels, so they give short effects their character.
NOISE_SEED = 15005


@with_fields
class Label(Record):
    """What a kept cycle was made from."""

    instrument: int
    overtones: int
    checksum: int


HAS_NOISE = 0
LENGTHS = HAS_NOISE + 4
LABELS = LENGTHS + 4 * RECORDINGS
NOISE_SAMPLES = LABELS + Label.size() * CYCLES
CYCLE_SAMPLES = NOISE_SAMPLES + Sample.size() * NOISE_SIZE
RECORDED_SAMPLES = CYCLE_SAMPLES + Sample.size() * CYCLE * CYCLES
WAVES_BYTES = RECORDED_SAMPLES + Sample.size() * RECORDING_SIZE * RECORDINGS


class Wave(NamedTuple):
    address: int
    size: int  # a power of two, at which playing goes round to the start
    end: float = math.inf


class Waves:
    def __init__(self, memory: Memory, instruments: Instruments) -> None:
        self._memory = memory
        self._instruments = instruments

    def read(self, wave: Wave, place: float) -> float:
        """The level at a place that may lie between two samples."""
        whole = int(place)
        here = Sample.at(self._memory, wave.address, whole & (wave.size - 1)).value
        following = Sample.at(self._memory, wave.address, (whole + 1) & (wave.size - 1)).value
        return here + (following - here) * (place - whole)

    def cycle(self, instrument: int, overtones: int) -> Wave:
        """It is good until the next call, which may make another cycle in the same place."""
        slot = (131 * instrument + overtones) % CYCLES
        wave = Wave(CYCLE_SAMPLES + Sample.size() * CYCLE * slot, CYCLE)
        label = Label.at(self._memory, LABELS, slot)
        wanted = instrument, overtones, self._instruments.checksum(instrument)
        if (label.instrument, label.overtones, label.checksum) != wanted:
            label.instrument, label.overtones, label.checksum = wanted
            real = [0.0] * CYCLE
            imaginary = [0.0] * CYCLE
            self._instruments.spectrum(instrument, overtones, real, imaginary)
            inverse_fourier(real, imaginary)
            for index in range(CYCLE):
                self._write(wave, index, real[index])
        return wave

    def noise(self) -> Wave:
        wave = Wave(NOISE_SAMPLES, NOISE_SIZE)
        if not self._memory.get(HAS_NOISE):
            self._memory.set(HAS_NOISE, 1)
            chance = NOISE_SEED
            for index in range(NOISE_SIZE):
                chance = (chance * 1_664_525 + 1_013_904_223) & 0xFFFF_FFFF
                self._write(wave, index, chance / 2**31 - 1)
        return wave

    def recording(self, number: int) -> Wave:
        """As much of it as has been recorded."""
        address = RECORDED_SAMPLES + Sample.size() * RECORDING_SIZE * number
        return Wave(address, RECORDING_SIZE, float(self._memory.get(LENGTHS + 4 * number)))

    def append(self, number: int, level: float) -> None:
        """Add a sample to a recording."""
        wave = self.recording(number)
        length = int(wave.end)
        assert length < RECORDING_SIZE, "A built-in sound is too long"
        self._write(wave, length, level)
        self._memory.set(LENGTHS + 4 * number, length + 1)

    def _write(self, wave: Wave, index: int, level: float) -> None:
        sample = Sample.at(self._memory, wave.address, index)
        sample.value = clamp(round(level * FULL_LEVEL), -0x8000, 0x7FFF)
