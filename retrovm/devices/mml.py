"""Turns the text of a song into a score. Macros are inserted, but repeats stay as they are.

The parser is written in the hardware subset, so a machine needs no host to play a song.
"""

import ctypes
from functools import lru_cache
from typing import NamedTuple

from retrovm.devices.base import Layout, Record, with_fields
from retrovm.devices.mml_macros import CELL, NOWHERE, Expander, original_offset
from retrovm.devices.score import (
    CHANNELS,
    COMMAND_BYTES,
    HEADER_BYTES,
    MAX_EXPANDED,
    NO_VARIABLE,
    SLIDE,
    TIE,
    Command,
    Kind,
    SparseMemory,
)
from retrovm.devices.sequencer import VARIABLES, field_offset
from retrovm.memory import Memory

MAX_REPEAT_DEPTH = 4
MAX_DOTS = 8
NO_ERROR = -1
PLAIN, TREMOLO, VIBRATO, AUTO_PAN = range(4)

SEMITONES = (9, 11, 0, 2, 4, 5, 7)  # of the notes A to G
# For each depth of repeats, the field of the channel that counts the passes.
PASS_COUNTS = [field_offset(f"passes_{depth + 1}") for depth in range(MAX_REPEAT_DEPTH)]
HAS_ENVELOPE = field_offset("has_envelope")
MODULATES = field_offset("modulates")
MODULATION = field_offset("modulation")


class Setting(NamedTuple):
    """Where in the channel a command's numbers go, and their range."""

    field: int
    low: int
    high: int
    numbers: int = 1  # Further numbers go to the fields that follow.


GATE = Setting(field_offset("gate"), 0, 8)
OCTAVE = Setting(field_offset("octave"), 0, 8)
VELOCITY = Setting(field_offset("velocity"), 0, 127)
PAN = Setting(field_offset("pan"), 0, 127)
INSTRUMENT = Setting(field_offset("instrument"), 0, 255)
VOLUME = Setting(field_offset("volume"), 0, 127)
DETUNE = Setting(field_offset("detune"), -128, 127)
ENVELOPE = Setting(field_offset("attack"), 0, 127, numbers=4)
MODULATOR = Setting(field_offset("depth"), 0, 127, numbers=4)


class StoredCommand(Record):
    """A `Command` in memory. Only its link is changed once it is there."""

    link: int
    _fields_ = tuple((name, ctypes.c_int32) for name in Command._fields)


@with_fields
class ParserState(Record):
    commands: int  # how many there are so far
    channel: int  # the one that gets the next command
    error: int  # the offset of the first error, or NO_ERROR


@with_fields
class ChannelState(Record):
    commands: int  # how many it has so far


@lru_cache(maxsize=32)
def parse(text: bytes) -> bytes | None:
    """None if it is not MML. Numbers out of range count as the nearest that is in range."""
    source = Memory(len(text))
    source.write(0, text)
    score_bytes = HEADER_BYTES + COMMAND_BYTES * max(len(text), MAX_EXPANDED)
    memory = SparseMemory(score_bytes + workspace_bytes(len(text)))
    parser = Parser(memory, score_bytes, len(text))
    if parser.read(source, 0, len(text)) != NO_ERROR:
        return None
    return memory.read(0, parser.write_score(0))


def workspace_bytes(longest_text: int) -> int:
    """How much memory a parser needs."""
    return Parser(Memory(0), 0, longest_text).workspace_end


class Parser:
    """Keeps all its state in `memory`, from the address `workspace` on.

    A method that is given `at`, a place in the prepared text, reads what stands there and returns
    the place after it.
    """

    def __init__(self, memory: Memory, workspace: int, longest_text: int) -> None:
        self.memory = memory
        layout = Layout(workspace)
        self._expander = Expander(memory, layout, longest_text)
        most = max(longest_text, MAX_EXPANDED)
        self._commands = layout.area("commands", COMMAND_BYTES * most, "In the order of the text")
        self._owners = layout.area("owners", most, "A byte for each command: its channel")
        self._state_address = layout.area("state", ParserState.size(), "How far it has got")
        self._channels = layout.area("channels", ChannelState.size() * CHANNELS, "Likewise")
        self._stop = layout.register("stop", "A 0 that lies beyond the end of every text")
        self.workspace_end = self._stop + CELL

    def read(self, source: Memory, address: int, length: int) -> int:
        """Gives NO_ERROR, or else the offset in the text at which it stops being MML."""
        state = self._state
        state.commands, state.channel, state.error = 0, 0, NO_ERROR
        for channel in range(CHANNELS):
            self._channel(channel).commands = 0
        self._read_song(*self._expander.expand(source, address, length))
        return state.error

    def write_score(self, score: int) -> int:
        """Deal the commands of the last text out to their channels. Gives the score's end."""
        next_places = [0] * CHANNELS
        total = 0
        for channel in range(CHANNELS):
            self.memory.set(score + CELL * channel, total)
            next_places[channel] = score + HEADER_BYTES + COMMAND_BYTES * total
            total += self._channel(channel).commands
        self.memory.set(score + CELL * CHANNELS, total)
        for index in range(total):
            channel = self.memory.get_byte(self._owners + index)
            command = self._commands + COMMAND_BYTES * index
            self.memory.copy(command, COMMAND_BYTES, next_places[channel])
            next_places[channel] += COMMAND_BYTES
        return score + HEADER_BYTES + COMMAND_BYTES * total

    def _read_song(self, at: int, end: int) -> None:
        """Follow the channels, and join up the repeats and the linked notes."""
        depths = [0] * CHANNELS
        repeat_starts = [0] * (CHANNELS * MAX_REPEAT_DEPTH)
        channel, last_note = 0, NOWHERE
        while at < end:
            letter, depth = self.memory.get_byte(at), depths[channel]
            if letter in b"ABCDEFGNR":
                last_note = self._state.commands
                at = self._read_note(letter, at + CELL)
            elif letter in b"&_":
                if last_note != NOWHERE:
                    note = StoredCommand.at(self.memory, self._commands, last_note)
                    note.link = TIE if letter == ord("&") else SLIDE
                at += CELL
            elif letter == ord(":"):
                channel, at = self._read_channel(at + CELL)
                last_note = NOWHERE
            elif letter == ord("[") and depth < MAX_REPEAT_DEPTH:
                self._emit(Command(Kind.MARK, field=PASS_COUNTS[depth]))
                repeat_starts[MAX_REPEAT_DEPTH * channel + depth] = self._channel(channel).commands
                depths[channel] = depth + 1
                at += CELL
            elif letter == ord("]") and depth > 0:
                passes, at = self._read_number(at + CELL)
                start = repeat_starts[MAX_REPEAT_DEPTH * channel + depth - 1]
                self._emit(Command(Kind.REPEAT, passes, field=PASS_COUNTS[depth - 1], place=start))
                depths[channel] = depth - 1
            else:
                at = self._read_command(letter, at)

    def _read_channel(self, at: int) -> tuple[int, int]:
        channel, after = self._read_number(at)
        if after == at or channel >= CHANNELS:
            return 0, self._fail(at)
        self._state.channel = channel
        return channel, after

    def _read_note(self, letter: int, at: int) -> int:
        """What follows the letter of a note or a rest."""
        if letter == ord("N"):
            return self._read_numbered(Kind.KEY, at)
        kind, semitone = Kind.REST, 0
        if letter != ord("R"):
            kind, semitone = Kind.NOTE, SEMITONES[letter - ord("A")]
            while (sign := self.memory.get_byte(at)) in b"+#-":
                semitone += -1 if sign == ord("-") else 1
                at += CELL
        length, at = self._read_number(at)
        dots, at = self._read_dots(at)
        self._emit(Command(kind, semitone, length=length, dots=dots))
        return at

    def _read_command(self, letter: int, at: int) -> int:
        """Any command that changes how the notes after it are played."""
        after = at + CELL
        if letter in b"<>":
            step = 1 if letter == ord("<") else -1
            self._emit(Command(Kind.ADD, step, field=OCTAVE.field, low=-1, high=9))
            return after
        if letter in b"()":
            return self._read_velocity_step(1 if letter == ord("(") else -1, after)
        if letter == ord("L"):
            return self._read_numbered(Kind.LENGTH, after)
        if letter == ord("T"):
            return self._read_numbered(Kind.TEMPO, after)
        if letter == ord("O"):
            return self._read_setting(OCTAVE, after)
        if letter == ord("V"):
            return self._read_setting(VELOCITY, after)
        if letter == ord("Q"):
            return self._read_setting(GATE, after)
        if letter == ord("P"):
            return self._read_setting(PAN, after)
        if letter == ord("@"):
            return self._read_tone(after)
        if letter == ord("$"):
            return self._read_assignment(at)
        return self._fail(at)

    def _read_tone(self, at: int) -> int:
        """What follows an @."""
        if self._starts_with(at, b"V"):
            return self._read_setting(VOLUME, at + CELL)
        if self._starts_with(at, b"D"):
            return self._read_setting(DETUNE, at + CELL)
        if self._starts_with(at, b"ER"):
            self._switch(HAS_ENVELOPE, 0)
            return at + 2 * CELL
        if self._starts_with(at, b"E"):
            self._switch(HAS_ENVELOPE, 1)
            return self._read_setting(ENVELOPE, at + CELL)
        if self._starts_with(at, b"MON"):
            self._switch(MODULATES, 1)
            return at + 3 * CELL
        if self._starts_with(at, b"MOF"):
            self._switch(MODULATES, 0)
            return at + 3 * CELL
        if self._starts_with(at, b"MA"):
            return self._read_modulation(TREMOLO, at + 2 * CELL)
        if self._starts_with(at, b"MP"):
            return self._read_modulation(VIBRATO, at + 2 * CELL)
        if self._starts_with(at, b"ML"):
            return self._read_modulation(AUTO_PAN, at + 2 * CELL)
        return self._read_setting(INSTRUMENT, at)

    def _read_modulation(self, modulation: int, at: int) -> int:
        self._switch(MODULATES, 1)
        self._switch(MODULATION, modulation)
        return self._read_setting(MODULATOR, at)

    def _read_setting(self, setting: Setting, at: int) -> int:
        for index in range(setting.numbers):
            if index > 0:
                if self.memory.get_byte(at) != ord(","):
                    return self._fail(at)
                at += CELL
            value, variable, at = self._read_value(at)
            field = setting.field + CELL * index
            self._emit(Command(Kind.SET, value, variable, field, setting.low, setting.high))
        return at

    def _read_velocity_step(self, sign: int, at: int) -> int:
        size, after = self._read_number(at)
        step = sign if after == at else sign * size
        self._emit(Command(Kind.ADD, step, field=VELOCITY.field, low=0, high=127))
        return after

    def _read_numbered(self, kind: int, at: int) -> int:
        value, variable, at = self._read_value(at)
        dots = 0
        if kind == Kind.LENGTH:
            dots, at = self._read_dots(at)
        self._emit(Command(kind, value, variable, dots=dots))
        return at

    def _read_assignment(self, at: int) -> int:
        """Such as `$0=5`."""
        target = self._variable_at(at)
        if target == NO_VARIABLE or self.memory.get_byte(at + 2 * CELL) != ord("="):
            return self._fail(at)
        value, variable, at = self._read_value(at + 3 * CELL)
        self._emit(Command(Kind.VARIABLE, value, variable, high=255, place=target))
        return at

    def _read_value(self, at: int) -> tuple[int, int, int]:
        """A signed number or a variable. Gives a command's value and variable, and the place."""
        variable = self._variable_at(at)
        if variable != NO_VARIABLE:
            return 0, variable, at + 2 * CELL
        sign = self.memory.get_byte(at)
        if sign in b"+-":
            at += CELL
        size, after = self._read_number(at)
        if after == at:
            after = self._fail(at)
        return -size if sign == ord("-") else size, NO_VARIABLE, after

    def _read_number(self, at: int) -> tuple[int, int]:
        """It is 0 without digits. Nine digits are out of every range, so any more are ignored."""
        number = 0
        while 0 <= (digit := self.memory.get_byte(at) - ord("0")) <= 9:
            if number < 100_000_000:
                number = 10 * number + digit
            at += CELL
        return number, at

    def _read_dots(self, at: int) -> tuple[int, int]:
        dots = 0
        while self.memory.get_byte(at) == ord("."):
            dots += 1
            at += CELL
        return min(dots, MAX_DOTS), at

    def _variable_at(self, at: int) -> int:
        if self.memory.get_byte(at) != ord("$"):
            return NO_VARIABLE
        variable = self.memory.get_byte(at + CELL) - ord("0")
        return variable if 0 <= variable < VARIABLES else NO_VARIABLE

    def _starts_with(self, at: int, word: bytes) -> bool:
        for letter in word:
            if self.memory.get_byte(at) != letter:
                return False
            at += CELL
        return True

    def _switch(self, field: int, value: int) -> None:
        self._emit(Command(Kind.SET, value, field=field, low=value, high=value))

    def _emit(self, command: Command) -> None:
        state = self._state
        self.memory.set_cells(self._commands + COMMAND_BYTES * state.commands, *command)
        self.memory.set_byte(self._owners + state.commands, state.channel)
        state.commands += 1
        self._channel(state.channel).commands += 1

    @property
    def _state(self) -> ParserState:
        return ParserState.at(self.memory, self._state_address, 0)

    def _channel(self, number: int) -> ChannelState:
        return ChannelState.at(self.memory, self._channels, number)

    def _fail(self, at: int) -> int:
        """Note the error. Gives a place where nothing more can be read, so the parser ends."""
        if at != self._stop:
            self._state.error = original_offset(self.memory, at)
        return self._stop
