"""Turns the text of a song into a list of commands for each channel. Repeats stay as they are."""

import re
from functools import lru_cache
from typing import NamedTuple

CHANNELS = 8
MAX_REPEAT_DEPTH = 4
MAX_MACRO_DEPTH = 16
MAX_EXPANDED = 1 << 17
PLAIN, TREMOLO, VIBRATO, AUTO_PAN = range(4)

SEMITONES = dict(zip("CDEFGAB", (0, 2, 4, 5, 7, 9, 11), strict=True))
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


class Command(NamedTuple):
    kind: str
    value: int = 0
    variable: int = -1  # if there is one, it gives the value
    field: str = ""  # of the channel; for a repeat, the digit that ends those of its depth
    low: int = 0
    high: int = 0
    length: int = 0  # 4 is a quarter note, and 0 the channel's default
    dots: int = 0
    link: str = ""  # the & or _ that joins a note to the next
    place: int = 0  # where a repeat goes back to, or the variable to set


Score = tuple[tuple[Command, ...], ...]


@lru_cache(maxsize=32)
def parse(text: bytes) -> Score | None:
    """None if it is not MML. Numbers out of range count as the nearest that is in range."""
    expanded = _expand(b"".join(text.upper().split()).decode("latin-1"))
    if expanded is None:
        return None
    tokens = TOKEN.findall(expanded)
    return _arrange(tokens) if sum(map(len, tokens)) == len(expanded) else None


def _expand(text: str) -> str | None:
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


def _arrange(tokens: list[str]) -> Score | None:
    channels: list[list[Command]] = [[] for _ in range(CHANNELS)]
    open_repeats: list[list[int]] = [[] for _ in range(CHANNELS)]
    commands, starts, last_note = channels[0], open_repeats[0], -1
    for token in tokens:
        first = token[0]
        if first not in ":[]&_":
            last_note = len(commands) if first in "ABCDEFGNR" else last_note
            commands += _commands(token)
        elif first == ":":
            if (number := _number(token[1:])) >= CHANNELS:
                return None
            commands, starts, last_note = channels[number], open_repeats[number], -1
        elif first == "[":
            if len(starts) == MAX_REPEAT_DEPTH:
                return None
            starts.append(len(commands) + 1)
            commands.append(Command("mark", field=str(len(starts))))
        elif first == "]":
            if not starts:
                return None
            depth = str(len(starts))
            commands.append(Command("repeat", _number(token[1:]), field=depth, place=starts.pop()))
        elif last_note >= 0:
            commands[last_note] = commands[last_note]._replace(link=first)
    return tuple(map(tuple, channels))


@lru_cache(maxsize=4096)
def _commands(token: str) -> tuple[Command, ...]:
    first, dots = token[0], min(token.count("."), 8)
    rest = token[1:].rstrip(".")
    if first in SEMITONES or first == "R":
        semitone = SEMITONES.get(first, 0) + rest.count("+") + rest.count("#") - rest.count("-")
        length = _number(rest.lstrip("+-#"))
        return (Command("rest" if first == "R" else "note", semitone, length=length, dots=dots),)
    if first in "<>":
        return (Command("add", 1 if first == "<" else -1, -1, "octave", -1, 9),)
    if first in "()":
        step = _number(rest or "1")
        return (Command("add", step if first == "(" else -step, -1, "velocity", 0, 127),)
    if first == "$":
        return (Command("variable", *_value(rest[2:]), high=255, place=int(rest[0])),)
    if first in "TLN":
        kind = {"T": "tempo", "L": "length", "N": "key"}[first]
        return (Command(kind, *_value(rest), dots=dots),)
    name = token.rstrip("0123456789+-$,")
    commands = [Command("set", n, -1, field, n, n) for field, n in SWITCHES.get(name, {}).items()]
    if name in SETTINGS:
        fields, low, high = SETTINGS[name]
        for field, value in zip(fields.split(), token[len(name) :].split(","), strict=True):
            commands.append(Command("set", *_value(value), field, low, high))
    return tuple(commands)


def _value(text: str) -> tuple[int, int]:
    if text[0] == "$":
        return 0, int(text[1])
    return _number(text.lstrip("+-")) * (-1 if text[0] == "-" else 1), -1


def _number(digits: str) -> int:
    """Nine digits are out of every range, and still fit a cell."""
    return int(digits.lstrip("0")[:9] or 0)
