"""From listings to a ROM, by way of a cache, so that a large program is compiled only once."""

import json
import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from retrovm.basic.sources import Listing
from retrovm.errors import Diagnostic, RetroError, SourceError, Warn, printable
from retrovm.rom import Rom
from retrovm.system import cache, collector, progress

if TYPE_CHECKING:
    from retrovm.assembler.items import Assembly

MAX_WARNINGS_SHOWN = 100
# The parts of the package that decide what a program compiles to.
COMPILER_SOURCES = (
    "asm.py", "assembler", "basic", "charset.py", "devices", "errors.py", "formats", "input.py",
    "isa.py", "memory.py", "rom.py", "stock", "symbols.py", "system",
)  # fmt: skip


def assembly(listings: Sequence[Listing]) -> str:
    return str(_translate(listings, lambda _: None, strict=False))


def _show_notes(listings: Sequence[Listing], warn: Warn) -> None:
    """They come before the compiler runs, because a wrong guess may be why it fails."""
    if notes := listings[0].notes[:MAX_WARNINGS_SHOWN]:
        warn("\n".join(f"retrovm: {printable(note)}" for note in notes))


def _translate(listings: Sequence[Listing], warn: Warn, strict: bool) -> "Assembly":
    from retrovm.basic.compiler import translate
    from retrovm.basic.unit import Advice

    code, warnings = translate(listings)
    mistakes = [warning for warning in warnings if not isinstance(warning, Advice)]
    if strict and mistakes:
        raise SourceError([w._replace(severity="error") for w in mistakes[:MAX_WARNINGS_SHOWN]])
    if warnings:
        warn(_summary(warnings))
    return code


def rom(listings: Sequence[Listing], warn: Warn, strict: bool) -> Rom:
    """The cache is only ever a help: whatever goes wrong with it, the program is compiled."""
    _show_notes(listings, warn)
    key = f"BASIC {cache.source_digest(*COMPILER_SOURCES)} {listings!r}"
    if cached := _read_cache(key):
        built, messages = cached
        if not (strict and messages):
            for message in messages:
                warn(message)
            return built

    messages = []
    built = _compile(listings, messages.append, strict)
    for message in messages:
        warn(message)
    _write_cache(key, built, messages)
    return built


def uncached_rom(listings: Sequence[Listing], warn: Warn, strict: bool) -> Rom:
    _show_notes(listings, warn)
    return _compile(listings, warn, strict)


def _compile(listings: Sequence[Listing], warn: Warn, strict: bool) -> Rom:
    from retrovm.basic.compiler import link

    with collector.paused(), progress.task():
        return link(_translate(listings, warn, strict), listings[0].file)


def _read_cache(key: str) -> tuple[Rom, list[str]] | None:
    """An entry is a line of JSON with the compiler's messages, and then the ROM."""
    entry = cache.read(key)
    if entry is None:
        return None
    messages, _, rom_bytes = entry.partition(b"\n")
    try:
        return Rom.from_bytes(rom_bytes), json.loads(messages)
    except (RetroError, ValueError):
        return None


def _write_cache(key: str, built: Rom, messages: list[str]) -> None:
    with suppress(RetroError):  # A ROM that is too large for a file can still run.
        cache.write(key, json.dumps(messages).encode() + b"\n" + built.to_bytes(zlib.Z_BEST_SPEED))


def _summary(warnings: list[Diagnostic]) -> str:
    lines = [str(warning) for warning in warnings[:MAX_WARNINGS_SHOWN]]
    if len(warnings) > MAX_WARNINGS_SHOWN:
        lines.append(f"and {len(warnings) - MAX_WARNINGS_SHOWN} more warnings")
    return "\n".join(lines)
