"""Describes a machine that has just been switched on, for `page/machine.js` to run."""

import json

from retrovm import charset, faults, isa
from retrovm.devices import screens, storage
from retrovm.errors import RetroError, printable
from retrovm.input import BACKSPACE, ENTER, TYPING_UNTIL
from retrovm.machine import NEVER, Machine
from retrovm.memory import Memory
from retrovm.native import layout, prebuilt
from retrovm.native.layout import REGISTER_FORMAT, WEB, Registers
from retrovm.symbols import MAX_CALLS_SHOWN, SourceMap
from retrovm.system import cache
from retrovm.vm import MAX_CAUSE
from retrovm.web import blobs
from retrovm.web.image import image_of


def describe(machine: Machine) -> dict[str, object]:
    """The page sets the seed. All else about the run is in here."""
    facts = {
        "registers": WEB.at._asdict(),
        "memory": WEB.memory,
        "memoryEnd": WEB.memory + machine.memory.size + layout.OVERREAD_BYTES,
        "code": WEB.of(layout.CODE),
        "stack": WEB.of(layout.STACK),
        "returnStack": WEB.of(layout.RETURNS),
        "text": screens.TEXT,
        "caret": screens.CARET,
        "typingUntil": TYPING_UNTIL,
        "haltCycles": isa.BY_MNEMONIC["halt"].cycles,
        "characters": charset.CHARACTERS,
        "keys": charset.CODES | {"\n": ENTER, "\b": BACKSPACE},
        "resources": [resource._asdict() for resource in storage.BY_ADDRESS.values()],
        "faults": _fault_facts(machine),
    }
    return {
        "module": json.loads(_module()),
        "image": image_of(_blocks(machine)),
        "facts": blobs.pack(json.dumps(facts, separators=(",", ":")).encode()),
    }


def _module() -> bytes:
    name = prebuilt.page_name()
    if content := prebuilt.read(name) or cache.read(name):
        return content
    try:
        from retrovm.web import module  # This loads wasmtime.
    except (ImportError, OSError, RuntimeError) as error:
        raise RetroError(
            f"a page is built with wasmtime, which cannot be loaded: {error}\n"
            "Try 'pip install wasmtime'."
        ) from None
    content = module.build()
    cache.write(name, content)
    return content


def _fault_facts(machine: Machine) -> dict[str, object]:
    rom = machine.rom
    checks = faults.RuntimeChecks(machine.memory).by_routine()
    return {
        "maxCause": MAX_CAUSE,
        "maxCallsShown": MAX_CALLS_SHOWN,
        "instructionBytes": isa.ENCODING.size,
        "opcodes": {name: isa.BY_MNEMONIC[name].opcode for name in ("fail", "sys")},
        "characters": [printable(character) for character in charset.CHARACTERS],
        "services": [(name, faults.address_arguments(name)) for name in rom.services],
        "isBasic": rom.map.is_basic,
        "runtimeChecks": [(name, faults.cells_taken(check)) for name, check in checks.items()],
        "unnamedArgument": faults.UNNAMED_ARGUMENT,
        "notes": [(address, printable(text)) for address, text in rom.map.notes],
        "places": _places(rom.map),
    }


def _blocks(machine: Machine) -> dict[int, bytes]:
    rom = machine.rom
    for name in rom.services:
        if name not in layout.PORT_NUMBERS:
            raise RetroError(f"the service '{name}' is plain Python, which a page cannot run")
    targets = bytearray(len(machine.cpu.program))
    for address in rom.targets:
        targets[address] = 1
    registers = Registers(
        cycles=0,
        limit=NEVER,
        deadline=machine.clock,
        clock=machine.clock,
        frames=0,
        last_frame=NEVER,
        plan_end=0,
        is_latched=False,
        was_busy=False,
        pc=rom.entry,
        sp=WEB.of(layout.STACK),
        rp=WEB.of(layout.RETURNS),
        random=0,
        memory_size=machine.memory.size,
        code_length=len(machine.cpu.program),
        jit_countdown=NEVER,
        work_left=NEVER,
    )
    return {
        WEB.memory: _without_stock(machine.memory),
        WEB.of(layout.REGISTERS): REGISTER_FORMAT.pack(*registers),
        WEB.of(layout.PORTS): bytes(layout.PORT_NUMBERS[name] for name in rom.services),
        WEB.of(layout.CODE): rom.code,
        WEB.of(layout.TARGETS): bytes(targets),
    }


def _without_stock(memory: Memory) -> bytes:
    """The module has the stock tiles and palettes already, and the page puts them back."""
    content = bytearray(memory.view)
    for address, stock in screens.stock_contents():
        content[address : address + len(stock)] = bytes(len(stock))
    return bytes(content)


def _places(source_map: SourceMap) -> list[tuple[int, str, str, bool, bool]]:
    """From each address up to the next: the place, the routine, is it library code, and hidden?"""
    starts = {0, *(span.address for span in source_map.spans)}
    starts.update(label.value for label in source_map.labels)
    rows: list[tuple[int, str, str, bool, bool]] = []
    for address in sorted(starts):
        place = source_map.place(address)
        is_hidden = place.library and source_map.is_basic
        routine = printable(source_map.routine(address))
        row = (address, printable(str(place)), routine, place.library, is_hidden)
        if not rows or rows[-1][1:] != row[1:]:
            rows.append(row)
    return rows
