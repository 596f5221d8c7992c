"""Measures every built-in sound, for tests/sound/test_sound_as_released.py.

Run as a script, it writes the expected figures. That must be done with release 6ba4038:
`PYTHONPATH=RELEASE python -P tests/support/sound_figures.py`.
"""

import json
from pathlib import Path

import numpy as np

from retrovm.devices.music import Music
from retrovm.devices.sound import Sound
from retrovm.memory import RAM_START, Memory
from retrovm.session.synth import Synth

RELEASED = Path(__file__).parents[1] / "stored" / "formats" / "sound-6ba4038.json"
RATE = 44100
FRAMES = 120
PART_STARTS = [735 * frame for frame in (4, 15, 36)]

WAVEFORMS = {
    "pulse": (60, 127, 127, 127, 120, "70" * 16 + "90" * 48),
    "ramp": (72, 100, 110, 60, 110, bytes(range(0, 256, 2)).hex()),
    "jagged": (48, 127, 90, 0, 122, bytes(n * n * 7 % 256 for n in range(128)).hex()),
}
PHRASES = {
    "slides": "@81 O3 C8_<<C8_>G8&G8",
    "arpeggio": "@146 T240 [C192&E192&G192&]32 C16",
    "vibrato": "@73 @MP64,4,20,30 O5 C2",
    "tremolo": "@16 @MA100,2,16,0 C2",
    "auto-pan": "@16 @ML100,2,6,0 C2",
    "detune": "@147 P20 @D40 C8 P110 @D-100 V90 C8",
    "envelope": "@78 @E40,112,50,108 O5 A4",
    "drum-slide": "@128 @E127,110,0,120 N56_N80",
    "many-ringing": "@46 L64 [C E G <C >]8",
}
CASES = {
    "effect": range(70),
    "low-effect": range(0, 70, 7),
    "high-effect": range(3, 70, 7),
    "drum": range(35, 83),
    "tight-drum": range(35, 83, 5),
    "song": range(30),
    "instrument": [*range(128), *range(144, 154), 224],
    "waveform": WAVEFORMS,
    "phrase": PHRASES,
}


def start(memory, kind, case):
    music = Music(memory)

    def text(characters):
        memory.write(RAM_START, characters.encode())
        return RAM_START, len(characters)

    match kind:
        case "effect" | "low-effect" | "high-effect":
            pitch = {"effect": 0, "low-effect": -3000, "high-effect": 6000}[kind]
            Sound(memory).beep(case, pitch, 127, 64)
        case "drum":
            music.play_text(0, *text(f"@128 N{case}"))
        case "tight-drum":
            music.play_text(0, *text(f"@129 N{case}"))
        case "song":
            music.play_song(0, case, 127)
        case "instrument":
            music.play_text(0, *text(f"@{case} O2 A8 O5 E8"))
        case "waveform":
            *settings, digits = WAVEFORMS[case]
            music.define_instrument(230, *settings, *text(digits))
            music.play_text(0, *text("@230 O2 A8 O5 E8"))
        case "phrase":
            music.play_text(0, *text(PHRASES[case]))
    return music


def listen(kind, case):
    memory = Memory(RAM_START + 256)
    synth = Synth(memory)
    music = start(memory, kind, case)
    frames = np.zeros((FRAMES, 735, 2))
    for frame in frames:
        music.end_frame()
        frame[:] = synth.frame()
        if synth.is_silent:
            break
    return frames.reshape(-1, 2)


def measure(kind, case):
    """Its length in seconds, each side's loudness, and the loudness and pitch of each part."""
    samples = listen(kind, case)
    parts = np.split(samples.mean(axis=1), PART_STARTS)
    return {
        "seconds": round(np.flatnonzero(np.abs(samples).max(axis=1) > 50)[-1] / RATE, 3),
        "sides": [decibels(side) for side in samples.T],
        "decibels": [decibels(part) for part in parts],
        "pitches": [mean_pitch(part) for part in parts],
    }


def decibels(samples):
    """Above one step of a sample. What is within 30 of that is too faint to tell apart."""
    return round(float(10 * np.log10(np.mean(samples**2) + 1000)), 1)


def mean_pitch(samples):
    """As a note number, weighted by power. Unlike the strongest pitch, it is steady for chords."""
    if not samples.any():
        return 0
    power = np.abs(np.fft.rfft(samples)) ** 2 + 1e-9
    hertz = np.average(np.fft.rfftfreq(len(samples), 1 / RATE), weights=power)
    return round(float(69 + 12 * np.log2(hertz / 440)), 2)


if __name__ == "__main__":
    lines = [
        f'"{kind} {case}": {json.dumps(measure(kind, case))}'
        for kind, cases in CASES.items()
        for case in cases
    ]
    RELEASED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
