"""Mixes the effects and songs that a ROM starts, one frame of samples at a time.

It and all that it uses are in the hardware subset, so the desktop and a web page share them.
"""

import math

from retrovm.devices import music
from retrovm.devices.base import Record, clamp, with_fields
from retrovm.devices.score import SparseMemory
from retrovm.devices.score_cache import ScoreCache, empty_cache_memory
from retrovm.devices.sequencer import PLAYING, STOPPED, TRACKS
from retrovm.devices.sound import BEEP_COUNT, BEEPS, BEEPS_STOPPED, EFFECTS, VOICES
from retrovm.memory import Memory
from retrovm.sound import stock
from retrovm.sound.arithmetic import power_of_two, tanh
from retrovm.sound.instruments import FRAME_SAMPLES, STEADY, Instruments, seven_bits
from retrovm.sound.players import PLAYERS, PLAYERS_BYTES, SongPlayers
from retrovm.sound.stock_renderer import StockRenderer
from retrovm.sound.voices import HEARD_MIX, Voices, first_slot, voices_bytes
from retrovm.sound.waves import WAVES_BYTES, Waves

PITCH_OCTAVE = 4096
EFFECT_PEAK = 11_000
NOTE_PEAK = 7000
KNEE, HEADROOM = 22_000, 10_767  # louder samples are squeezed into the rest of 16 bits
MAX_LAG = 12  # frames by which a song may be heard late
EFFECT_GROUP = PLAYERS
EFFECT_ENVELOPE = STEADY._replace(attack=0.0)  # A recording has an attack of its own.


@with_fields
class Seen(Record):
    """What one of the machine's tracks was like in the last frame."""

    plays: int
    age: int
    has_player: int


BEEPS_HEARD = 0
SEEN_TABLE = BEEPS_HEARD + 4


class Mixer:
    """Listens to the hardware area of a machine's memory, from the moment that it is made.

    Asked once after each frame, it is exactly in step. Otherwise songs keep to the pace at which it
    is asked, and skip only to catch up with the machine or to follow it back.
    """

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.samples = Memory(4 * FRAME_SAMPLES)
        self._own_memory = Memory(SEEN_TABLE + Seen.size() * TRACKS)
        self._scores = empty_cache_memory()
        self._stock_scores = stock.scores()
        self._track_memory = Memory(PLAYERS_BYTES)
        self._voice_memory = SparseMemory(voices_bytes(EFFECT_GROUP + 1))
        self._wave_memory = SparseMemory(WAVES_BYTES)

        instruments = Instruments(memory)
        waves = Waves(self._wave_memory, instruments)
        self._cache = ScoreCache(self._scores)
        self._voices = Voices(self._voice_memory, waves)
        self._players = SongPlayers(
            self._scores, self._stock_scores, self._track_memory, instruments, self._voices
        )
        self._stock_renderer = StockRenderer(self._players, self._voices, waves)

        self._own_memory.set(BEEPS_HEARD, memory.get(BEEP_COUNT))
        for number in range(TRACKS):
            seen, track = self._seen(number), music.track_at(memory, number)
            seen.plays, seen.age = track.plays, track.age

    def is_silent(self) -> bool:
        for number in range(TRACKS):
            if not self._players.is_over(number):
                return False
        return self._voices.count_sounding(EFFECT_GROUP) == 0

    def frame(self, paused: int) -> None:
        """Put the next 735 pairs, left and right, in `samples`. A pause holds only the music."""
        self._voices.clear_mix(HEARD_MIX)
        self._follow_effects()
        self._stock_renderer.record_effects(EFFECT_GROUP)
        self._voices.play(EFFECT_GROUP, HEARD_MIX, EFFECT_PEAK / 127)
        for number in range(TRACKS):
            self._follow_track(number, paused != 0)
            self._play_song(number)
        for time in range(FRAME_SAMPLES):
            pair = self._voices.pair(HEARD_MIX, time)
            self.samples.set_half(4 * time, _limited(pair.left))
            self.samples.set_half(4 * time + 2, _limited(pair.right))

    def _follow_effects(self) -> None:
        count = self.memory.get(BEEP_COUNT)
        oldest = max(count - VOICES, self.memory.get(BEEPS_STOPPED))
        for beep in range(max(self._own_memory.get(BEEPS_HEARD), oldest), count):
            self._start_effect(beep)
        self._own_memory.set(BEEPS_HEARD, count)
        for slot in range(first_slot(EFFECT_GROUP), first_slot(EFFECT_GROUP + 1)):
            voice = self._voices.at(slot)
            if not oldest <= voice.owner < count:
                voice.cut()

    def _start_effect(self, beep: int) -> None:
        """A ROM can store anything in the ring, so nothing is trusted."""
        effect, pitch, volume, pan = self.memory.get_cells(BEEPS + 16 * (beep % VOICES), 4)
        voice = self._voices.at(self._voices.free_slot(EFFECT_GROUP))
        voice.begin(0, EFFECT_ENVELOPE)
        voice.owner, voice.recording = beep, effect % EFFECTS
        voice.step = power_of_two(clamp(pitch, -2 * PITCH_OCTAVE, 2 * PITCH_OCTAVE) / PITCH_OCTAVE)
        voice.level, voice.pan = float(seven_bits(volume)), pan

    def _follow_track(self, number: int, paused: bool) -> None:
        track, seen = music.track_at(self.memory, number), self._seen(number)
        song = self._players.track_at(number)
        is_new = track.plays != seen.plays
        is_out_of_step = _is_out_of_step(track.age - seen.age, track.age - song.age)
        seen.plays, seen.age = track.plays, track.age
        is_wanted = track.state != STOPPED and not paused
        if seen.has_player and (is_new or not is_wanted or is_out_of_step):
            # The old song dies away within this frame, which frees its voices for a new one.
            song.state, seen.has_player = STOPPED, 0
            self._play_song(number)
        is_starting = is_new and track.age <= MAX_LAG
        if is_wanted and not seen.has_player and (is_starting or track.state == PLAYING):
            self._cache.load(number, self.memory, *music.find_text(self.memory, number))
            if is_starting:
                self._players.start(number, track.volume)
            else:
                self._players.resume(self.memory, number)
            seen.has_player = 1
        if seen.has_player and song.edits != track.edits:
            self._players.copy_edits(self.memory, number)

    def _play_song(self, number: int) -> None:
        if not self._players.is_over(number):
            self._players.advance(number)
            self._stock_renderer.record_drums(number)
            self._voices.play(number, HEARD_MIX, NOTE_PEAK * self._players.volume(number))

    def _seen(self, number: int) -> Seen:
        return Seen.at(self._own_memory, SEEN_TABLE, number)


def _is_out_of_step(advance: int, lag: int) -> bool:
    """Whether the machine, which has just gone `advance` frames, went back or is far ahead."""
    if advance < 0:
        return True
    # While the machine races there is no catching up, so that waits until it has slowed down.
    return 0 < advance <= 2 and lag > MAX_LAG


def _limited(level: float) -> int:
    excess = abs(level) - KNEE
    if excess > 0:
        level = math.copysign(KNEE + HEADROOM * tanh(excess / HEADROOM), level)
    return int(level)
