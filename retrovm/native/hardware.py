"""Puts together the text of the hardware module, which is the same for every ROM."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from retrovm import isa
from retrovm.devices.base import Device, Service, hooks
from retrovm.devices.registry import TRANSLATED, TRANSLATED_SERVICES
from retrovm.input import CYCLES_BEFORE, Input
from retrovm.memory import RAM_START, Memory
from retrovm.native import interpreter, layout, operations
from retrovm.native.conditions import Tester
from retrovm.native.layout import DESKTOP, Placement, Reason
from retrovm.native.subset import Place, Translator

# A costly service counts as much work as it has cycles, and any other counts a little.
COSTLY_CYCLES, LIGHT_WORK = 100, 4
# These may parse a long song, which takes far more time than their cycles say.
WORK_BY_SERVICE = dict.fromkeys(("define_song", "play_song", "play_petit_song", "play_text"), 5000)
# A web page has no breakpoints.
_NO_CONDITIONS = "(func $test_condition (param i32 i32 i64) (result i32) (global.get $STOP_OPCODE))"


def text() -> str:
    memory = Memory(RAM_START)
    devices = [device(memory) for device in TRANSLATED]
    workspaces, data_start = layout.workspaces(devices)
    places = {workspace: Place(base, workspace.size) for workspace, base in workspaces.items()}
    tester = Tester(memory)
    places[tester.stack] = Place(layout.STACK, tester.stack.size)
    places[tester.table] = Place(layout.CONDITIONS, tester.table.size)
    translator = Translator(places | {memory: Place(DESKTOP.memory, None)}, data_start)

    return module_text(translator, devices, [_test_condition(translator, tester)])


def module_text(translator: Translator, devices: Sequence[Device], extras: list[str]) -> str:
    """`extras` are further fields, which may read layout.py's constants as frames.wat does."""
    standalone = translator.standalone
    placement = interpreter.placement_for(standalone)
    methods = {s.name: getattr(d, s.name) for d in devices for s in d.services()}
    sample = Input(devices[0].memory).sample
    parts = [_service(translator, s, methods[s.name]) for s in TRANSLATED_SERVICES]
    parts += [
        _begin_frame(translator, sample, hooks(devices, "begin_frame")),
        _end_frame(translator, hooks(devices, "end_frame")),
        interpreter.text(TRANSLATED_SERVICES, standalone),
        Path(__file__).with_name("frames.wat").read_text(encoding="utf-8"),
        *operations.block_functions().values(),
        _NO_CONDITIONS if standalone else "",
        *extras,
        translator.text(),
    ]
    pages = translator.data_end // layout.PAGE_BYTES + 1
    most_pages = "" if standalone else pages  # A web page adds its ROM's memory.
    fields = _with_constants("\n".join(parts), placement)
    return f"""(module
        {standalone.imports() if standalone else ""}
        (memory (export "memory") {pages} {most_pages})
        (table (export "regions") {layout.MAX_REGIONS} funcref)
        {fields})"""


def _service(translator: Translator, service: Service, method: Callable[..., object]) -> str:
    """A service as `operations.call_service` calls it: from cells to cells."""
    function = translator.add(method)
    takes, _ = isa.arity(service.effect)
    placement = interpreter.placement_for(translator.standalone)
    name = f"{service.name}.service"
    lines = [f'(func ${name} (export "{name}") (param {"i32 " * takes}) (result i32)']
    lines += [f"(local $result{place} i64)" for place in range(len(function.gives))]
    work = service.cycles if service.cycles >= COSTLY_CYCLES else LIGHT_WORK
    work = WORK_BY_SERVICE.get(service.name, work)
    lines.append(f"{operations.no_work_left(placement)} if i32.const 1 return end")
    lines.append(operations.charge_work(placement, f"i32.const {work}"))
    lines += [f"local.get {place} i64.extend_i32_s" for place in range(takes)]
    lines.append(f"call {function.name}")
    # A service that always needs the host has no results here.
    for place in reversed(range(len(function.gives))):
        lines.append(f"local.set $result{place}")
        cell = placement.of(layout.CELLS) + 4 * place
        lines.append(f"i32.const {cell} local.get $result{place} i64.store32")
    lines.append("global.get $gave_up (global.set $gave_up (i32.const 0)))")
    return "\n".join(lines)


def _test_condition(translator: Translator, tester: Tester) -> str:
    """Its function gives the opcode to run at a breakpoint, which is STOP_OPCODE to stop."""
    return f"""
        (func $test_condition (param $pc i32) (param $sp i32) (param $cycles i64) (result i32)
          (local $work i32) (local $opcode i32)
          {operations.no_work_left(DESKTOP)} if (return (global.get $STOP_OPCODE)) end
          (call {translator.add(tester.test).name}
            (i64.extend_i32_u (local.get $pc))
            (local.get $cycles)
            (i64.load (global.get $at.frames))
            (i64.extend_i32_u
              (i32.shr_u (i32.sub (local.get $sp) (global.get $STACK)) (i32.const 2))))
          (local.set $work (i32.wrap_i64))
          (local.set $opcode (i32.wrap_i64))
          (if (global.get $gave_up) (then
            (global.set $gave_up (i32.const 0))
            (return (global.get $STOP_OPCODE))))
          {operations.charge_work(DESKTOP, "local.get $work")}
          (local.get $opcode))"""


def _begin_frame(
    translator: Translator, sample: Callable[..., None], beginnings: list[Callable[[], None]]
) -> str:
    lines = ["(func $begin_frame (param $frame i64) (param $change i32) local.get $frame"]
    offsets = range(8, layout.CHANGE_FORMAT.size, 8)
    lines += [f"local.get $change i64.load offset={offset}" for offset in offsets]
    lines.append(f"call {translator.add(sample).name} call $begin_devices)")
    lines.append("(func $begin_devices")
    register = interpreter.placement_for(translator.standalone).memory + CYCLES_BEFORE
    lines.append(f"(i32.store (i32.const {register}) (i32.load (global.get $at.cycles)))")
    lines += [f"call {translator.add(hook).name}" for hook in beginnings]
    lines.append("(if (global.get $gave_up) (then unreachable)))")
    return "\n".join(lines)


def _end_frame(translator: Translator, endings: list[Callable[[], None]]) -> str:
    lines = ["(func $end_frame (result i32)"]
    for done, hook in enumerate(endings):
        lines.append(f"""
            (call {translator.add(hook).name})
            (if (global.get $gave_up) (then
              (global.set $gave_up (i32.const 0))
              (i32.store (global.get $at.hooks_done) (i32.const {done}))
              (return (global.get $HOOK_GAVE_UP))))""")
    lines.append("(global.get $PAUSED))")
    return "\n".join(lines)


def _with_constants(code: str, placement: Placement) -> str:
    """The hand-written text reads Python's constants as if they were globals."""
    constants = {name: value for name, value in vars(layout).items() if isinstance(value, int)}
    constants |= {reason.name: reason.value for reason in Reason}
    constants |= {f"at.{name}": address for name, address in layout.AT._asdict().items()}
    constants |= {
        "INSTRUCTION_BYTES": isa.ENCODING.size,
        "CHANGE_BYTES": layout.CHANGE_FORMAT.size,
        "COUNTS_BYTES": layout.COUNTS_FORMAT.size,
        "HIGHEST_SP": layout.STACK + 4 * layout.MAX_STACK,
        "HIGHEST_RP": layout.RETURNS + 4 * layout.MAX_RETURNS,
    }

    def replace(match: re.Match[str]) -> str:
        name = match[1]
        return f"(i32.const {placement.of(constants[name])})" if name in constants else match[0]

    return re.sub(r"\(global\.get \$([\w.]+)\)", replace, code)
