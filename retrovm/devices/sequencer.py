"""Steps through a song. The music device does so in memory, and the synthesizer in a copy."""

from collections.abc import Callable, MutableSequence
from ctypes import memmove, memset, pointer
from dataclasses import dataclass

from retrovm.devices.base import Record, clamp
from retrovm.devices.mml import Command, Score

STOPPED, PLAYING, ENDED = range(3)
SILENT = FINISHED = -1
WHOLE_NOTE = 192  # ticks
TICK = 600  # the units of a wait, in which gates and frames are whole numbers at every tempo
FRAME_UNITS = WHOLE_NOTE * TICK // (4 * 60 * 60)  # at a tempo of 1
MAX_TEMPO = 512
MAX_COMMANDS = 100  # in a row that take no time; after so many, the channel waits for a frame


class Track(Record):
    state: int
    plays: int  # how many songs it has started
    edits: int  # how often the ROM has changed this one's volume, fade or variables
    age: int
    volume: int
    fade_frames: int
    fade_left: int
    tempo: int
    wait: int  # until the next channel is due


class Channel(Record):
    place: int
    wait: int  # on top of the track's
    gap: int  # the silent part of the note, which follows the wait
    note: int
    is_tied: int
    length: int
    gate: int
    octave: int
    velocity: int
    volume: int
    pan: int
    instrument: int
    detune: int
    has_envelope: int
    attack: int
    decay: int
    sustain: int
    release: int
    modulates: int
    modulation: int
    depth: int
    reach: int
    speed: int
    delay: int
    passes_1: int
    passes_2: int
    passes_3: int
    passes_4: int
    style_1: int
    style_2: int
    style_3: int
    style_4: int


def units_a_frame(track: Track) -> int:
    return FRAME_UNITS * clamp(track.tempo, 1, MAX_TEMPO)


def pass_frame(track: Track, wake: Callable[[float], None]) -> None:
    """Calls `wake` whenever a channel is due, with the share of the frame that has passed."""
    track.age += 1
    left = whole = units_a_frame(track)
    while track.wait <= left and track.state == PLAYING:
        left -= max(track.wait, 0)
        wake(1 - left / whole)
        before, whole = whole, units_a_frame(track)
        left = left * whole // before
    track.wait -= left
    if track.fade_frames:
        track.fade_left -= 1
        if track.fade_left <= 0:
            track.state = STOPPED


@dataclass
class Sequencer:
    score: Score
    track: Track
    channels: list[Channel]
    variables: MutableSequence[int]

    def begin(self, volume: int) -> None:
        fresh = Track(state=PLAYING, plays=self.track.plays + 1, volume=volume, tempo=120)
        memmove(pointer(self.track), pointer(fresh), Track.size())
        for channel in self.channels:
            memset(pointer(channel), 0, Channel.size())
            channel.note, channel.length, channel.gate, channel.octave = SILENT, 48, 8, 4
            channel.velocity, channel.volume, channel.pan = 127, 127, 64
        for n in range(len(self.variables)):
            self.variables[n] = 0

    def wake(self) -> None:
        for index, channel in enumerate(self.channels):
            if channel.wait <= 0 <= channel.place:
                self._run(index, channel)
        live = [channel for channel in self.channels if channel.place >= 0]
        self.track.wait = soonest = min((channel.wait for channel in live), default=0)
        for channel in live:
            channel.wait -= soonest
        if not live:
            self.track.state = ENDED

    def sound(self, index: int, link: str) -> None:
        """A channel's note has changed. Its `is_tied` is still that of the note before."""

    def next_note(self, index: int) -> int:
        """Where a slide leads."""
        channel = self.channels[index]
        ahead = Channel(octave=channel.octave)
        for command in self.score[index][channel.place : channel.place + MAX_COMMANDS]:
            if command.kind in ("note", "key"):
                return self._note(command, ahead)
            if command.kind == "rest":
                break
            if command.field == "octave":
                self._set(command, ahead)
        return clamp(channel.note, 0, 127)

    def _run(self, index: int, channel: Channel) -> None:
        if channel.gap > 0:
            self._hold(index, SILENT, channel.gap, 0)
            return
        commands = self.score[index]
        for _ in range(MAX_COMMANDS):
            if channel.place >= len(commands):
                channel.place = FINISHED
                self._hold(index, SILENT, 0, 0)
                return
            command = commands[channel.place]
            channel.place += 1
            match command.kind:
                case "note" | "key" | "rest":
                    self._play(index, command)
                    return
                case "set" | "add":
                    self._set(command, channel)
                case "mark":
                    _mark(channel, command.field)
                case "repeat":
                    _repeat(channel, command)
                case "length":
                    channel.length = _dotted(_ticks(self._value(command)), command.dots)
                case "tempo":
                    self.track.tempo = clamp(self._value(command), 1, MAX_TEMPO)
                case "variable":
                    self.variables[command.place] = clamp(self._value(command), 0, command.high)
        channel.wait = units_a_frame(self.track)

    def _play(self, index: int, command: Command) -> None:
        channel = self.channels[index]
        ticks = _ticks(command.length) if command.length else channel.length
        units = TICK * _dotted(clamp(ticks, 1, 2 * WHOLE_NOTE), command.dots)
        sounding = units if command.link else units * clamp(channel.gate, 0, 8) // 8
        if command.kind == "rest" or not sounding:
            self._hold(index, SILENT, units, 0)
        else:
            note = self._note(command, channel)
            self._hold(index, note, sounding, units - sounding, command.link)

    def _hold(self, index: int, note: int, wait: int, gap: int, link: str = "") -> None:
        channel = self.channels[index]
        channel.note, channel.wait, channel.gap = note, wait, gap
        self.sound(index, link)
        channel.is_tied = bool(link)

    def _note(self, command: Command, channel: Channel) -> int:
        base = 12 * (channel.octave + 1) if command.kind == "note" else 0
        return clamp(base + self._value(command), 0, 127)

    def _set(self, command: Command, channel: Channel) -> None:
        base = getattr(channel, command.field) if command.kind == "add" else 0
        value = clamp(base + self._value(command), command.low, command.high)
        setattr(channel, command.field, value)

    def _value(self, command: Command) -> int:
        return command.value if command.variable < 0 else self.variables[command.variable]


def _mark(channel: Channel, depth: str) -> None:
    style = channel.length << 16 | channel.velocity << 8 | channel.gate << 4 | channel.octave + 1
    setattr(channel, "style_" + depth, style)
    setattr(channel, "passes_" + depth, 0)


def _repeat(channel: Channel, command: Command) -> None:
    """Real songs count on each pass having the notes of the first, whatever it left changed."""
    passes = getattr(channel, "passes_" + command.field) + 1
    setattr(channel, "passes_" + command.field, passes)
    if not command.value or passes < command.value:
        style = getattr(channel, "style_" + command.field)
        channel.length, channel.velocity = style >> 16, style >> 8 & 127
        channel.gate, channel.octave = style >> 4 & 15, (style & 15) - 1
        channel.place = command.place


def _ticks(length: int) -> int:
    """Rounded down, as the channels of real songs must be to stay in step."""
    return WHOLE_NOTE // clamp(length, 1, WHOLE_NOTE)


def _dotted(ticks: int, dots: int) -> int:
    return sum(ticks >> dot for dot in range(dots + 1)) if dots else ticks
