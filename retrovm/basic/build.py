"""From listings to a ROM, by way of a cache, so that a large program is compiled only once."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import construct as c

from retrovm.basic.sources import Listing
from retrovm.common import files
from retrovm.common.container import MAX_BODY_BYTES, Format, blob, text
from retrovm.common.errors import Diagnostic, RetroError, SourceError, Warn, printable
from retrovm.rom import Rom

CACHED_PROGRAMS = 200
MAX_WARNINGS_SHOWN = 100
ENTRY = Format(
    "cache entry",
    b"RVM\x1aBAS\n",
    1,
    c.Struct("warnings" / text(MAX_BODY_BYTES), "rom" / blob(MAX_BODY_BYTES), c.Terminated),
)


def assembly(listings: Sequence[Listing], warn: Warn, strict: bool) -> str:
    from retrovm.basic.compiler import translate

    if notes := listings[0].notes[:MAX_WARNINGS_SHOWN]:
        warn("\n".join(f"retrovm: {printable(note)}" for note in notes))
    code, warnings = translate(listings)
    if strict and warnings:
        raise SourceError([w._replace(severity="error") for w in warnings[:MAX_WARNINGS_SHOWN]])
    if warnings:
        warn(_summary(warnings))
    return code


def rom(listings: Sequence[Listing], warn: Warn, strict: bool) -> Rom:
    """The cache is only ever a help: whatever goes wrong with it, the program is compiled."""
    name = _cache_name(listings)
    with suppress(RetroError):
        path = files.user_folder("cache") / name
        entry = ENTRY.parse(files.read_bytes(path), str(path))
        if not (strict and entry.warnings):
            cached = Rom.from_bytes(entry.rom)
            if entry.warnings:
                warn(entry.warnings)
            return cached

    from retrovm.basic.compiler import link

    said: list[str] = []
    built = link(assembly(listings, said.append, strict), listings[0].file)
    for warnings in said:
        warn(warnings)
    with suppress(OSError, RetroError):
        path = files.user_folder("cache") / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = ENTRY.build({"warnings": "\n".join(said), "rom": built.to_bytes()})
        files.write_whole(path, content)
        entries = sorted(path.parent.glob("*.compiled"), key=lambda entry: -entry.stat().st_mtime)
        for old in entries[CACHED_PROGRAMS:]:
            old.unlink()
    return built


def _summary(warnings: list[Diagnostic]) -> str:
    more = len(warnings) - MAX_WARNINGS_SHOWN
    rest = [f"and {more} more warnings"] if more > 0 else []
    return "\n".join([*map(str, warnings[:MAX_WARNINGS_SHOWN]), *rest])


def _cache_name(listings: Sequence[Listing]) -> str:
    """Named after the program, and after the code of the retrovm that compiles it."""
    digest = hashlib.sha256(ascii(listings).encode())
    package = Path(__file__).parent.parent
    for source in sorted([*package.rglob("*.py"), *package.rglob("*.asm")]):
        digest.update(source.read_bytes())
    return f"{digest.hexdigest()[:32]}.compiled"
