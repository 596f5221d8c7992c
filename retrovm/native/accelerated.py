"""Runs one object of the subset, such as the picture's composer, in a module of its own."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from retrovm.native import layout, prebuilt

if TYPE_CHECKING:
    from retrovm.native.modules import Module

_modules: "dict[str, Module]" = {}  # All units of one class share their compiled code.


def accelerate(unit: object, *names: str) -> list[Callable[..., Any]]:
    """Those methods as WebAssembly, or as they are where wasmtime cannot run.

    All of the unit's state must be in attributes that are a `Memory`. They move into the module.
    """
    methods = [getattr(unit, name) for name in names]
    try:
        from retrovm.native import modules, runtime
    except (ImportError, OSError, RuntimeError):
        return methods
    try:
        instance = runtime.Instance(_module(unit, names))
    except modules.Error:  # A host may refuse executable memory, or gigabytes of addresses.
        return methods
    instance.take_in(layout.place_memories(layout.memories_of(unit), start=0)[0])
    return [instance.function(name) for name in names]


def _module(unit: object, names: Sequence[str]) -> "Module":
    from retrovm.native import modules

    if not type(unit).__module__.startswith("retrovm."):  # No digest covers its source.
        return modules.compile_text(text(unit, names))
    name = module_name(unit, names)
    if name not in _modules:
        _modules[name] = modules.cached_module(name, partial(text, unit, names))
    return _modules[name]


def module_name(unit: object, names: Sequence[str]) -> str:
    sizes = [memory.size for memory in layout.memories_of(unit)]
    return f"{type(unit).__name__}-{prebuilt.digest(*names, *sizes)}.wasm"


def text(unit: object, names: Sequence[str]) -> str:
    from retrovm.native.subset import Place, Translator

    places, data_start = layout.place_memories(layout.memories_of(unit), start=0)
    sized = {memory: Place(base, memory.size) for memory, base in places.items()}
    translator = Translator(sized, data_start)
    exports = [translator.export(name, getattr(unit, name)) for name in names]
    pages = translator.data_end // layout.PAGE_BYTES + 1
    return f"""(module (memory (export "memory") {pages} {pages})
        {translator.text()} {" ".join(exports)})"""
