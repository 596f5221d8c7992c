"""Save states and recordings as files."""

from pathlib import Path
from typing import Any, NamedTuple, get_args

import construct as c

from retrovm import files, isa
from retrovm.container import MAX_BODY_BYTES, Format, blob, cells, rows, several, text
from retrovm.display import HEIGHT, WIDTH
from retrovm.errors import RetroError, printable
from retrovm.input import BACKSPACE, BUTTON_NAMES, Controls
from retrovm.machine import Status
from retrovm.memory import MAX_MEMORY
from retrovm.rom import MAX_CLOCK, MAX_NAME, MAX_PARAMETERS, MAX_TEXT, Rom
from retrovm.script import MAX_FRAME, Hold
from retrovm.state import Snapshot
from retrovm.tape import Change, Tape

MAX_CYCLES = 2**60
MAX_CHANGES = 1_000_000
MAX_ANSWERS = 100_000
ENDINGS = (None, "halted", "fault")
STATUSES = get_args(Status)

# Changes of the controls are cells: frames since the change before, buttons, the stylus as
# 1 + x + 256 y or 0, the number of typed keys, and those keys.
_CHANGES = cells(5 * MAX_CHANGES)
_OWNER = ("rom" / c.Bytes(16), "title" / text(4 * MAX_TEXT))
_SNAPSHOT = c.Struct(
    "seed" / c.Int32ul,
    "clock" / c.Int32ul,
    "pc" / c.Int32ul,
    "random" / c.Int32ul,
    "cycles" / c.Int64ul,
    "frames" / c.Int64ul,
    "questions" / c.Int64ul,
    "deadline" / c.Int64ul,
    "latched" / c.Flag,
    "stop_reported" / c.Flag,
    "ending" / c.Int8ul,
    "cause" / text(4 * MAX_TEXT),
    "stack" / cells(isa.STACK_CELLS),
    "returns" / cells(isa.RETURN_CELLS),
    "holds" / several(c.Sequence(c.Int64ul, c.Int64ul, _CHANGES), 10_000),
    "memory" / blob(MAX_MEMORY),
)
STATE = Format(
    "save state", b"RVM\x1aSTA\n", 1, c.Struct(*_OWNER, "state" / _SNAPSHOT, c.Terminated)
)
RECORDING = Format(
    "recording",
    b"RVM\x1aREC\n",
    1,
    c.Struct(
        *_OWNER,
        "seed" / c.Int32ul,
        "clock" / c.Int32ul,
        "parameters" / several(c.Sequence(text(MAX_NAME), c.Int32sl), MAX_PARAMETERS),
        "states" / several(_SNAPSHOT, 1),
        "changes" / _CHANGES,
        "answers" / several(blob(MAX_MEMORY), MAX_ANSWERS),
        "answered" / rows("QI", MAX_CHANGES),
        "tape_end" / c.Int64ul,
        "frames" / c.Int64ul,
        "cycles" / c.Int64ul,
        "status" / c.Int8ul,
        c.Terminated,
    ),
)


class Recording(NamedTuple):
    seed: int
    clock: int
    parameters: dict[str, int]
    state: Snapshot | None  # where it begins, if not at power-on
    tape: Tape
    frames: int  # these three say where and how it ends
    cycles: int
    status: Status


def state_to_bytes(state: Snapshot, rom: Rom) -> bytes:
    return STATE.build({"rom": rom.identity, "title": rom.title, "state": _pack_state(state)})


def state_from_bytes(data: bytes, rom: Rom, name: str = "state") -> Snapshot:
    raw = _parse(STATE, data, rom, name)
    try:
        return _unpack_state(raw.state, rom)
    except ValueError as error:
        raise STATE.damaged(name, str(error)) from None


def recording_to_bytes(recording: Recording, rom: Rom) -> bytes:
    answers = recording.tape.answers
    distinct = {answer: index for index, answer in enumerate(dict.fromkeys(answers.values()))}
    return RECORDING.build(
        recording._asdict()
        | {
            "rom": rom.identity,
            "title": rom.title,
            "parameters": list(recording.parameters.items()),
            "states": [_pack_state(recording.state)] if recording.state else [],
            "changes": _pack_changes(recording.tape.changes),
            "answers": list(distinct),
            "answered": [(question, distinct[answer]) for question, answer in answers.items()],
            "tape_end": recording.tape.end,
            "status": STATUSES.index(recording.status),
        }
    )


def recording_from_bytes(data: bytes, rom: Rom, name: str = "recording") -> Recording:
    raw = _parse(RECORDING, data, rom, name)
    try:
        state = _unpack_state(raw.states[0], rom) if raw.states else None
        _require(all(index < len(raw.answers) for _, index in raw.answered), "answer")
        answers = [(question, raw.answers[index]) for question, index in sorted(raw.answered)]
        tape = Tape(raw.tape_end, _unpack_changes(raw.changes), answers)
        _require(raw.status < len(STATUSES) and 1 <= raw.clock <= MAX_CLOCK, "header")
        _require(
            (state.frames + state.latched if state else 0) <= tape.end <= raw.frames + 1
            and all(frame < tape.end for frame, _ in tape.changes[-1:])
            and raw.frames <= MAX_FRAME
            and raw.cycles <= MAX_CYCLES,
            "length",
        )
    except ValueError as error:
        raise RECORDING.damaged(name, str(error)) from None
    parameters = {printable(key): value for key, value in raw.parameters}
    end = raw.frames, raw.cycles, STATUSES[raw.status]
    return Recording(raw.seed, raw.clock, parameters, state, tape, *end)


def read_state(path: Path, rom: Rom) -> Snapshot:
    return state_from_bytes(files.read_bytes(path, MAX_BODY_BYTES), rom, str(path))


def read_recording(path: Path, rom: Rom) -> Recording:
    return recording_from_bytes(files.read_bytes(path, MAX_BODY_BYTES), rom, str(path))


def _parse(format: Format, data: bytes, rom: Rom, name: str) -> Any:
    raw = format.parse(data, name)
    if raw.rom != rom.identity:
        which = "another build of this one" if raw.title == rom.title else f"'{raw.title[:80]}'"
        which = f": {printable(which)}" if raw.title else ""
        raise RetroError(f"{name}: this {format.noun} belongs to another ROM{which}")
    return raw


def _pack_state(state: Snapshot) -> dict[str, Any]:
    holds = [(start, end, _pack_changes([(0, controls)])) for start, end, controls in state.holds]
    return vars(state) | {"ending": ENDINGS.index(state.ending), "holds": holds}


def _unpack_state(raw: Any, rom: Rom) -> Snapshot:
    _require(len(raw.memory) == rom.memory_size, "memory")
    _require(all(0 <= address < rom.length for address in (raw.pc, *raw.returns)), "code address")
    _require(1 <= raw.clock <= MAX_CLOCK and raw.deadline <= raw.cycles + raw.clock, "clock")
    _require(max(raw.cycles, raw.questions) <= MAX_CYCLES and raw.frames <= MAX_FRAME, "count")
    _require(raw.ending < len(ENDINGS), "status")
    holds = []
    for start, end, changes in raw.holds:
        _require(start < end <= 2 * MAX_FRAME, "input")
        holds += [Hold(start, end, controls) for _, controls in _unpack_changes(changes)]
    fields: dict[str, Any] = {part.name: raw[part.name] for part in _SNAPSHOT.subcons}
    fields.update(ending=ENDINGS[raw.ending], holds=tuple(holds))
    return Snapshot(rom.identity, **fields)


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
