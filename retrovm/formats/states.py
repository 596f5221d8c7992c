"""Save states and recordings as bytes. An unpacker raises ValueError for a value out of range."""

from collections.abc import Callable
from typing import Any, Protocol, get_args

import construct as c

from retrovm import isa
from retrovm.devices.screens import HEIGHT, WIDTH
from retrovm.errors import printable
from retrovm.formats.container import MAX_BODY_BYTES, Format, blob, cells, rows, several, text
from retrovm.formats.file_types import MAX_SAVED_RUN_BYTES, FileType
from retrovm.formats.rom_file import MAX_CLOCK, MAX_NAME, MAX_PARAMETERS, MAX_TEXT
from retrovm.input import BACKSPACE, BUTTON_NAMES, Controls
from retrovm.memory import MAX_MEMORY
from retrovm.replay.recording import Recording
from retrovm.replay.script import MAX_FRAME, Hold
from retrovm.replay.state import Snapshot, Status
from retrovm.replay.tape import MAX_DISTINCT_ANSWERS, MAX_INPUT_CELLS, MAX_QUESTIONS, Change, Tape

MAX_CYCLES = 2**60
MAX_HOLDS = 1_000_000
ENDINGS = (None, "halted", "fault")
STATUSES = get_args(Status)

# Changes of the controls are cells: frames since the change before, buttons, the stylus as
# 1 + x + 256 y or 0, the number of typed keys, and those keys.
_CHANGES = cells(MAX_INPUT_CELLS)
_EARLIER_SNAPSHOT = c.Struct(
    "seed" / c.Int32ul,
    "clock" / c.Int32ul,
    "pc" / c.Int32ul,
    "random" / c.Int32ul,
    "cycles" / c.Int64ul,
    "frames" / c.Int64ul,
    "host_requests" / c.Int64ul,
    "deadline" / c.Int64ul,
    "latched" / c.Flag,
    "stop_reported" / c.Flag,
    "ending" / c.Int8ul,
    "cause" / text(4 * MAX_TEXT),
    "stack" / cells(isa.STACK_CELLS),
    "returns" / cells(isa.RETURN_CELLS),
    "holds" / several(c.Sequence(c.Int64ul, c.Int64ul, _CHANGES), MAX_HOLDS),
    "memory" / blob(MAX_MEMORY),
)
_SNAPSHOT = c.Struct(*_EARLIER_SNAPSHOT.subcons, "detail" / text(4 * MAX_TEXT))


def _state_fields(snapshot: Any) -> list[Any]:
    return ["state" / snapshot]


def _recording_fields(snapshot: Any) -> list[Any]:
    return [
        "seed" / c.Int32ul,
        "clock" / c.Int32ul,
        "parameters" / several(c.Sequence(text(MAX_NAME), c.Int32sl), MAX_PARAMETERS),
        "states" / several(snapshot, 1),
        "changes" / _CHANGES,
        "answers" / several(blob(MAX_MEMORY), MAX_DISTINCT_ANSWERS),
        "answered" / rows("QI", MAX_QUESTIONS),
        "tape_end" / c.Int64ul,
        "frames" / c.Int64ul,
        "cycles" / c.Int64ul,
        "status" / c.Int8ul,
    ]


def _format(noun: str, magic: bytes, fields: Callable[[Any], list[Any]]) -> Format:
    """Version 1 names its ROM, version 2 holds it, and version 3 adds a fault's detail."""
    earlier, rom = fields(_EARLIER_SNAPSHOT), "rom" / blob(MAX_BODY_BYTES)
    first = c.Struct("identity" / c.Bytes(16), "title" / text(4 * MAX_TEXT), *earlier, c.Terminated)
    second = c.Struct(*earlier, rom, c.Terminated)
    third = c.Struct(*fields(_SNAPSHOT), rom, c.Terminated)
    return Format(noun, magic, 3, third, earlier_bodies=(first, second), limit=MAX_SAVED_RUN_BYTES)


STATE = _format("save state", b"RVM\x1aSTA\n", _state_fields)
RECORDING = _format("recording", b"RVM\x1aREC\n", _recording_fields)
FORMATS = {FileType.STATE: STATE, FileType.RECORDING: RECORDING}


class RomLimits(Protocol):
    """What a state is checked against."""

    @property
    def identity(self) -> bytes: ...

    @property
    def memory_size(self) -> int: ...

    @property
    def length(self) -> int: ...


def build_state(state: Snapshot, rom_file: bytes) -> bytes:
    return STATE.build({"state": _pack_state(state), "rom": rom_file})


def build_recording(recording: Recording, rom_file: bytes) -> bytes:
    answers = recording.tape.answers
    distinct = {answer: index for index, answer in enumerate(dict.fromkeys(answers.values()))}
    return RECORDING.build(
        recording._asdict()
        | {
            "rom": rom_file,
            "parameters": list(recording.parameters.items()),
            "states": [_pack_state(recording.state)] if recording.state else [],
            "changes": _pack_changes(recording.tape.changes),
            "answers": list(distinct),
            "answered": [(request, distinct[answer]) for request, answer in answers.items()],
            "tape_end": recording.tape.end,
            "status": STATUSES.index(recording.status),
        }
    )


def unpack_recording(raw: Any, rom: RomLimits) -> Recording:
    state = unpack_state(raw.states[0], rom) if raw.states else None
    _require(all(index < len(raw.answers) for _, index in raw.answered), "answer")
    answers = [(request, raw.answers[index]) for request, index in sorted(raw.answered)]
    tape = Tape(raw.tape_end, _unpack_changes(raw.changes), answers)
    _require(raw.status < len(STATUSES) and 1 <= raw.clock <= MAX_CLOCK, "header")
    first_input_frame = state.frames + int(state.latched) if state else 0
    _require(
        first_input_frame <= tape.end <= raw.frames + 1
        and all(frame < tape.end for frame, _ in tape.changes[-1:])
        and tape.fullness <= 1
        and raw.frames <= MAX_FRAME
        and raw.cycles <= MAX_CYCLES,
        "length",
    )
    parameters = {printable(key): value for key, value in raw.parameters}
    end = raw.frames, raw.cycles, STATUSES[raw.status]
    return Recording(raw.seed, raw.clock, parameters, state, tape, *end)


def _pack_state(state: Snapshot) -> dict[str, Any]:
    holds = [(start, end, _pack_changes([(0, controls)])) for start, end, controls in state.holds]
    texts = {"cause": state.cause[:MAX_TEXT], "detail": state.detail[:MAX_TEXT]}
    return vars(state) | texts | {"ending": ENDINGS.index(state.ending), "holds": holds}


def unpack_state(raw: Any, rom: RomLimits) -> Snapshot:
    _require(len(raw.memory) == rom.memory_size, "memory")
    _require(all(0 <= address < rom.length for address in (raw.pc, *raw.returns)), "code address")
    _require(1 <= raw.clock <= MAX_CLOCK and raw.deadline <= raw.cycles + raw.clock, "clock")
    _require(max(raw.cycles, raw.host_requests) <= MAX_CYCLES and raw.frames <= MAX_FRAME, "count")
    _require(raw.ending < len(ENDINGS), "status")
    holds = []
    for start, end, changes in raw.holds:
        _require(start < end <= 2 * MAX_FRAME, "input")
        holds += [Hold(start, end, controls) for _, controls in _unpack_changes(changes)]
    fields: dict[str, Any] = {part.name: raw[part.name] for part in _EARLIER_SNAPSHOT.subcons}
    fields.update(ending=ENDINGS[raw.ending], holds=tuple(holds))
    return Snapshot(rom.identity, **fields, detail=printable(raw.get("detail", "")))


def _pack_changes(changes: list[Change]) -> list[int]:
    numbers, before = [], 0
    for frame, (buttons, touch, typed) in changes:
        stylus = 1 + touch[0] + WIDTH * touch[1] if touch else 0
        numbers += [isa.wrap(frame - before), buttons, stylus, len(typed), *typed]
        before = frame
    return numbers


def _unpack_changes(numbers: tuple[int, ...]) -> list[Change]:
    changes: list[Change] = []
    frame = index = 0
    while index < len(numbers):
        _require(index + 4 <= len(numbers), "input")
        gap, buttons, stylus, count = numbers[index : index + 4]
        typed = numbers[index + 4 : index + 4 + count]
        _require(0 <= buttons < 1 << len(BUTTON_NAMES) and 0 <= stylus <= WIDTH * HEIGHT, "input")
        _require(len(typed) == count and all(0 <= key <= BACKSPACE for key in typed), "input")
        frame += gap % 2**32
        touch = ((stylus - 1) % WIDTH, (stylus - 1) // WIDTH) if stylus else None
        changes.append((frame, Controls(buttons, touch, typed)))
        index += 4 + count
    return changes


def _require(condition: bool, part: str) -> None:
    if not condition:
        raise ValueError(f"its {part} is out of range")
