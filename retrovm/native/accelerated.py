"""Runs one object of the subset, such as the picture's composer, in a module of its own."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from retrovm.memory import Memory
from retrovm.native import layout
from retrovm.system import cache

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
    places, data_start = layout.place_memories(layout.memories_of(unit), start=0)
    digest = cache.source_digest("picture", "sound")
    key = f"{type(unit).__qualname__} {names} {digest} {modules.version()}"
    try:
        if key not in _modules:
            _modules[key] = modules.cached_module(key, partial(_text, methods, places, data_start))
        instance = runtime.Instance(_modules[key])
    except modules.Error:  # wasmtime reserves gigabytes of addresses, which a host may refuse.
        return methods
    instance.take_in(places)
    return [instance.function(name) for name in names]


def _text(
    methods: Sequence[Callable[..., object]], places: dict[Memory, int], data_start: int
) -> str:
    from retrovm.native.subset import Place, Translator

    sized = {memory: Place(base, memory.size) for memory, base in places.items()}
    translator = Translator(sized, data_start)
    exports = [translator.export(method.__name__, method) for method in methods]
    pages = translator.data_end // layout.PAGE_BYTES + 1
    return f"""(module (memory (export "memory") {pages} {pages})
        {translator.text()} {" ".join(exports)})"""
