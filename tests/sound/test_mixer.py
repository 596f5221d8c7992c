"""The mixer as code of the hardware subset: its arithmetic, its two engines and its limits."""

import math
import random
import sys

import numpy as np
import pytest

import retrovm.native
from retrovm.devices import music
from retrovm.devices.sound import BEEP_COUNT, BEEPS, EFFECTS, Sound
from retrovm.session.synth import Synth
from retrovm.sound import arithmetic, stock
from retrovm.sound.mixer import EFFECT_PEAK, NOTE_PEAK
from retrovm.sound.players import DRUM_LEVEL

from support.band import Band, pitch

EXTREMES = [0, 1, 2, -1, 64, 127, 128, 129, 151, 224, 2**31 - 1, -(2**31)]


def test_the_arithmetic_agrees_with_the_host():
    for x in np.linspace(-20, 20, 1001).tolist():
        assert arithmetic.power_of_two(x) == pytest.approx(2**x, rel=1e-6)
        assert arithmetic.sine(x) == pytest.approx(math.sin(math.tau * x), abs=1e-8)
        assert arithmetic.tanh(x) == pytest.approx(math.tanh(x), abs=1e-6)
    real, imaginary = np.random.default_rng(1).normal(size=(2, 64)).tolist()
    expected = 64 * np.fft.ifft(np.array(real) + 1j * np.array(imaginary))
    arithmetic.inverse_fourier(real, imaginary)
    assert np.array(real) + 1j * np.array(imaginary) == pytest.approx(expected, abs=1e-6)


def test_without_wasmtime_the_samples_are_the_same(monkeypatch):
    band = Band("@224 @MP60,4,30,0 C32_G :1 @128 L32 CD :2 @151 P0 C :3 @9 @ML90,2,40,0 E")
    band.music.define_instrument(224, 60, 120, 100, 60, 110, *band.text("10" * 16 + "f0" * 48))
    monkeypatch.setitem(sys.modules, "retrovm.native.desktop", None)
    monkeypatch.delattr(retrovm.native, "desktop", raising=False)
    slow = Synth(band.memory)
    monkeypatch.undo()
    fast = Synth(band.memory)
    assert fast.keeps_up and not slow.keeps_up
    for _ in range(6):
        Sound(band.memory).beep(33, 1000, 127, 20)
    for _ in range(8):
        band.run(1)
        samples = fast.frame()
        assert samples.any() and (samples == slow.frame()).all()


def test_each_recording_has_about_the_peak_that_its_file_gives():
    for number, entry in enumerate(stock.ENTRIES):
        if number < EFFECTS:
            band, full = Band(), EFFECT_PEAK
            Sound(band.memory).beep(number, 0, 127, 0)
        else:
            note = stock.FIRST_DRUM_NOTE + number - EFFECTS
            band, full = Band(f"@128 P0 N{note}"), NOTE_PEAK * DRUM_LEVEL
        peak = entry.peak * np.abs(band.hear(40)).max() / full
        assert peak == pytest.approx(entry.peak, rel=0.2), entry.mml


def test_a_waveform_can_be_defined_anew():
    band = Band()
    for digits, note in [("70" * 32 + "90" * 32, 69), (("70" * 16 + "90" * 16) * 2, 81)]:
        band.music.define_instrument(224, 60, 127, 127, 127, 127, *band.text(digits))
        band.music.play_text(0, *band.text("@224 A"))
        assert round(pitch(band.hear(40))) == note


def test_a_held_note_outlasts_more_notes_than_there_are_voices():
    crowd = "".join(f":{channel} @46 V1 @E127,0,127,0 [C192]400" for channel in range(1, 8))
    band = Band(f"T512 @78 A1&A1&A1 {crowd}")
    band.hear(30)
    assert pitch(band.hear(30)) == pytest.approx(69, abs=0.05)


@pytest.mark.parametrize(
    "text",
    [
        "T512 @224 @D127 @MP127,127,127,0 [N0_N127 N127_N0]",
        "T512 @129 L192 @MP127,127,127,0 [N0&N127&N0_N127]",
        "T1 @151 @E0,0,0,0 N127_N0",
    ],
)
def test_extreme_songs_play_and_stop(text):
    band = Band(text)
    band.music.define_instrument(224, 0, 127, 127, 127, 127, *band.text("7f" * 64 + "80" * 64))
    assert band.hear(60).any()
    band.music.stop_sound()
    band.hear(1)
    assert band.synth.is_silent


@pytest.mark.parametrize("seed", range(3))
def test_any_bytes_in_memory_can_be_heard_and_stopped(seed):
    band, chance = Band(), random.Random(seed)
    tables = range(BEEPS, music.WAVE_SAMPLES, 4)
    for _ in range(25):
        for track in range(8):
            band.music.play_text(track, *band.text("[N$0_C&@224D64]:1@128[C64]:2[@MP9,9,9,0E_]"))
        band.hear(1)
        for address in chance.sample(tables, chance.choice([30, 600, len(tables)])):
            band.memory.set(address, chance.choice([*EXTREMES, chance.getrandbits(32)]))
        for track in range(8):
            music.track_at(band.memory, track).state = 1
        band.memory.set(BEEP_COUNT, chance.choice(EXTREMES))
        band.memory.write(music.WAVE_SAMPLES, chance.randbytes(4096))
        band.hear(2, speed=0)
    band.music.stop_sound()
    band.hear(1)
    assert band.synth.is_silent and not band.hear(1).any()
