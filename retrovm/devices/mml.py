"""Turns the text of a song into a score. Macros are inserted, but repeats stay as they are."""

import re
from functools import lru_cache

from retrovm.devices.score import (
    CHANNELS,
    MAX_EXPANDED,
    NO_VARIABLE,
    SLIDE,
    TIE,
    Command,
    Kind,
    pack,
)
from retrovm.devices.sequencer import field_offset

MAX_REPEAT_DEPTH = 4
MAX_MACRO_DEPTH = 16
MAX_DOTS = 8
PLAIN, TREMOLO, VIBRATO, AUTO_PAN = range(4)

SEMITONES = dict(zip("CDEFGAB", (0, 2, 4, 5, 7, 9, 11), strict=True))
LINKS = {"&": TIE, "_": SLIDE}
NUMBERED_KINDS = {"T": Kind.TEMPO, "L": Kind.LENGTH, "N": Kind.KEY}
# For each depth of repeats, the field of the channel that counts the passes.
PASS_COUNTS = [field_offset(f"passes_{depth + 1}") for depth in range(MAX_REPEAT_DEPTH)]
# A command's letters, the fields of the channel that its numbers go to, and their range.
SETTINGS = {
    "Q": ("gate", 0, 8),
    "O": ("octave", 0, 8),
    "V": ("velocity", 0, 127),
    "P": ("pan", 0, 127),
    "@": ("instrument", 0, 255),
    "@V": ("volume", 0, 127),
    "@D": ("detune", -128, 127),
    "@E": ("attack decay sustain release", 0, 127),
    "@MA": ("depth reach speed delay", 0, 127),
    "@MP": ("depth reach speed delay", 0, 127),
    "@ML": ("depth reach speed delay", 0, 127),
}
# The fields that a command's letters set by themselves.
SWITCHES = {
    "@E": {"has_envelope": 1},
    "@ER": {"has_envelope": 0},
    "@MON": {"modulates": 1},
    "@MOF": {"modulates": 0},
    "@MA": {"modulates": 1, "modulation": TREMOLO},
    "@MP": {"modulates": 1, "modulation": VIBRATO},
    "@ML": {"modulates": 1, "modulation": AUTO_PAN},
}

VALUE = r"(?:[-+]?[0-9]+|\$[0-7](?!=))"
TOKEN = re.compile(
    rf"[A-G][-+#]*[0-9]*\.*|R[0-9]*\.*|[<>&_\[]|[()\]][0-9]*|L{VALUE}\.*|@ER|@MON|@MOF"
    rf"|(?:[TQOVPN]|@[VD]?|\$[0-7]=){VALUE}|@(?:E|M[APL]){VALUE}(?:,{VALUE}){{3}}|:[0-9]+"
)
DEFINITION = re.compile(r"\{([^{}=]*+)=((?:[^{}]++|\{[^{}=]*+\})*+)\}")
USE = re.compile(r"\{([^{}]*+)\}")


@lru_cache(maxsize=32)
def parse(text: bytes) -> bytes | None:
    """None if it is not MML. Numbers out of range count as the nearest that is in range."""
    expanded = _expand(b"".join(text.upper().split()).decode("latin-1"))
    if expanded is None:
        return None
    tokens = TOKEN.findall(expanded)
    if sum(map(len, tokens)) != len(expanded):  # some characters belong to no token
        return None
    return _arrange(tokens)


def _expand(text: str) -> str | None:
    """With its macros inserted. None if one is unknown, or they are too deep or too long."""
    macros = dict(DEFINITION.findall(text))
    text = DEFINITION.sub("", text)
    for _ in range(MAX_MACRO_DEPTH + 1):
        parts = USE.split(text)
        if len(parts) == 1:
            return text
        if not macros.keys() >= set(parts[1::2]):
            break
        parts[1::2] = [macros[name] for name in parts[1::2]]
        if sum(map(len, parts)) > MAX_EXPANDED:
            break
        text = "".join(parts)
    return None


def _arrange(tokens: list[str]) -> bytes | None:
    """Deal the commands out to their channels, and join up the repeats and the linked notes."""
    channels: list[list[Command]] = [[] for _ in range(CHANNELS)]
    open_repeats: list[list[int]] = [[] for _ in range(CHANNELS)]
    commands, starts, last_note = channels[0], open_repeats[0], -1
    for token in tokens:
        first = token[0]
        if first not in ":[]&_":
            if first in "ABCDEFGNR":
                last_note = len(commands)
            commands += _commands(token)
        elif first == ":":
            if (number := _number(token[1:])) >= CHANNELS:
                return None
            commands, starts, last_note = channels[number], open_repeats[number], -1
        elif first == "[":
            if len(starts) == MAX_REPEAT_DEPTH:
                return None
            commands.append(Command(Kind.MARK, field=PASS_COUNTS[len(starts)]))
            starts.append(len(commands))
        elif first == "]":
            if not starts:
                return None
            start = starts.pop()
            field = PASS_COUNTS[len(starts)]
            commands.append(Command(Kind.REPEAT, _number(token[1:]), field=field, place=start))
        elif last_note >= 0:
            commands[last_note] = commands[last_note]._replace(link=LINKS[first])
    return pack(channels)


@lru_cache(maxsize=4096)
def _commands(token: str) -> tuple[Command, ...]:
    first, dots = token[0], min(token.count("."), MAX_DOTS)
    rest = token[1:].rstrip(".")
    if first in SEMITONES or first == "R":
        semitone = SEMITONES.get(first, 0) + rest.count("+") + rest.count("#") - rest.count("-")
        length = _number(rest.lstrip("+-#"))
        kind = Kind.REST if first == "R" else Kind.NOTE
        return (Command(kind, semitone, length=length, dots=dots),)
    if first in "<>":
        step = 1 if first == "<" else -1
        return (Command(Kind.ADD, step, field=field_offset("octave"), low=-1, high=9),)
    if first in "()":
        size = _number(rest or "1")
        step = size if first == "(" else -size
        return (Command(Kind.ADD, step, field=field_offset("velocity"), low=0, high=127),)
    if first == "$":
        return (Command(Kind.VARIABLE, *_value(rest[2:]), high=255, place=int(rest[0])),)
    if first in NUMBERED_KINDS:
        return (Command(NUMBERED_KINDS[first], *_value(rest), dots=dots),)
    return _settings(token)


def _settings(token: str) -> tuple[Command, ...]:
    name = token.rstrip("0123456789+-$,")
    commands = [
        Command(Kind.SET, value, field=field_offset(field), low=value, high=value)
        for field, value in SWITCHES.get(name, {}).items()
    ]
    if name in SETTINGS:
        fields, low, high = SETTINGS[name]
        for field, text in zip(fields.split(), token[len(name) :].split(","), strict=True):
            commands.append(Command(Kind.SET, *_value(text), field_offset(field), low, high))
    return tuple(commands)


def _value(text: str) -> tuple[int, int]:
    """A command's value and variable."""
    if text[0] == "$":
        return 0, int(text[1])
    size = _number(text.lstrip("+-"))
    return -size if text[0] == "-" else size, NO_VARIABLE


def _number(digits: str) -> int:
    """Nine digits are out of every range, and still fit a cell."""
    return int(digits.lstrip("0")[:9] or 0)
