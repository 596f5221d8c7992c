"""The music device does the same as WebAssembly, and never needs the host."""

import random

import pytest

from retrovm.devices import mml, music, score
from retrovm.devices.music import Music
from retrovm.errors import Fault
from retrovm.memory import RAM_START, Memory

from support.both_ways import Wasm, memories_of

SIZE = RAM_START + 65536
TABLES = (music.RUNNING, music.STORE + 4096 - music.RUNNING)  # and the start of the store
EXTREMES = [0, 1, -1, 2, 128, 600, 2**31 - 1, -(2**31)]
SONGS = [
    "T500 L32 [C D+ [E- R]2 <F. (9 G&G_>A )20 Q3]3 :1 Q0 C Q8 @MP1,2,3,4 @E9,8,7,6 @D-9 [N60]",
    "$0=200 [T$0 L$1 N$2 O$3 V$4 C64 $1=64] :7 [[[[P9]2 C192]2]2 T$5 D99..]",
    "[V1] :2 C128",
    "C64",
    "",
    "not MML",
]


class Native:
    """Runs the device as the engine does. `BothWays` would copy the scores' 50 MB at each call."""

    def __init__(self):
        self.device = Music(Memory(SIZE))
        self.memory = self.device.memory
        names = ["end_frame", *(service.name for service in Music.services())]
        methods = [getattr(self.device, name) for name in names]
        self.wasm = Wasm(methods, memories_of(self.device))
        for memory, place in self.wasm.places.items():
            memory.view = self.wasm.view[place.base : place.base + memory.size]

    def call(self, name, *arguments):
        before = self.memory.read(*TABLES)
        results = self.wasm.run(getattr(self.device, name), *arguments)
        if results is not None:
            return results[0] if results else None
        assert self.memory.read(*TABLES) == before, f"{name} changed memory before it gave up"
        fault = outcome(self.device, name, *arguments)
        assert isinstance(fault, str), f"{name} gave up, but does not fault"
        return fault

    def text(self, text):
        self.memory.write(RAM_START, text.encode())
        return RAM_START, len(text)

    def frames_left(self):
        frames = 0
        while self.call("is_playing", 0) and frames < 1000:
            self.call("end_frame")
            frames += 1
        return frames


def outcome(device, name, *arguments):
    try:
        return getattr(device, name)(*arguments)
    except Fault as fault:
        return str(fault)


@pytest.fixture(scope="module")
def compiled():
    return Native()


@pytest.fixture
def native(compiled):
    """The scores stay from the test before, as they do when a machine is restored."""
    compiled.memory.fill(0, SIZE, 0)
    return compiled


def random_call(chance, text):
    track, song = chance.choice([0, 1, 7]), chance.choice([128, 129, 255])
    name, *arguments = chance.choice(
        [
            ("play_text", track, *text),
            ("define_song", song, *text),
            ("play_song", track, chance.choice([song, 4, 9]), 100),
            ("play_petit_song", track, chance.choice([song, 4, 5]), 100),
            ("forget_song", song),
            ("is_playing", track),
            ("stop_track", track, chance.randrange(40)),
            ("set_track_volume", track, 5),
            ("set_song_variable", track, chance.randrange(8), chance.randrange(256)),
            ("song_variable", track, chance.randrange(8)),
            ("stop_sound",),
        ]
    )
    return name, *(chance.choice(EXTREMES) if chance.random() < 0.1 else a for a in arguments)


@pytest.mark.parametrize("seed", range(6))
def test_both_ways_agree_on_any_calls_and_any_memory(native, seed):
    chance, python = random.Random(seed), Music(Memory(SIZE))
    for _ in range(100):
        song = chance.choice(SONGS)
        python.memory.write(RAM_START, song.encode())
        calls = [random_call(chance, native.text(song)), *[("end_frame",)] * 3]
        for _ in range(chance.choice([0, 0, 0, 2 * seed**3])):
            address = chance.randrange(music.RUNNING, music.TEXTS + 80, 4)
            value = chance.choice(EXTREMES)
            python.memory.set(address, value)
            native.memory.set(address, value)
        for call in calls:
            assert native.call(*call) == outcome(python, *call), call
            assert native.memory.read(*TABLES) == python.memory.read(*TABLES), call
    assert native.memory.read(0, SIZE) == python.memory.read(0, SIZE)


def test_a_song_can_be_started_again_in_every_way(native):
    for _ in range(3):
        native.call("play_song", 1, 17, 127)
        native.call("play_text", 0, *native.text("T240 C1"))
        assert native.frames_left() == 60
        native.call("define_song", 128, *native.text("T240 C1"))
        native.call("play_song", 0, 128, 127)
        assert native.frames_left() == 60


def test_a_track_plays_the_text_that_is_in_memory_now(native):
    native.call("play_text", 0, *native.text("C2"))
    earlier = native.memory.read(0, RAM_START)
    native.call("play_song", 0, 3, 127)
    native.memory.write(0, earlier)
    assert native.frames_left() == 60
    native.memory.write(0, earlier)
    native.memory.write(music.STORE, b"C1")
    assert native.frames_left() == 120
    native.call("play_song", 0, 3, 127)
    assert native.frames_left() == 1000  # it loops


def test_a_spoilt_text_is_empty_and_is_still_not_mml(native):
    native.call("play_text", 0, *native.text("C2"))
    native.memory.write(music.STORE, b"X2")
    assert native.frames_left() == 1
    assert native.call("play_text", 0, *native.text("X2")) == "Illegal MML"
    assert native.call("define_song", 128, *native.text("X2")) == "Illegal MML"


def test_the_longest_score_leaves_the_next_track_alone(native):
    longest = "{A=" + "C" * 1024 + "}" + "{A}" * 128
    assert len(mml.parse(longest.encode())) == score.MAX_SCORE_BYTES
    native.call("play_text", 1, *native.text("C2"))
    native.call("play_text", 0, *native.text(longest))
    for expected in [1] * 59 + [0]:
        native.call("end_frame")
        assert native.call("is_playing", 1) == expected


def test_a_full_store_is_repacked_with_one_copy_of_each_text(native):
    for song, text in [(128, "CC"), (130, "DDD"), (131, "CC"), (128, "E")]:
        native.call("define_song", song, *native.text(text))
    native.memory.set(music.STORE_USED, music.STORE_BYTES)
    native.call("define_song", 129, *native.text("CC"))
    assert native.memory.read(music.STORE, native.memory.get(music.STORE_USED)) == b"ECCDDD"
    assert native.memory.get_cells(music.TEXTS + 8 * 8, 8) == (0, 1, 1, 2, 3, 3, 1, 2)


def test_a_store_that_cannot_be_repacked_is_out_of_memory(native):
    for song, note in enumerate("ABCDEF", 128):
        assert native.call("define_song", song, *native.text(note.ljust(65536))) is None
    assert native.call("define_song", 140, *native.text("G".ljust(65536))) == "Out of memory"


def test_an_instrument_is_made_from_hexadecimal_digits(native):
    settings = (69, 1, 2, 3, 4)
    native.call("define_instrument", 225, *settings, *native.text("09aF" * 32))
    assert native.memory.get_cells(music.WAVE_TABLE + 24, 6) == (64, *settings)
    assert native.memory.read(music.WAVE_SAMPLES + 128, 65) == b"\x09\xaf" * 32 + b"\0"
    for digits in ("0" * 127 + "G", "0" * 130, ""):
        fault = native.call("define_instrument", 225, *settings, *native.text(digits))
        assert fault == "Illegal function call"
