"""Every built-in sound has the length, loudness and pitch that it had in release 6ba4038."""

import json

import pytest

from retrovm.stock import sounds

from support.sound_figures import CASES, RELEASED, measure

FIGURES = json.loads(RELEASED.read_text())
NOISY_INSTRUMENTS = (119, 120, 121, 122, 125, 126, 127, 151)
FILMED_EFFECTS = (16, 18, 22, 23, 29, 42)  # These follow a handheld; see test_as_filmed.py.
FAINT = 40  # decibels, below which a pitch means nothing


def tolerances(kind, case):
    """In decibels and semitones. Noise has other random numbers than it had in the release."""
    if kind == "song":
        return 0.3, 1
    if kind.endswith(("effect", "drum")):
        mml = sounds.table("drums.txt" if kind.endswith("drum") else "effects.txt")[case]
        notes = mml.rpartition(b"{SKIN=" if kind.endswith("drum") else b"{SINE=")[2]
        is_noisy = b"{HISS}" in notes or b"@128" in notes
        return (1.2, 6) if is_noisy else (0.3, 0.4)
    if kind == "instrument":
        return (1.2, 3) if case in NOISY_INSTRUMENTS else (0.3, 0.15)
    return 0.3, 0.4


@pytest.mark.parametrize("kind", CASES)
def test_it_sounds_as_released(kind):
    for case in CASES[kind]:
        if kind.endswith("effect") and case in FILMED_EFFECTS:
            continue
        now, then = measure(kind, case), FIGURES[f"{kind} {case}"]
        decibels, semitones = tolerances(kind, case)
        assert now["seconds"] == pytest.approx(then["seconds"], abs=0.02), case
        assert now["sides"] == pytest.approx(then["sides"], abs=decibels + 0.01), case
        assert now["decibels"] == pytest.approx(then["decibels"], abs=decibels + 0.01), case
        for part, loudness in enumerate(then["decibels"]):
            if loudness > FAINT:
                expected = pytest.approx(then["pitches"][part], abs=semitones)
                assert now["pitches"][part] == expected, case
