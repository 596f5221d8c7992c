"""Sound, measured in samples."""

import numpy as np
import pytest

from retrovm.audio.backlog import Backlog
from retrovm.audio.synth import Synth
from retrovm.devices.sound import BEEP_COUNT, BEEPS, Sound
from retrovm.input import FRAME
from retrovm.memory import RAM_START, Memory


@pytest.fixture
def memory():
    return Memory(RAM_START)


def listen(synth, memory, frames=60):
    return np.concatenate([synth.frame(memory) for _ in range(frames)]).astype(int)


def beeps(*effects):
    """One second of sound after starting these."""
    memory = Memory(RAM_START)
    for effect in effects:
        Sound(memory).beep(*effect)
    return listen(Synth(), memory)


def hertz(second):
    return np.abs(np.fft.rfft(second[:, 0])).argmax()


def test_a_frame_is_a_sixtieth_of_a_second_of_stereo(memory):
    samples = Synth().frame(memory)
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


def test_every_effect_is_different():
    assert len({beeps((effect, 0, 127, 64)).tobytes() for effect in range(70)}) == 70


def test_effects_add_up_and_clip_instead_of_wrapping():
    first, second = (0, 0, 127, 0), (3, 0, 90, 64)
    assert np.abs(beeps(first, second) - beeps(first) - beeps(second)).max() <= 2
    loud = beeps(*[first] * 40)
    assert loud.max() == 32767 and (loud * beeps(first) >= 0).all()


@pytest.mark.parametrize(("frame", "heard"), [(0, True), (500, False)])
def test_when_the_count_goes_back_only_a_reset_has_new_effects(memory, frame, heard):
    synth = Synth()
    for _ in range(3):
        Sound(memory).beep(0, 0, 127, 64)
    synth.frame(memory)
    memory.set(FRAME, frame)
    memory.set(BEEP_COUNT, 1)
    assert listen(synth, memory).any() == heard
    Sound(memory).beep(0, 0, 127, 64)
    assert hertz(listen(synth, memory)) == 880


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("count", [2**31 - 1, -(2**31), 7])
def test_garbage_in_the_ring_dies_away(memory, count):
    memory.write(BEEPS, np.random.default_rng(1).bytes(256))
    memory.set(BEEP_COUNT, count)
    assert not listen(Synth(), memory, 120)[-735:].any()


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
