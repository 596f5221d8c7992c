"""A song being heard. It steps through its own copy of a track, and so can keep its own time."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from retrovm.devices import mml, music
from retrovm.devices.base import clamp
from retrovm.devices.score import CHANNELS, NO_LINK, SLIDE
from retrovm.devices.sequencer import (
    PLAYING,
    STOPPED,
    VARIABLES,
    Channel,
    Sequencer,
    Track,
    units_a_frame,
)
from retrovm.media.art import sounds
from retrovm.media.audio import instruments
from retrovm.media.audio.instruments import FRAME_SAMPLES, STEADY, Instrument, Wave
from retrovm.media.audio.voice import RAMP, Modulation, Voice
from retrovm.memory import Memory

DRUM_KITS = (128, 129)
SECOND_KIT_STEP = 1.25  # the same drums, higher and tighter
DRUM_LEVEL = 2.0
MAX_VOICES = 16

# A performance has a memory of its own, with one track, its channels and its variables.
CHANNELS_BYTES = CHANNELS * Channel.size()
VARIABLES_BYTES = 4 * VARIABLES
TRACK_TABLE = 0
CHANNEL_TABLE = TRACK_TABLE + Track.size()
VARIABLE_TABLE = CHANNEL_TABLE + CHANNELS_BYTES


class HeldNote(NamedTuple):
    voice: Voice
    first_note: int  # ties and slides bend the voice away from it
    instrument: int


class Performance(Sequencer):
    def __init__(
        self, score: bytes, instrument: Callable[[int], Instrument] = instruments.built_in
    ) -> None:
        scores = Memory(len(score))
        scores.write(0, score)
        memory = Memory(VARIABLE_TABLE + VARIABLES_BYTES)
        super().__init__(scores, memory, TRACK_TABLE, CHANNEL_TABLE, VARIABLE_TABLE)
        self.track = self.track_at(0)
        self._channels = [Channel.at(memory, CHANNEL_TABLE, index) for index in range(CHANNELS)]
        self.begin(0, 127)
        self._instrument = instrument
        self._voices: list[Voice] = []
        self._held: dict[int, HeldNote] = {}  # by channel
        self._now = 0
        self._level: float | None = None

    @property
    def is_over(self) -> bool:
        return self.track.state != PLAYING and not self._voices

    def channel_at(self, index: int) -> Channel:
        """This memory never moves, so its views are kept, which is quicker."""
        return self._channels[index]

    def take_up(self, original: Memory, number: int) -> None:
        """Go on from where a machine's track is, with the notes that it is holding."""
        track = music.TRACK_TABLE + Track.size() * number
        channels = music.CHANNEL_TABLE + CHANNELS_BYTES * number
        original.copy_to(track, Track.size(), self.memory, TRACK_TABLE)
        original.copy_to(channels, CHANNELS_BYTES, self.memory, CHANNEL_TABLE)
        self._copy_variables(original, number)
        for index, channel in enumerate(self._channels):
            if channel.instrument not in DRUM_KITS:
                self.on_note(index, NO_LINK)

    def obey(self, original: Memory, number: int) -> None:
        """Take over from a machine's track what the ROM can change in mid-song."""
        track = music.track_at(original, number)
        self.track.edits, self.track.volume = track.edits, track.volume
        self.track.fade_frames, self.track.fade_left = track.fade_frames, track.fade_left
        self._copy_variables(original, number)

    def stop(self) -> None:
        self.track.state = STOPPED

    def frame(self) -> Wave:
        track = self.track
        if track.state != STOPPED:
            self.pass_frame(0)
        self._cut_voices()
        mix = np.zeros((2, FRAME_SAMPLES), np.float32)
        for voice in self._voices:
            voice.add_to(mix)
        self._voices = [voice for voice in self._voices if not voice.is_over]

        level = clamp(track.volume, 0, 127) / 127
        if track.fade_frames > 0:
            level *= clamp(track.fade_left, 0, track.fade_frames) / track.fade_frames
        before = level if self._level is None else self._level
        self._level = level
        if before != level:
            mix *= before + (level - before) * RAMP
        elif level != 1:
            mix *= level
        return mix

    def on_time(self, share: float) -> None:
        self._now = round(share * FRAME_SAMPLES)

    def on_note(self, index: int, link: int) -> None:
        channel = self._channels[index]
        note, number = min(channel.note, 127), channel.instrument & 255
        held = self._held.pop(index, None)
        if held and not (note >= 0 and channel.is_tied and held.instrument == number):
            # A drum rings out, unless the song has given it an envelope.
            if held.instrument not in DRUM_KITS or channel.has_envelope:
                held.voice.release(self._now)
            held = None
        if note < 0:
            return
        goal, slide_samples = note, 0
        if link == SLIDE:
            goal = self.next_note(index)
            slide_samples = FRAME_SAMPLES * channel.wait // units_a_frame(self.track)
        if held is None:
            held = HeldNote(self._strike(channel, max(goal - note, 0)), note, number)
        self._held[index] = held
        voice = held.voice
        voice.level = (_seven_bits(channel.velocity) * _seven_bits(channel.volume) / 127**2) ** 2
        if number in DRUM_KITS:
            voice.level *= DRUM_LEVEL
        voice.pan, voice.modulation = channel.pan, _modulation(channel)
        shift = clamp(channel.detune, -128, 127) / 64 - held.first_note
        voice.bend(self._now, note + shift, slide_samples, goal + shift)

    def _copy_variables(self, original: Memory, number: int) -> None:
        variables = music.VARIABLE_TABLE + VARIABLES_BYTES * number
        original.copy_to(variables, VARIABLES_BYTES, self.memory, VARIABLE_TABLE)

    def _cut_voices(self) -> None:
        """All of them after a stop. Otherwise the oldest of too many, unless they are held."""
        if self.track.state == STOPPED:
            for voice in self._voices:
                voice.cut()
            return
        for voice in self._voices[:-MAX_VOICES]:
            if all(voice is not held.voice for held in self._held.values()):
                voice.cut()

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
