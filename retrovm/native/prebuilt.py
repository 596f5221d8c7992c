"""The portable modules that were built with the package, by tools/build_modules.py.

A module's file name has the digest of the sources that make it, so a stale one is never found.
"""

import hashlib
from contextlib import suppress

from retrovm.devices.registry import TRANSLATED_SERVICES
from retrovm.system import cache

FOLDER = cache.PACKAGE / "native" / "built"
SOURCES = (
    "native", "devices", "picture", "replay", "sound", "stock", "charset.py", "errors.py",
    "faults.py", "input.py", "isa.py", "memory.py", "rom.py", "symbols.py", "vm.py",
    "formats/container.py", "formats/rom_file.py",
    "web/blobs.py", "web/image.py", "web/module.py", "web/page.wat",
)  # fmt: skip


def digest(*facts: object) -> str:
    """Of all that decides a module. `facts` are what the sources alone do not tell."""
    services = [service.name for service in TRANSLATED_SERVICES]
    summary = repr((cache.source_digest(*SOURCES), services, facts))
    return hashlib.sha256(summary.encode()).hexdigest()[:32]


def hardware_name() -> str:
    return f"hardware-{digest()}.wasm"


def page_name() -> str:
    return f"page-{digest()}.json"


def read(name: str) -> bytes | None:
    with suppress(OSError):
        return (FOLDER / name).read_bytes()
    return None
