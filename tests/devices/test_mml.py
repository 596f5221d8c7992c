"""The MML parser: the scores that it makes, and where it finds errors."""

import hashlib
import random
import struct
from itertools import accumulate

import pytest

from retrovm.devices import mml
from retrovm.devices.score import SLIDE, TIE, Command, Kind
from retrovm.devices.score_cache import ScoreCache, empty_cache_memory
from retrovm.devices.sequencer import field_offset
from retrovm.memory import Memory

C, D, E = (Command(Kind.NOTE, semitone) for semitone in (0, 2, 4))
PASSES = field_offset("passes_1")


def pack(channels):
    """The score that has those commands in each channel."""
    starts = accumulate(map(len, channels), initial=0)
    cells = [*starts, *(cell for channel in channels for command in channel for cell in command)]
    return struct.pack(f"<{len(cells)}i", *cells)


def setting(field, value, low, high, variable=-1):
    return Command(Kind.SET, value, variable, field_offset(field), low, high)


def nested_macros(depth):
    definitions = "".join(f"{{{n}={{{n + 1}}}}}" for n in range(1, depth))
    return definitions + f"{{{depth}=C}}{{1}}"


@pytest.mark.parametrize(
    ("text", "channels"),
    [
        ("", {}),
        (" c\td\n", {0: [C, D]}),
        ("B#-+ 1 6..", {0: [Command(Kind.NOTE, 12, length=16, dots=2)]}),
        ("R..........", {0: [Command(Kind.REST, dots=8)]}),
        ("T-0001234567891", {0: [Command(Kind.TEMPO, -123456789)]}),
        ("L$7.", {0: [Command(Kind.LENGTH, 0, 7, dots=1)]}),
        ("$1=$2", {0: [Command(Kind.VARIABLE, 0, 2, high=255, place=1)]}),
        ("@D-3 O$0", {0: [setting("detune", -3, -128, 127), setting("octave", 0, 0, 8, 0)]}),
        ("&C&D_ :2 &E", {0: [C._replace(link=TIE), D._replace(link=SLIDE)], 2: [E]}),
        (
            ":1 C[ :0 D :1 E]3",
            {
                0: [D],
                1: [
                    C,
                    Command(Kind.MARK, field=PASSES),
                    E,
                    Command(Kind.REPEAT, 3, field=PASSES, place=2),
                ],
            },
        ),
        ("{AB}{A}{A=E}{AB={a}D}{A=C}", {0: [C, D, C]}),
        ("{A=B}{B=E}{{A}}", {0: [E]}),
        ("{A=not MML}C", {0: [C]}),
        (nested_macros(16), {0: [C]}),
    ],
)
def test_scores(text, channels):
    assert mml.parse(text.encode()) == pack([channels.get(n, []) for n in range(8)])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("C D ", "X E"),
        ("C T", ""),
        ("C O+", "C"),
        ("@E1,2,3", "C"),
        ("@E1,", ",3,4"),
        ("C:", "8C"),
        ("[[[[", "[C"),
        ("[C :1 ", "]"),
        ("C", "$8=1"),
        ("C", "\0"),
        ("{A=C}{A} ", "{B} C"),
        ("{A=C ", "X}D{A}"),
        ("{A=", "{A}}{A}"),
        ("C", "{A=D"),
        ("{A=" + "C" * 1024 + "}" + "{A}" * 127, "{A}C"),
        (nested_macros(17).removesuffix("{17}}{17=C}{1}"), "{17}}{17=C}{1}"),
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_the_place_of_an_error(before, after):
    text = (before + after).encode()
    source, cache = Memory(len(text)), ScoreCache(empty_cache_memory())
    source.write(0, text)
    assert mml.parse(text) is None
    assert cache.find_error(source, 0, len(text)) == len(before)
    cache.load(3, source, 0, len(text))
    assert cache.error(3) == len(before)


def random_texts():
    words = """C d+ E-- F#4. G16.. a b- R r8. < > & _ [ ] ]3 ( )5 (0 L8. L$1.. T120 Q+3 O$7 P0012
        V99999999999 N60 N$0 @5 @V100 @D-9 @ER @MON @MOF @E1,2,$3,-4 @MA1,2,3,4 @mp5,6,7,8
        @ML9,8,7,6 $0=5 $7=$1 :0 :1 :007 [C]2 {A} {B} {{C}} {A=G} {} { } = $ , . 8 @ M"""
    chance = random.Random(1)
    for _ in range(1000):
        yield "".join(chance.choices(words.split(), k=4)).encode() + b"{A=C}{B={A}D}{C=B}"


def test_random_texts_have_the_scores_that_they_were_released_with():
    """The figures come from the parser of commit 6ba4038, which used regular expressions."""
    scores = [mml.parse(text) for text in random_texts()]
    assert scores.count(None) == 599
    assert hashlib.sha256(repr(scores).encode()).hexdigest()[:16] == "2813ceb0ff05d276"
