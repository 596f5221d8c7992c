"""Songs: their timing as a program sees it, and their notes as measured in samples."""

import random

import numpy as np
import pytest

from retrovm.devices import mml, music
from retrovm.errors import Fault
from retrovm.memory import RAM_START
from retrovm.session.synth import Synth
from retrovm.stock import sounds

from support import basic, outcome
from support.band import RATE, Band, pitch

SINE = "@78 @E127,127,127,127 "


def left(text, frames=60):
    return Band(text).hear(frames)[:, 0]


def pitches(samples, count):
    return [round(pitch(part)) for part in np.split(samples, count)]


def peaks(samples, count):
    return np.abs(samples.reshape(count, -1)).max(axis=1)


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ("CDEFGAB<C", [60, 62, 64, 65, 67, 69, 71, 72]),
        ("C+ c# D- c-", [61, 61, 61, 59]),
        ("O2A <A O7A >A", [45, 57, 105, 93]),
        ("N69 $3=72 N$3 $0=5 O$0 D O99 C", [69, 72, 74, 108]),
        ("[C[E]2]2", [60, 64, 64, 60, 64, 64]),
        ("[C<CL1]2", [60, 72, 60, 72]),
        ("{A=CE}{B={A}G}{B}<{A}", [60, 64, 67, 72, 76]),
        ("C&E @D64C @D-128C", [60, 64, 61, 58]),
        (f"CR :1{SINE}L8 RRG :0 RE", [60, None, 67, 64]),
    ],
)
def test_notes(text, notes):
    parts = np.split(left(f"{SINE}T120L8{text}", 15 * len(notes)), len(notes))
    assert [round(pitch(part)) if part[1000:].any() else None for part in parts] == notes


@pytest.mark.parametrize(
    ("text", "frames"),
    [
        ("C", 30),
        ("T60 C", 60),
        ("T240 C1", 60),
        ("C4. C8..", 72),
        ("L2. CC", 180),
        ("T150 C12C12C12", 24),
        ("T75 [C80]50", 100),  # two ticks each
        ("Q4 C2", 60),
        ("C :5 C1 :1 C2", 120),
        ("C2 :1 R4 T60", 90),
        ("T512 [[C16]16]32", 900),
        ("T9999 C1", 29),
        ("", 1),
        ("[C]", None),
        ("[]0", None),
        ("[[[[V1]999]999]999]999", None),
    ],
)
def test_a_song_plays_for_its_length(text, frames):
    assert Band(text).frames_left() == frames


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("C", 0.5), ("T100C8.", 0.45), ("Q2C2", 0.25), ("Q4C&C", 0.75), ("T77R16C16", 30 / 77)],
)
def test_a_note_sounds_for_its_gate(text, seconds):
    samples = np.abs(left("@147" + text))
    assert np.flatnonzero(samples > samples.max() / 2)[-1] / RATE == pytest.approx(
        seconds, abs=3e-3
    )


def test_a_note_starts_within_its_frame():
    assert np.flatnonzero(left("@147 T100 R32 C"))[0] == pytest.approx(0.075 * RATE, abs=2)


def test_a_tie_has_no_new_attack_and_a_slide_passes_between():
    assert np.abs(left("C4&C4") - left("C2")).max() <= 1 < np.abs(left("CC") - left("C2")).max()
    assert pitches(left(SINE + "C2_<C2", 120), 12) == [61, 63, 65, 67, 69, 71] + [72] * 6


def test_nothing_clicks():
    band = Band(SINE + "T133 O3 L16 C R Q3 E G& V60 P0 G @MA99,2,40,0 C2_G1")
    parts = [band.hear(50)]
    band.music.set_track_volume(0, 40)
    parts += [band.hear(5), band.hear(5, paused=True), band.hear(5)]
    band.music.stop_sound()
    samples = np.concatenate([*parts, band.hear(5)])
    assert np.abs(np.diff(samples, axis=0)).max() < np.abs(samples).max() / 20


def test_velocity_volume_and_pan():
    levels = peaks(left(SINE + "C R V64C R (63 @V64C R @V127 P0C R P127C R", 300), 10)[::2]
    assert levels / levels[0] == pytest.approx([1, 0.254, 0.254, 2**0.5, 0], abs=0.01)


def test_an_envelope_rises_falls_and_dies():
    levels = peaks(left("@78 O6 @E20,115,64,100 C2", 120), 20)
    assert levels[0] < levels.max() / 2 and levels.argmax() == 2
    assert levels[9] / levels.max() == pytest.approx(0.254, abs=0.01)
    assert levels[9] > 2 * levels[12] > 4 * levels[15] > 0


def test_modulation():
    swing = [pitch(part) - 81 for part in np.split(left(SINE + "O5 @MP64,4,8,0 A1"), 60)]
    assert (min(swing), max(swing)) == pytest.approx((-2, 2), abs=0.1)
    assert np.ptp(peaks(left(SINE + "@MA64,2,8,0 A1"), 60)) > 2000
    assert (left(SINE + "@MP64,4,8,0 @MOF A1") == left(SINE + "A1")).all()
    assert np.ptp(np.diff(np.abs(Band(SINE + "@ML64,2,8,0 A1").hear()))) > 10_000


def test_every_pitched_instrument_is_in_tune():
    for number in [*range(119), *range(144, 151), 153, 224]:
        samples = left(f"@{number} A", 6)
        spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples))))  # in tens of hertz
        assert spectrum.argmax() % 44 == 0 and spectrum[44] > spectrum.max() / 3, number


@pytest.mark.parametrize(("number", "duty"), [(144, 1 / 8), (147, 1 / 2), (150, 7 / 8)])
def test_pulse_widths(number, duty):
    assert (left(f"@{number} O2 A1") > 0).mean() == pytest.approx(duty, abs=0.02)


def test_a_kick_is_low_a_hat_is_high_and_every_key_is_a_drum():
    assert pitch(left("@128 O2 C")) < 48 and pitch(left("@128 O2 F+")) > 96
    assert all(left(f"@129 N{note}", 2).any() for note in range(128))


@pytest.mark.parametrize(("key", "note"), [(60, 69), (72, 57)])
def test_a_waveform_is_one_cycle_of_signed_bytes(key, note):
    band = Band("@224 A1")
    band.music.define_instrument(224, key, 127, 127, 127, 127, *band.text("10" * 16 + "f0" * 48))
    samples = band.hear()[:, 0]
    assert round(pitch(samples)) == note and (samples > 0).mean() == pytest.approx(0.25, abs=0.02)


def test_a_fade_is_even_and_can_only_be_hastened():
    band = Band(SINE + "[C1&]")
    full = band.hear(2).max()
    band.music.stop_track(0, 40)
    assert band.hear(20)[-200:].max() == pytest.approx(full / 2, rel=0.05)
    band.music.stop_track(0, 500)
    band.music.stop_track(0, 10)
    assert band.hear(5)[-200:].max() == pytest.approx(full / 4, rel=0.25)
    assert band.frames_left() == 5 and not band.hear(3)[-735:].any()


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('BGMSET 128,"C","D":BGMPLAY 3,128:WAIT 59:?BGMCHK(3);BGMCHK();:WAIT 1:?BGMCHK(3)', "100"),
        ('BGMSETD 255,@M:BGMPLAY 255:WAIT 30:?BGMGETV(0,7)\n@M\nDATA "C$7","=9C",0', "9"),
        ('?BGMGETV(0,0);:BGMPLAY "CT$1C":BGMSETV 0,1,240:WAIT 45:?BGMCHK()', "-10"),
        ('BGMSET 128,"C":BGMPLAY 128:BGMSET 128,"":BGMCLEAR:WAIT 29:?BGMCHK()', "1"),
        ('BGMSET 128,"C":BGMCLEAR 128:BGMPLAY 128:WAIT 1:?BGMCHK()', "0"),
        ("BGMPLAY 0:BGMSTOP 0,0.5:WAIT 29:?BGMCHK();:WAIT 1:?BGMCHK()", "10"),
        ("BGMPLAY 7,0:BGMSTOP:?BGMCHK(7)", "0"),
        ('BGMPLAY "H"', "!Illegal MML"),
        ('BGMSET 127,"C"', "!Out of range"),
        ("BGMPLAY 30", "!Out of range"),
        ("BGMPLAY 8,0", "!Out of range"),
        ("BGMVOL 128", "!Out of range"),
        ('BGMPRG 224,"00"', "!Illegal function call"),
        ('BGMPRG 224,"0G"*64', "!Illegal function call"),
    ],
)
def test_basic(source, expected):
    assert outcome(basic(source)) == expected


BOMB = "{0=CC}" + "".join(f"{{{n + 1}={f'{{{n}}}' * 9}}}" for n in range(12)) + "{12}"


@pytest.mark.parametrize(
    "text",
    ["X", "V", "C]", ":8C", "$8=1", "@E1,2,3", "{A}", "{A=C", "{A={A}}{A}", "[[[[[C", BOMB],
    ids=lambda text: text[:12],
)
def test_bad_mml_is_refused_and_changes_nothing(text):
    band = Band("C")
    where = band.text(text)
    before = band.memory.read(0, RAM_START)
    with pytest.raises(Fault, match="Illegal MML"):
        band.music.play_text(0, *where)
    assert band.memory.read(0, RAM_START) == before


def test_the_store_is_reused_and_refuses_only_what_cannot_fit():
    band = Band("C1")
    for turn in range(40):
        band.music.define_song(128 + turn % 6, *band.text(f"[C]{turn + 1}".ljust(65536)))
    with pytest.raises(Fault, match="Out of memory"):
        band.music.define_song(200, *band.text("D".ljust(65536)))
    assert band.frames_left() == 120
    band.music.play_song(0, 128 + 34 % 6, 127)
    assert band.frames_left(2000) == 35 * 30


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(12))
def test_garbage_in_memory_does_no_harm(seed):
    band, chance = Band(), random.Random(seed)
    for track in range(8):
        band.music.play_text(track, *band.text("[N$0_@224C&T$1L$2]3 :1@128[C32] :2[[D8_E]2]"))
    for _ in range(20):
        for _ in range(300):
            value = chance.choice([0, 1, -1, 128, 224, 2**31 - 1, -(2**31), chance.getrandbits(20)])
            band.memory.set(chance.randrange(music.RUNNING, music.TEXTS + 80, 4), value)
        band.music.play_song(chance.randrange(8), chance.randrange(30), 127)
        band.music.stop_track(chance.randrange(8), 5)
        band.hear(2, paused=chance.random() < 0.3)
    band.music.stop_sound()
    assert not band.hear(4)[-735:].any()


SCALE = SINE + "C D E F G A B <C"


def test_a_snapshot_holds_a_song_in_mid_note():
    source = f'BGMPLAY "{SCALE}"\n@L\nWAIT 1:N=N+1:IF BGMCHK() THEN @L\n?N'
    first, second = basic(source), basic(source)
    first.run(75)
    second.restore(first.snapshot())
    synth, parts = Synth(second.memory), []
    second.after_frame.append(lambda: parts.append(synth.frame()))
    assert outcome(second) == outcome(first) == "240"
    assert pitches(np.concatenate(parts[:75]), 5) == [64, 65, 65, 67, 67]


def test_music_waits_through_a_pause():
    band = Band(SCALE)
    band.hear(45)
    assert not band.hear(60, speed=0, paused=True)[1470:].any()
    assert pitches(band.hear(45), 3) == [62, 64, 64]


def test_music_keeps_its_own_pace_when_the_machine_is_slow():
    band = Band(SCALE)
    heard = [band.hear(1, speed=frame % 2) for frame in range(120)]
    assert (np.concatenate(heard) == Band(SCALE).hear(120)).all()


def test_music_follows_the_machine_forward_and_back():
    band = Band(SCALE)
    band.hear(30)
    earlier = band.memory.read(0, RAM_START)
    assert pitches(band.hear(15, speed=8), 1) == [62]
    assert pitches(band.hear(60), 2) == [69, 71]
    band.memory.write(0, earlier)
    assert pitches(band.hear(60), 2) == [62, 64]


def test_the_stock_songs_differ_and_only_three_end():
    endings, openings = [], set()
    for song in range(30):
        band = Band()
        band.music.play_song(0, song, 127)
        openings.add(tuple(pitches(band.hear(60), 4)))
        endings += [song] if band.frames_left(1500) else []
    assert endings == [4, 5, 6] and len(openings) == 30


def test_the_stock_is_all_mml():
    for name in ("songs.txt", "effects.txt", "drums.txt"):
        assert all(map(mml.parse, sounds.table(name).values()))
