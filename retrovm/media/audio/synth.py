"""Mixes the effects and songs that a ROM starts, one frame of samples at a time."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from retrovm.devices import music
from retrovm.devices.base import clamp
from retrovm.devices.music import score_of, track_at
from retrovm.devices.sequencer import PLAYING, STOPPED, TRACKS, Track
from retrovm.devices.sound import BEEP_COUNT, BEEPS, BEEPS_STOPPED, EFFECTS, VOICES
from retrovm.media.art import sounds
from retrovm.media.audio import instruments
from retrovm.media.audio.instruments import FRAME_SAMPLES, STEADY, Instrument, Wave
from retrovm.media.audio.performance import Performance, recording
from retrovm.media.audio.voice import Voice
from retrovm.memory import Memory

PITCH_OCTAVE = 4096
EFFECT_PEAK = 11_000
NOTE_PEAK = 7000
KNEE, HEADROOM = 22_000, 10_767  # louder samples are squeezed into the rest of 16 bits
MAX_LAG = 12  # frames by which a song may be heard late

Samples = NDArray[np.int16]


class Synth:
    """Listens to a machine's memory, from the moment that it is made.

    Asked once after each frame, it is exactly in step. Otherwise songs keep to the pace at which it
    is asked, and skip only to catch up with the machine or to follow it back.
    """

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._heard = memory.get(BEEP_COUNT)
        self._effects: list[tuple[int, Voice]] = []  # each with its place in the count of beeps
        self._seen = [Track.from_buffer_copy(track_at(memory, n)) for n in range(TRACKS)]
        self._songs: dict[int, Performance] = {}  # by track
        self._sounding: list[Performance] = []  # the tracks' songs, and any that are dying away

    @property
    def is_silent(self) -> bool:
        return not self._effects and not self._sounding

    def frame(self, paused: bool = False) -> Samples:
        """The next 735 pairs of samples, left and right. A pause holds the music, not effects."""
        self._follow_effects()
        for number in range(TRACKS):
            self._follow_track(number, paused)
        if self.is_silent:
            return np.zeros((FRAME_SAMPLES, 2), np.int16)
        mix = np.zeros((2, FRAME_SAMPLES), np.float32)
        for _, voice in self._effects:
            voice.add_to(mix)
        for performance in self._sounding:
            mix += NOTE_PEAK * performance.frame()
        self._effects = [(number, voice) for number, voice in self._effects if not voice.is_over]
        self._sounding = [performance for performance in self._sounding if not performance.is_over]
        return np.ascontiguousarray(_limited(mix).T, np.int16)

    def _follow_effects(self) -> None:
        memory = self._memory
        count, stopped = memory.get(BEEP_COUNT), memory.get(BEEPS_STOPPED)
        for number in range(max(self._heard, count - VOICES, stopped), count):
            cells = memory.get_cells(BEEPS + 16 * (number % VOICES), 4)
            self._effects.append((number, _effect(*cells)))
        self._heard = count
        for number, voice in self._effects:
            if not max(count - VOICES, stopped) <= number < count:
                voice.cut()

    def _follow_track(self, number: int, paused: bool) -> None:
        track, seen = track_at(self._memory, number), self._seen[number]
        song = self._songs.get(number)
        is_new = track.plays != seen.plays
        advance = track.age - seen.age
        seen.plays, seen.age = track.plays, track.age
        is_wanted = track.state != STOPPED and not paused
        if song and (is_new or not is_wanted or _is_out_of_step(song, track, advance)):
            self._songs.pop(number).stop()
            song = None
        is_starting = is_new and track.age <= MAX_LAG
        if is_wanted and not song and (is_starting or track.state == PLAYING):
            song = Performance(score_of(self._memory, number), partial(_instrument, self._memory))
            if is_starting:
                song.track.volume = track.volume
            else:
                song.take_up(self._memory, number)
            self._songs[number] = song
            self._sounding.append(song)
        if song and song.track.edits != track.edits:
            song.obey(self._memory, number)


def _is_out_of_step(song: Performance, track: Track, advance: int) -> bool:
    """Whether the machine, which has just gone `advance` frames, went back or is far ahead."""
    if advance < 0:
        return True
    # While the machine races there is no catching up, so that waits until it has slowed down.
    return 0 < advance <= 2 and track.age - song.track.age > MAX_LAG


def _effect(effect: int, pitch: int, volume: int, pan: int) -> Voice:
    """A ROM can store anything in the ring, so nothing is trusted."""
    speed = 2 ** (clamp(pitch, -2 * PITCH_OCTAVE, 2 * PITCH_OCTAVE) / PITCH_OCTAVE)
    wave = recording(sounds.table("effects.txt")[effect % EFFECTS])
    voice = Voice(wave, speed, STEADY._replace(attack=1), 0, loops=False)
    voice.level, voice.pan = EFFECT_PEAK * clamp(volume, 0, 127) / 127, pan
    return voice


def _instrument(memory: Memory, number: int) -> Instrument:
    if (index := number - music.FIRST_WAVE) >= 0:
        wave = music.Waveform.at(memory, music.WAVE_TABLE, index)
        if wave.samples in (64, 128):
            cycle = memory.read(music.WAVE_SAMPLES + index * music.WAVE_BYTES, wave.samples)
            settings = wave.key, wave.attack, wave.decay, wave.sustain, wave.release
            key, *rates = (clamp(setting, 0, 127) for setting in settings)
            overtones = instruments.overtones_of(cycle)
            return Instrument(overtones, instruments.envelope(*rates), 60 - key)
    return instruments.built_in(number)


def _limited(mix: Wave) -> Wave:
    if np.abs(mix).max() > KNEE:
        gentle = mix.clip(-KNEE, KNEE)
        mix = gentle + HEADROOM * np.tanh((mix - gentle) / HEADROOM)
    return mix
