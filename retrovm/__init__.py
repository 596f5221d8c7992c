"""A dual-screen retro handheld. These names are the public API; docs/python.md describes it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from retrovm.asm import assemble
    from retrovm.debugger.debugger import Debugger
    from retrovm.errors import RetroError, SourceError
    from retrovm.host.load import load
    from retrovm.machine import Machine
    from retrovm.replay.state import Snapshot
    from retrovm.rom import Rom

__version__ = "0.3.0"
__all__ = [
    "Debugger",
    "Machine",
    "RetroError",
    "Rom",
    "Snapshot",
    "SourceError",
    "assemble",
    "load",
]

# Each is imported on first use, so that running a built ROM does not load the assembler.
_HOMES = {
    "Debugger": "debugger.debugger",
    "Machine": "machine",
    "RetroError": "errors",
    "Rom": "rom",
    "Snapshot": "replay.state",
    "SourceError": "errors",
    "assemble": "asm",
    "load": "host.load",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'retrovm' has no attribute {name!r}")
    return getattr(import_module(f"retrovm.{_HOMES[name]}"), name)
