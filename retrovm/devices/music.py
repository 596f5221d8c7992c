"""Eight tracks, which play songs by the frame whether or not anybody listens."""

import re
from collections.abc import MutableSequence
from functools import partial
from typing import cast

from retrovm.common.errors import Fault
from retrovm.devices import mml
from retrovm.devices.base import ILLEGAL, MAX_TEXT, Device, Layout, Record, clamp, service, within
from retrovm.devices.mml import CHANNELS
from retrovm.devices.sequencer import PLAYING, STOPPED, Channel, Sequencer, Track, pass_frame
from retrovm.devices.sound import BEEP_COUNT, BEEPS_STOPPED
from retrovm.media.art import sounds
from retrovm.memory import RAM_START, Memory

TRACKS = VARIABLES = 8
STOCK_SONGS = 30
FIRST_SONG = SONGS = 128
FIRST_WAVE, WAVES, WAVE_BYTES = 224, 32, 128
STORE_START = 0x9_5000
STORE_BYTES = RAM_START - STORE_START


class Waveform(Record):
    samples: int
    key: int
    attack: int
    decay: int
    sustain: int
    release: int


LAYOUT = Layout(0x9_0200)
RUNNING = LAYOUT.register("music_running", "A bit for each track that may be playing")
STORE_USED = LAYOUT.register("music_store_used", "Where in the store the next text goes")
TRACK_TABLE = LAYOUT.records(
    "music_tracks", Track, TRACKS, "A state is 0 stopped, 1 playing or 2 ended; an age is in frames"
)
CHANNEL_TABLE = LAYOUT.records(
    "music_channels",
    Channel,
    TRACKS * CHANNELS,
    "Eight for each track. Waits are in 600ths of a tick",
)
VARIABLE_TABLE = LAYOUT.area("music_variables", 4 * VARIABLES * TRACKS, "$0-$7 for each track")
WAVE_TABLE = LAYOUT.records("music_waveforms", Waveform, WAVES, "Instruments 224-255")
WAVE_SAMPLES = LAYOUT.area("music_samples", WAVES * WAVE_BYTES, "128 signed bytes for each of them")
TEXTS = LAYOUT.area(
    "music_texts",
    8 * (TRACKS + SONGS),
    "Place in the store, and length: of each track's MML, then of songs 128-255",
)
STORE = LAYOUT.area("music_store", STORE_BYTES, "The MML", at=STORE_START)


def track_at(memory: Memory, number: int) -> Track:
    return Track.at(memory, TRACK_TABLE, number)


def sequencer_at(memory: Memory, number: int) -> Sequencer:
    """A view, like the records in it. Text that a ROM has spoilt is an empty song."""
    variables = VARIABLE_TABLE + 4 * VARIABLES * number
    return Sequencer(
        mml.parse(_text(memory, number)) or ((),) * CHANNELS,
        track_at(memory, number),
        [Channel.at(memory, CHANNEL_TABLE, CHANNELS * number + n) for n in range(CHANNELS)],
        cast(MutableSequence[int], memory.view[variables : variables + 4 * VARIABLES].cast("i")),
    )


def _text(memory: Memory, entry: int) -> bytes:
    place, length = memory.get_cells(TEXTS + 8 * entry, 2)
    place = clamp(place, 0, STORE_BYTES)
    return memory.read(STORE + place, clamp(length, 0, min(MAX_TEXT, STORE_BYTES - place)))


class Music(Device):
    """Music"""

    layout = LAYOUT

    def end_frame(self) -> None:
        if running := self.memory.get(RUNNING):
            for number in range(TRACKS):
                if running >> number & 1:
                    track = track_at(self.memory, number)
                    if track.state == PLAYING:
                        pass_frame(track, partial(self._wake, number))
                    else:
                        running &= ~(1 << number)
            self.memory.set(RUNNING, running)

    @service("song text length --", cycles=200)
    def define_song(self, song: int, text: int, length: int) -> None:
        """Keep MML as song 128-255. A track that is playing the old one plays on."""
        self._keep(_entry(song), self._mml(text, length))

    @service("song --")
    def forget_song(self, song: int) -> None:
        """Forget song 128-255, or with -1 all of them."""
        first, count = (TRACKS, SONGS) if song == -1 else (_entry(song), 1)
        self.memory.write(TEXTS + 8 * first, bytes(8 * count))

    @service("track song volume --")
    def play_song(self, number: int, song: int, volume: int) -> None:
        """Start song 0-29 or 128-255 on track 0-7, at volume 0-127. An undefined one is empty."""
        if 0 <= song < STOCK_SONGS:
            text = sounds.table("songs.txt")[song]
        else:
            text = _text(self.memory, _entry(song))
        self._play(within(number, 0, TRACKS - 1), text, within(volume, 0, 127))

    @service("track text length --", cycles=200)
    def play_text(self, number: int, text: int, length: int) -> None:
        """Start MML on a track, at full volume."""
        self._play(within(number, 0, TRACKS - 1), self._mml(text, length), 127)

    @service("track -- flag")
    def is_playing(self, number: int) -> int:
        """1 until the track's song has ended, stopped or faded out."""
        return int(self._track(number).state == PLAYING)

    @service("track fade_frames --")
    def stop_track(self, number: int, frames: int) -> None:
        """Fade it out, or with 0 stop it at once. A fade under way can only be hastened."""
        track = self._track(number)
        if not within(frames, 0):
            track.state = STOPPED
        elif not track.fade_frames or frames < track.fade_left:
            # It goes on from the level that it has reached.
            whole = frames * track.fade_frames // track.fade_left if track.fade_frames else frames
            track.fade_frames, track.fade_left = whole, frames
            track.edits += 1

    @service("--")
    def stop_sound(self) -> None:
        """Stop every track and every effect."""
        for number in range(TRACKS):
            self.stop_track(number, 0)
        self.memory.set(BEEPS_STOPPED, self.memory.get(BEEP_COUNT))

    @service("track volume --")
    def set_track_volume(self, number: int, volume: int) -> None:
        """0-127, until its next song starts."""
        track = self._track(number)
        track.volume = within(volume, 0, 127)
        track.edits += 1

    @service("track n value --")
    def set_song_variable(self, number: int, n: int, value: int) -> None:
        """Set the MML variable $0-$7 to 0-255. A song starts with them all 0."""
        self.memory.set(_variable(number, n), within(value, 0, 255))
        self._track(number).edits += 1

    @service("track n -- value")
    def song_variable(self, number: int, n: int) -> int:
        """Its value, or -1 if the track is not playing."""
        value = self.memory.get(_variable(number, n))
        return value if self.is_playing(number) else -1

    @service("number key attack decay sustain release digits length --", cycles=200)
    def define_instrument(
        self,
        number: int,
        key: int,
        attack: int,
        decay: int,
        sustain: int,
        release: int,
        digits: int,
        length: int,
    ) -> None:
        """Make instrument 224-255 from one cycle of signed bytes: 128 or 256 hexadecimal digits."""
        index = within(number - FIRST_WAVE, 0, WAVES - 1)
        settings = [within(value, 0, 127) for value in (key, attack, decay, sustain, release)]
        if not re.fullmatch("([0-9A-Fa-f]{128}){1,2}", text := self.text(digits, length)):
            raise Fault(ILLEGAL)
        self.memory.set_cells(WAVE_TABLE + index * Waveform.size(), length // 2, *settings)
        self.memory.write(WAVE_SAMPLES + index * WAVE_BYTES, bytes.fromhex(text))

    def _track(self, number: int) -> Track:
        return track_at(self.memory, within(number, 0, TRACKS - 1))

    def _wake(self, number: int, when: float) -> None:
        sequencer_at(self.memory, number).wake()

    def _mml(self, address: int, length: int) -> bytes:
        text = self.memory.read(address, within(length, 0, MAX_TEXT))
        if mml.parse(text) is None:
            raise Fault("Illegal MML")
        return text

    def _play(self, number: int, text: bytes, volume: int) -> None:
        self._keep(number, text)
        sequencer_at(self.memory, number).begin(volume)
        self.memory.set(RUNNING, self.memory.get(RUNNING) | 1 << number)

    def _keep(self, entry: int, text: bytes) -> None:
        """Texts go one after another. When the store is full, those still in use are packed."""
        memory = self.memory
        if text == _text(memory, entry):
            return
        used, texts = memory.get(STORE_USED), {entry: text}
        if not 0 <= used <= STORE_BYTES - len(text):
            used, texts = (
                0,
                {other: _text(memory, other) for other in range(TRACKS + SONGS)} | texts,
            )
        places = dict.fromkeys(texts.values(), 0)
        if used + sum(map(len, places)) > STORE_BYTES:
            raise Fault("Out of memory")
        for kept in places:
            memory.write(STORE + used, kept)
            places[kept], used = used, used + len(kept)
        for other, kept in texts.items():
            memory.set_cells(TEXTS + 8 * other, places[kept], len(kept))
        memory.set(STORE_USED, used)


def _entry(song: int) -> int:
    return TRACKS + within(song - FIRST_SONG, 0, SONGS - 1)


def _variable(track: int, n: int) -> int:
    index = VARIABLES * within(track, 0, TRACKS - 1) + within(n, 0, VARIABLES - 1)
    return VARIABLE_TABLE + 4 * index
