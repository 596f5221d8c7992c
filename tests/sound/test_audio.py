"""Effects, measured in samples, and their way out of the machine."""

import wave

import numpy as np
import pytest

from retrovm.devices.music import Music
from retrovm.devices.sound import BEEP_COUNT, BEEPS, Sound
from retrovm.memory import RAM_START, Memory
from retrovm.session import wav_recorder
from retrovm.session.synth import Synth
from retrovm.window.backlog import Backlog

from support import cli


@pytest.fixture
def memory():
    return Memory(RAM_START)


def listen(synth, frames=60):
    return np.concatenate([synth.frame() for _ in range(frames)]).astype(int)


def beeps(*effects):
    """One second of sound after starting these."""
    memory = Memory(RAM_START)
    synth = Synth(memory)
    for effect in effects:
        Sound(memory).beep(*effect)
    return listen(synth)


def hertz(second):
    return np.abs(np.fft.rfft(second[:, 0])).argmax()


def test_a_frame_is_a_sixtieth_of_a_second_of_stereo(memory):
    samples = Synth(memory).frame()
    assert (samples.shape, samples.dtype, samples.any()) == ((735, 2), np.int16, False)


def test_a_beep_starts_at_once_sounds_once_and_never_clicks():
    left = beeps((0, 0, 127, 64))[:, 0]
    sounding = np.flatnonzero(left)
    assert sounding[0] < 5 and 0.1 < sounding[-1] / 44100 < 0.2
    peak = np.abs(left).max()
    assert peak > 3000
    assert np.abs(np.diff(left)).max() < peak / 4


@pytest.mark.parametrize(("pitch", "expected"), [(0, 880), (4096, 1760), (-8192, 220), (341, 932)])
def test_4096_of_pitch_is_an_octave(pitch, expected):
    assert hertz(beeps((0, pitch, 127, 64))) == pytest.approx(expected, abs=1)


def test_volume_and_pan():
    def peaks(volume, pan):
        return np.abs(beeps((0, 0, volume, pan))).max(axis=0).tolist()

    full, silent = peaks(127, 0)
    assert full > 0 and silent == 0
    assert peaks(127, 127) == [0, full]
    assert peaks(127, 64) == pytest.approx([full / 2**0.5] * 2, abs=2)
    assert peaks(64, 0) == pytest.approx([full * 64 / 127, 0], abs=2)
    assert peaks(0, 64) == [0, 0]


def test_a_higher_pitch_is_shorter():
    plain, octave = (np.flatnonzero(beeps((0, p, 127, 64))[:, 0])[-1] for p in (0, 4096))
    assert octave == pytest.approx(plain / 2, rel=0.02)


def test_every_effect_is_loud_and_unlike_the_others():
    def picture(effect):
        """Its strength in each whole tone and each thirtieth of a second."""
        left = beeps((effect, 0, 127, 0))[:, 0]
        assert np.abs(left).max() > 10_000
        power = np.abs(np.fft.rfft(left.reshape(30, -1) * np.hanning(1470))) ** 2
        bands = np.add.reduceat(power, np.unique(np.geomspace(1, 700, 57).astype(int)), axis=1)
        return np.sqrt(bands / bands.sum()).ravel()

    pictures = np.array([picture(effect) for effect in range(70)])
    assert np.triu(pictures @ pictures.T, 1).max() < 0.9


def test_effects_add_up_and_are_limited_instead_of_wrapping():
    first, second = (0, 0, 127, 0), (3, 0, 90, 64)
    assert np.abs(beeps(first, second) - beeps(first) - beeps(second)).max() <= 2
    loud = beeps(*[first] * 40)
    assert loud.max() > 32700 and (loud * beeps(first) >= 0).all()


def test_effects_from_before_a_jump_in_time_are_not_heard_again(memory):
    for _ in range(3):
        Sound(memory).beep(0, 0, 127, 64)
    synth = Synth(memory)
    assert not listen(synth).any()
    memory.set(BEEP_COUNT, 1)
    assert not listen(synth).any()
    Sound(memory).beep(0, 0, 127, 64)
    assert hertz(listen(synth)) == 880


def test_stopping_all_sound_cuts_only_the_effects_before_it(memory):
    synth = Synth(memory)
    Sound(memory).beep(34, 0, 127, 0)
    assert listen(synth, 5)[-735:].any()
    Music(memory).stop_sound()
    Sound(memory).beep(0, 0, 127, 127)
    assert listen(synth)[735:].any(axis=0).tolist() == [False, True]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("count", [2**31 - 1, -(2**31), 7])
def test_garbage_in_the_ring_dies_away(memory, count):
    synth = Synth(memory)
    memory.write(BEEPS, np.random.default_rng(1).bytes(256))
    memory.set(BEEP_COUNT, count)
    assert not listen(synth, 500)[-735:].any()


def wav(folder, source, *options):
    (folder / "p.bas").write_text(source)
    result = cli(folder / "p.bas", "--headless", "--wav", folder / "p.wav", *options)
    with wave.open(str(folder / "p.wav")) as file:
        assert file.getparams()[:3] == (2, 2, 44100)
        return result, np.frombuffer(file.readframes(file.getnframes()), "<i2").reshape(-1, 2)


def test_a_wav_has_every_frame(tmp_path):
    _, samples = wav(tmp_path, 'WAIT 30:BGMPLAY "@78A1":WAIT 999', "--frames", 90)
    assert len(samples) == 90 * 735
    assert not samples[: 30 * 735].any() and hertz(samples[30 * 735 :]) == 440


@pytest.mark.parametrize(
    ("source", "frames"), [("WAIT 5", 5), ('BGMPLAY "@146C"', 31), ("WAIT 5:BGMPLAY 0", 605)]
)
def test_a_wav_rings_on_after_a_halt_for_ten_seconds_at_most(tmp_path, source, frames):
    assert len(wav(tmp_path, source)[1]) == frames * 735


def test_a_wav_stops_at_its_limit_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(wav_recorder, "MAX_MINUTES", 1)
    result, samples = wav(tmp_path, "WAIT 3600")
    assert len(samples) == 60 * 44100 and "size limit" not in result.err
    result, samples = wav(tmp_path, "WAIT 3601", "--frames", 0)
    assert len(samples) == 60 * 44100 and "size limit" in result.err


def test_the_backlog_runs_dry_once_and_then_keeps_its_cushion():
    backlog = Backlog(cushion=2, limit=8)
    backlog.put(b"a")
    assert backlog.take(2) == b"a\0"
    backlog.put(b"bcd")
    assert [backlog.take(2), backlog.take(3)] == [b"\0\0", b"bcd"]


def test_the_backlog_drops_the_oldest_when_nothing_takes():
    backlog = Backlog(cushion=2, limit=8)
    backlog.put(b"abcdefghi")
    assert backlog.take(2) == b"hi"
