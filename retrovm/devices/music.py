"""Eight tracks, which play songs by the frame whether or not anybody listens.

Where it differs from the handheld:
- The 30 built-in songs and all the instruments are our own.
- Each song may have 40 voices. There, 16 sound in all.
- Repeats nest four deep, and there three.
- The scales of detuning, envelopes and modulation are not documented, so ours are a guess.
"""

from retrovm.devices import mml
from retrovm.devices.base import (
    ILLEGAL,
    MAX_TEXT,
    OUT_OF_RANGE,
    UNCONNECTED,
    Device,
    HostLink,
    Layout,
    Record,
    clamp,
    must_be,
    service,
    within,
)
from retrovm.devices.score import CHANNELS, SparseMemory
from retrovm.devices.score_cache import ScoreCache, empty_cache_memory
from retrovm.devices.sequencer import (
    PLAYING,
    STOPPED,
    TRACKS,
    VARIABLES,
    Channel,
    Sequencer,
    Track,
    is_due,
)
from retrovm.devices.sound import BEEP_COUNT, BEEPS_STOPPED
from retrovm.errors import Fault
from retrovm.memory import RAM_START, Memory

ILLEGAL_MML = "Illegal MML"
STOCK_SONGS = 30
# Songs 4 and 5 have versions as long as the handheld's, which follow the others in songs.txt.
FIRST_RETIMED, RETIMED_SONGS = 4, 2
FIRST_SONG = SONGS = 128
FIRST_WAVE, WAVES, WAVE_BYTES = 224, 32, 128
STORE_START = 0x9_5000
STORE_BYTES = RAM_START - STORE_START
ENTRIES = TRACKS + SONGS  # in the table of texts
MML_SHOWN_BEFORE = 16  # characters before an error

TRACK = {"track": "0-7"}
VOLUME = {"volume": "0-127"}
MML_TEXT = {"text": "the address of the MML", "length": "its characters, up to 65536"}
PLAY = TRACK | VOLUME | {"song": "0-29 are built in, and 128-255 are the program's"}
VARIABLE = TRACK | {"n": "the variable, 0-7"}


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
    8 * ENTRIES,
    "Place in the store, and length: of each track's MML, then of songs 128-255",
)
STORE = LAYOUT.area("music_store", STORE_BYTES, "The MML", at=STORE_START)


def track_at(memory: Memory, number: int) -> Track:
    return Track.at(memory, TRACK_TABLE, number)


def find_text(memory: Memory, entry: int) -> tuple[int, int]:
    """Its address and length, which are inside the store whatever the table of texts says."""
    place, length = memory.get_cells(TEXTS + 8 * entry, 2)
    place = clamp(place, 0, STORE_BYTES)
    return STORE + place, clamp(length, 0, min(MAX_TEXT, STORE_BYTES - place))


class Music(Device):
    """Music"""

    layout = LAYOUT
    is_translated = True

    def __init__(self, memory: Memory, link: HostLink = UNCONNECTED) -> None:
        super().__init__(memory, link)
        self.scores = empty_cache_memory()
        self.spare_store = SparseMemory(STORE_BYTES)  # used only while the store is repacked
        self._cache = ScoreCache(self.scores)
        self._sequencer = Sequencer(self.scores, memory, TRACK_TABLE, CHANNEL_TABLE, VARIABLE_TABLE)

    def end_frame(self) -> None:
        running = self.memory.get(RUNNING)
        if not running:
            return
        for number in range(TRACKS):
            if running & (1 << number) and is_due(track_at(self.memory, number)):
                self._cache.load(number, self.memory, *find_text(self.memory, number))
        for number in range(TRACKS):
            if running & (1 << number):
                if track_at(self.memory, number).state == PLAYING:
                    self._sequencer.pass_frame(number)
                else:
                    running &= ~(1 << number)
        self.memory.set(RUNNING, running)

    @service(
        "song text length --",
        cycles=200,
        arguments=MML_TEXT | {"song": "128-255"},
    )
    def define_song(self, song: int, text: int, length: int) -> None:
        """Keep MML as song 128-255. A track that is playing the old one plays on."""
        entry = _entry(song)
        self.memory.check(text, within(length, 0, MAX_TEXT, name="length"))
        error = self._cache.find_error(self.memory, text, length)
        if error != mml.NO_ERROR:
            raise Fault(ILLEGAL_MML, self._show_error(text, length, error))
        self._keep(entry, self.memory, text, length)

    @service("song --", arguments={"song": "128-255, or -1"})
    def forget_song(self, song: int) -> None:
        """Forget song 128-255, or with -1 all of them."""
        if song == -1:
            self.memory.fill(TEXTS + 8 * TRACKS, 8 * SONGS, 0)
        else:
            self.memory.set_cells(TEXTS + 8 * _entry(song), 0, 0)

    @service("track song volume --", arguments=PLAY)
    def play_song(self, number: int, song: int, volume: int) -> None:
        """Start song 0-29 or 128-255 on track 0-7, at volume 0-127. An undefined one is empty."""
        within(number, 0, TRACKS - 1, name="track")
        within(volume, 0, 127, name="volume")
        if 0 <= song < STOCK_SONGS:
            self._cache.load_stock_song(number, song)
        elif FIRST_SONG <= song < FIRST_SONG + SONGS:
            self._cache.load(number, self.memory, *find_text(self.memory, _entry(song)))
        else:
            raise Fault(OUT_OF_RANGE, must_be("song", song, "from 0 to 29 or from 128 to 255"))
        self._play_loaded(number, volume)

    @service("track song volume --", arguments=PLAY)
    def play_petit_song(self, number: int, song: int, volume: int) -> None:
        """Like `play_song`, but songs 4 and 5 last as long as Petit Computer's."""
        if FIRST_RETIMED <= song < FIRST_RETIMED + RETIMED_SONGS:
            within(number, 0, TRACKS - 1, name="track")
            within(volume, 0, 127, name="volume")
            self._cache.load_stock_song(number, STOCK_SONGS + song - FIRST_RETIMED)
            self._play_loaded(number, volume)
        else:
            self.play_song(number, song, volume)

    @service("track text length --", cycles=200, arguments=TRACK | MML_TEXT)
    def play_text(self, number: int, text: int, length: int) -> None:
        """Start MML on a track, at full volume."""
        within(number, 0, TRACKS - 1, name="track")
        self.memory.check(text, within(length, 0, MAX_TEXT, name="length"))
        self._cache.load(number, self.memory, text, length)
        if not self._cache.is_legal(number):
            raise Fault(ILLEGAL_MML, self._show_error(text, length, self._cache.error(number)))
        self._play_loaded(number, 127)

    @service("track -- flag", arguments=TRACK)
    def is_playing(self, number: int) -> int:
        """1 until the track's song has ended, stopped or faded out."""
        return int(self._track(number).state == PLAYING)

    @service("track fade_frames --", arguments=TRACK | {"fade_frames": "0 or more"})
    def stop_track(self, number: int, frames: int) -> None:
        """Fade it out, or with 0 stop it at once. A fade under way can only be hastened."""
        track = self._track(number)
        if within(frames, 0, name="fade_frames") == 0:
            track.state = STOPPED
        elif track.fade_frames == 0:
            track.fade_frames = track.fade_left = frames
            track.edits += 1
        elif frames < track.fade_left:
            # It goes on from the level that it has reached.
            track.fade_frames = frames * track.fade_frames // track.fade_left
            track.fade_left = frames
            track.edits += 1

    @service("--")
    def stop_sound(self) -> None:
        """Stop every track and every effect."""
        for number in range(TRACKS):
            self.stop_track(number, 0)
        self.memory.set(BEEPS_STOPPED, self.memory.get(BEEP_COUNT))

    @service("track volume --", arguments=TRACK | VOLUME)
    def set_track_volume(self, number: int, volume: int) -> None:
        """Set a track's volume, until its next song starts."""
        track = self._track(number)
        track.volume = within(volume, 0, 127, name="volume")
        track.edits += 1

    @service("track n value --", arguments=VARIABLE | {"value": "0-255"})
    def set_song_variable(self, number: int, n: int, value: int) -> None:
        """Set the MML variable $0-$7 to 0-255. A song starts with them all 0."""
        self.memory.set(self._variable(number, n), within(value, 0, 255, name="value"))
        self._track(number).edits += 1

    @service("track n -- value", arguments=VARIABLE)
    def song_variable(self, number: int, n: int) -> int:
        """The value of an MML variable, or -1 if the track is not playing."""
        value = self.memory.get(self._variable(number, n))
        return value if self.is_playing(number) else -1

    @service(
        "number key attack decay sustain release digits length --",
        cycles=200,
        arguments={
            "number": "224-255",
            "key": "the note that the samples sound, 0-127, where 60 is middle C",
            "attack decay sustain release": "its envelope, each 0-127, as in MML's `@E`",
            "digits": "the address of the digits, two a sample",
            "length": "128 or 256",
        },
    )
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
        index = within(number, FIRST_WAVE, FIRST_WAVE + WAVES - 1, name="number") - FIRST_WAVE
        within(key, 0, 127, name="key")
        within(attack, 0, 127, name="attack")
        within(decay, 0, 127, name="decay")
        within(sustain, 0, 127, name="sustain")
        within(release, 0, 127, name="release")
        self.memory.check(digits, within(length, 0, MAX_TEXT, name="length"))
        if length not in (WAVE_BYTES, 2 * WAVE_BYTES):
            raise Fault(ILLEGAL, must_be("the number of digits", length, "128 or 256"))
        count = length // 2
        samples = bytearray(WAVE_BYTES)
        for n in range(count):
            high = self.hex_digit(digits, 2 * n)
            low = self.hex_digit(digits, 2 * n + 1)
            samples[n] = 16 * high + low
        waveform = WAVE_TABLE + index * Waveform.size()
        self.memory.set_cells(waveform, count, key, attack, decay, sustain, release)
        for n in range(count):
            self.memory.set_byte(WAVE_SAMPLES + index * WAVE_BYTES + n, samples[n])

    def _show_error(self, text: int, length: int, offset: int) -> str:
        """The detail of a fault: the MML on each side of the place where it goes wrong."""
        start = max(0, offset - MML_SHOWN_BEFORE)
        before = f" after {self.quoted(text + start, offset - start)}" if offset else ""
        if offset >= length:
            return f"the MML ends too soon{before}"
        rest = self.quoted(text + offset, length - offset)
        return f"the MML goes wrong from character {offset + 1}, {rest}{before}"

    def _track(self, number: int) -> Track:
        return track_at(self.memory, within(number, 0, TRACKS - 1, name="track"))

    def _variable(self, number: int, n: int) -> int:
        within(number, 0, TRACKS - 1, name="track")
        return self._sequencer.variable_address(number, within(n, 0, VARIABLES - 1, name="n"))

    def _play_loaded(self, number: int, volume: int) -> None:
        """Start the song that the cache has for the track."""
        self._keep(number, self.scores, *self._cache.text(number))
        self._sequencer.begin(number, volume)
        self.memory.set(RUNNING, self.memory.get(RUNNING) | (1 << number))

    def _keep(self, entry: int, source: Memory, text: int, length: int) -> None:
        """Put a text in the store, after the last one if there is room."""
        old_text, old_length = find_text(self.memory, entry)
        if length == old_length and source.equals(text, length, self.memory, old_text):
            return
        used = self.memory.get(STORE_USED)
        if 0 <= used <= STORE_BYTES - length:
            source.copy_to(text, length, self.memory, STORE + used)
            self.memory.set_cells(TEXTS + 8 * entry, used, length)
            self.memory.set(STORE_USED, used + length)
        else:
            self._repack_store(entry, source, text, length)

    def _repack_store(self, new_entry: int, source: Memory, address: int, length: int) -> None:
        """Write the store afresh, with one copy of each text that is in use and of the new one."""
        places, lengths = [0] * ENTRIES, [0] * ENTRIES
        used = 0
        for entry in range(ENTRIES):
            if entry == new_entry:
                size = length
                place = self._pack(source, address, size, places, lengths, entry, used)
            else:
                text, size = find_text(self.memory, entry)
                place = self._pack(self.memory, text, size, places, lengths, entry, used)
            places[entry], lengths[entry] = place, size
            used = max(used, place + size)
        self.spare_store.copy_to(0, used, self.memory, STORE)
        for entry in range(ENTRIES):
            self.memory.set_cells(TEXTS + 8 * entry, places[entry], lengths[entry])
        self.memory.set(STORE_USED, used)

    def _pack(
        self,
        source: Memory,
        text: int,
        length: int,
        places: list[int],
        lengths: list[int],
        entries: int,
        used: int,
    ) -> int:
        """Its place in the spare store: that of an equal text among the entries, or at the end."""
        for entry in range(entries):
            place = places[entry]
            if lengths[entry] == length and source.equals(text, length, self.spare_store, place):
                return place
        if used + length > STORE_BYTES:
            raise Fault(
                "Out of memory",
                must_be("the size of all songs", used + length, f"{STORE_BYTES} bytes at most"),
            )
        source.copy_to(text, length, self.spare_store, used)
        return used


def _entry(song: int) -> int:
    """Its index in the table of texts."""
    return TRACKS + within(song, FIRST_SONG, FIRST_SONG + SONGS - 1, name="song") - FIRST_SONG
