"""The `Backend` that runs modules in wasmtime."""

from collections.abc import Callable, Sequence
from typing import Any

from retrovm.devices.base import Device
from retrovm.native import layout, modules
from retrovm.native.runtime import Instance, Runtime
from retrovm.native.translated import RegionSet
from retrovm.rom import Rom
from retrovm.vm import Cpu

_modules: dict[str, modules.Module] = {}  # All units of one class share their compiled code.


def load_hardware() -> bool:
    try:
        modules.hardware()
    except modules.Error:  # A host may forbid executable memory.
        return False
    return True


def start(
    cpu: Cpu, rom: Rom, devices: Sequence[Device], is_eager: bool
) -> tuple[Runtime, RegionSet] | None:
    try:
        native = Runtime(cpu, rom.code, devices)
    except modules.Error:  # wasmtime reserves gigabytes of addresses, which a host may refuse.
        return None
    return native, RegionSet(cpu, rom.identity, native, is_eager)


def functions(
    unit: object, names: Sequence[str], module_name: str | None, text: Callable[[], str]
) -> list[Callable[..., Any]] | None:
    try:
        instance = Instance(_module(module_name, text))
    except modules.Error:
        return None
    instance.take_in(layout.place_memories(layout.memories_of(unit), start=0)[0])
    return [instance.function(name) for name in names]


def _module(name: str | None, text: Callable[[], str]) -> modules.Module:
    if not name:
        return modules.compile_text(text())
    if name not in _modules:
        _modules[name] = modules.cached_module(name, text)
    return _modules[name]
