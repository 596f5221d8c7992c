"""A song being heard. It steps through its own copy of a track, and so can keep its own time."""

from collections.abc import Callable
from functools import cache

import numpy as np

from retrovm.devices import mml
from retrovm.devices.base import clamp
from retrovm.devices.mml import CHANNELS, Score
from retrovm.devices.music import VARIABLES
from retrovm.devices.sequencer import (
    PLAYING,
    STOPPED,
    Channel,
    Sequencer,
    Track,
    pass_frame,
    units_a_frame,
)
from retrovm.media.art import sounds
from retrovm.media.audio import instruments
from retrovm.media.audio.instruments import FRAME_SAMPLES, STEADY, Instrument, Wave
from retrovm.media.audio.voice import RAMP, Modulation, Voice

DRUM_KITS = (128, 129)
SECOND_KIT_STEP = 1.25  # the same drums, higher and tighter
DRUM_LEVEL = 2.0
MAX_VOICES = 16


class Performance(Sequencer):
    def __init__(
        self, score: Score, instrument: Callable[[int], Instrument] = instruments.built_in
    ) -> None:
        super().__init__(score, Track(), [Channel() for _ in range(CHANNELS)], [0] * VARIABLES)
        self.begin(127)
        self._instrument = instrument
        self._voices: list[Voice] = []
        self._held: dict[int, tuple[Voice, int, int]] = {}  # with its first note and instrument
        self._now = 0
        self._level: float | None = None

    @property
    def is_over(self) -> bool:
        return self.track.state != PLAYING and not self._voices

    def take_up(self, original: Sequencer) -> None:
        """Go on from where that is, with the notes that it is holding."""
        self.track = Track.from_buffer_copy(original.track)
        self.channels = [Channel.from_buffer_copy(channel) for channel in original.channels]
        self.variables = list(original.variables)
        for index, channel in enumerate(self.channels):
            if channel.instrument not in DRUM_KITS:
                self.sound(index, "")

    def obey(self, original: Sequencer) -> None:
        """Take over what the ROM can change in mid-song."""
        for field in ("edits", "volume", "fade_frames", "fade_left"):
            setattr(self.track, field, getattr(original.track, field))
        self.variables = list(original.variables)

    def stop(self) -> None:
        self.track.state = STOPPED

    def frame(self) -> Wave:
        track = self.track
        if track.state != STOPPED:
            pass_frame(track, self._wake_at)
        for voice in self._voices if track.state == STOPPED else self._voices[:-MAX_VOICES]:
            if track.state == STOPPED or all(voice is not held[0] for held in self._held.values()):
                voice.cut()
        mix = np.zeros((2, FRAME_SAMPLES), np.float32)
        for voice in self._voices:
            voice.add_to(mix)
        self._voices = [voice for voice in self._voices if not voice.is_over]

        level = clamp(track.volume, 0, 127) / 127
        if track.fade_frames > 0:
            level *= clamp(track.fade_left, 0, track.fade_frames) / track.fade_frames
        before, self._level = level if self._level is None else self._level, level
        mix *= level if before == level else before + (level - before) * RAMP
        return mix

    def sound(self, index: int, link: str) -> None:
        channel = self.channels[index]
        note, number = min(channel.note, 127), channel.instrument & 255
        held = self._held.pop(index, None)
        if held and not (note >= 0 and channel.is_tied and held[2] == number):
            # A drum rings out, unless the song has given it an envelope.
            if held[2] not in DRUM_KITS or channel.has_envelope:
                held[0].release(self._now)
            held = None
        if note >= 0:
            goal = self.next_note(index) if link == "_" else note
            held = held or (self._strike(channel, max(goal - note, 0)), note, number)
            voice, first, _ = self._held[index] = held
            voice.level = (
                _seven_bits(channel.velocity) * _seven_bits(channel.volume) / 127**2
            ) ** 2
            voice.level *= DRUM_LEVEL if number in DRUM_KITS else 1
            voice.pan, voice.modulation = channel.pan, _modulation(channel)
            shift = clamp(channel.detune, -128, 127) / 64 - first
            length = FRAME_SAMPLES * channel.wait // units_a_frame(self.track) if link == "_" else 0
            voice.bend(self._now, note + shift, length, goal + shift)

    def _wake_at(self, when: float) -> None:
        self._now = round(when * FRAME_SAMPLES)
        self.wake()

    def _strike(self, channel: Channel, rise: int) -> Voice:
        note, number = min(channel.note, 127), channel.instrument & 255
        if is_drum := number in DRUM_KITS:
            wave, envelope = _drum(note), STEADY
            step = 1 if number == DRUM_KITS[0] else SECOND_KIT_STEP
        else:
            overtones, envelope, transpose = self._instrument(number)
            wave, step = instruments.table(overtones, note + transpose, rise)
        if channel.has_envelope:
            settings = channel.attack, channel.decay, channel.sustain, channel.release
            envelope = instruments.envelope(*map(_seven_bits, settings))
        self._voices.append(Voice(wave, step, envelope, self._now, loops=not is_drum))
        return self._voices[-1]


@cache
def recording(text: bytes) -> Wave:
    """Built-in MML as one row of samples, which has a peak of 1 and ends in silence."""
    score = mml.parse(text)
    assert score
    performance, frames = Performance(score), []
    while not performance.is_over:
        frames.append(performance.frame()[0])
    wave = np.concatenate([*frames, np.zeros(1, np.float32)])
    wave /= np.abs(wave).max()
    return wave


def _drum(note: int) -> Wave:
    """Notes beyond the kit go round it again."""
    drums = sounds.table("drums.txt")
    return recording(drums[min(drums) + (note - min(drums)) % len(drums)])


def _modulation(channel: Channel) -> Modulation:
    if not channel.modulates:
        return Modulation()
    amount = _seven_bits(channel.depth) * _seven_bits(channel.reach)
    amount = min(amount, 128 * 24)  # two octaves of vibrato
    hertz, delay = 0.375 * _seven_bits(channel.speed), _seven_bits(channel.delay) / 192
    return Modulation(channel.modulation, amount, hertz, delay)


def _seven_bits(value: int) -> int:
    return clamp(value, 0, 127)
