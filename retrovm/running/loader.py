"""From whatever the user names to a ROM, and to the state or recording that it starts from."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from retrovm.common import files
from retrovm.common.errors import RetroError, Warn, suggestion
from retrovm.common.reader import HEAD_BYTES as HEAD_BYTES  # The first release had it here.
from retrovm.common.reader import InputFile, Reader
from retrovm.core.state import Snapshot
from retrovm.devices.host import Host
from retrovm.machine import Machine
from retrovm.rom import Rom
from retrovm.running import catalogue, saving, unpacked
from retrovm.running.desktop import DesktopHost, ReadOnlyHost, bundled_folder
from retrovm.running.saving import Recording, SavedFile


class Program(NamedTuple):
    rom: Rom
    origin: Path  # The ROM came from this file, which decides what it may read and where it saves.


class SavedRun(NamedTuple):
    """A state or a recording, with the program that runs it."""

    program: Program
    state: Snapshot | None
    replay: Recording | None


def bundled_roms() -> dict[str, Path]:
    return {path.stem: path for path in sorted(bundled_folder().glob("*.rom"))}


def locate(name: str | Path, reader: Reader | None = None, warn: Warn = lambda _: None) -> Path:
    """The file of that name, the one program in that folder or zip, or else the bundled ROM.

    Raises SeveralPrograms for a folder or a zip that holds more."""
    path, bundled = Path(name), bundled_roms()
    if str(name).lower() in bundled and not os.path.isfile(path):  # noqa: PTH113 - never raises
        return bundled[str(name).lower()]
    reader = reader or Reader()
    inner = unpacked.inner_path(path, reader)
    if not os.path.lexists(inner):
        beside = [path.parent / other.name for other in files.children(inner.parent)]
        known = [*bundled, *map(str, beside)]
        alike = " or ".join(f"'{other}'" for other in beside if other.stem == path.name)
        meant = f"; did you mean {alike}?" if alike else ""
        raise RetroError(f"{path}: no such file{meant or suggestion(str(name), known)}")
    if catalogue.is_collection(inner):
        return catalogue.only_program(inner, reader, warn)
    return inner


def load_rom(
    path: Path,
    inputs: list[Path] | None = None,
    warn: Warn = lambda _: None,
    strict: bool = False,
    reader: Reader | None = None,
    defines: Mapping[str, int | str] | None = None,
) -> Rom:
    """`inputs` collects the files that are read, even when a build fails."""
    inputs = [] if inputs is None else inputs
    reader = reader or Reader()
    file = reader.read(path)
    if defines and (file.is_saved_run or file.is_rom or is_basic(file, defines)):
        raise RetroError(f"{path}: -D is only for an assembly source")
    if file.is_saved_run:
        inputs.append(path)
        return _program_of(parse_saved(file), None, reader).rom
    if file.is_rom:
        inputs.append(path)
        return Rom.from_bytes(reader.read_bytes(path), str(path))
    # The compilers are imported only here, so that a built ROM starts quickly.
    if is_basic(file, defines):
        from retrovm.basic import build, sources

        return build.rom(sources.read([path], inputs, reader), warn, strict)

    from retrovm.asm import assemble
    from retrovm.assembler.source_files import SourceFiles

    source_files = SourceFiles(already_read={path: file.data})
    source_files.paths = inputs
    return assemble(path, defines=defines, warn=warn, files=source_files)


def is_basic(file: InputFile, defines: Mapping[str, int | str] | None = None) -> bool:
    """Assembly may have any name, so text that only looks like BASIC must fail to assemble."""
    if not file.is_basic_by_look:
        return file.is_basic

    from retrovm.asm import assemble

    try:
        assemble(file.text(), path=file.path, defines=defines)
    except RetroError:
        return True
    return False


def parse_saved(file: InputFile) -> SavedFile:
    """For a file that is known to be a state or a recording."""
    return SavedFile(saving.FORMATS[file.type], file.data, str(file.path))


def open_saved(
    file: SavedFile, beside: Program | None = None, reader: Reader | None = None
) -> SavedRun:
    """It runs on the program `beside` it if that is unchanged, and else on its own ROM."""
    if beside and file.suits(beside.rom):
        program = beside
    else:
        program = _program_of(file, beside, reader or Reader())
    content = file.unpack(program.rom)
    if isinstance(content, Snapshot):
        return SavedRun(program, content, None)
    return SavedRun(program, None, content)


def first_release_build(file: SavedFile, source: InputFile) -> Rom | None:
    """The ROM that a version 1 file names, if the first release built it from that source."""
    if file.rom or source.is_rom or source.is_saved_run:
        return None

    from retrovm.running import first_release

    return first_release.build(source.path, file.title, file.identity)


def load(
    name: str | Path,
    *,
    saves: str | Path | None = None,
    assets: str | Path | None = None,
    **options: Any,
) -> Machine:
    """A machine for anything that `retrovm` runs. It can load the files beside its program."""
    reader = Reader()
    file = reader.read(locate(name, reader))
    if "host" not in options:
        options["host"] = _host(
            file.path, _folder("saves", saves), _folder("assets", assets), reader
        )
    elif saves is not None or assets is not None:
        raise RetroError("a host brings its own files, so it cannot go with saves or assets")
    if file.is_saved_run:
        return _load_saved(parse_saved(file), options)
    return Machine(load_rom(file.path, reader=reader), **options)


def _folder(option: str, name: str | Path | None) -> Path | None:
    if name is None:
        return None
    if not isinstance(name, str | os.PathLike):
        raise RetroError(f"{option} must name a folder, not {name!r}")
    if os.path.isfile(name):  # noqa: PTH113 - never raises
        raise RetroError(f"{name}: {option} must name a folder, and this is a file")
    return Path(name)


def _host(program: Path, saves: Path | None, assets: Path | None, reader: Reader) -> Host:
    """Its date stands still even with a save folder, so that a script's runs repeat."""
    files.check_folder(assets)
    if saves:
        return DesktopHost(program, saves, assets, Host().now(), reader=reader)
    return ReadOnlyHost(program, assets, reader=reader)


def _load_saved(file: SavedFile, options: dict[str, Any]) -> Machine:
    for option in ("seed", "parameters", "clock"):
        if options.get(option) is not None:
            raise RetroError(f"{file.name}: a {file.format.noun} brings its own {option}")
    program, state, replay = open_saved(file)
    if replay:
        options |= {"seed": replay.seed, "parameters": replay.parameters, "clock": replay.clock}
        state = replay.state
    machine = Machine(program.rom, **options)
    if state:
        machine.restore(state)
    if replay:
        machine.insert_tape(replay.tape)
    return machine


def _program_of(file: SavedFile, beside: Program | None, reader: Reader) -> Program:
    """The ROM that a file holds, or else the one that it names."""
    if file.rom:
        return Program(file.rom, Path(file.name))

    from retrovm.running import first_release

    for name, rom in first_release.bundled_roms().items():
        if file.suits(rom):
            return Program(rom, bundled_roms().get(name, Path(file.name)))
    if beside and (built := first_release_build(file, reader.peek(beside.origin))):
        return Program(built, beside.origin)

    noun = file.format.noun
    if not beside:
        option = "--load-state" if file.format is saving.STATE else "--replay"
        raise RetroError(
            f"{file.name}: this {noun} is from retrovm 0.1, and does not hold its ROM; "
            f"name its program, and then {option} {file.name}"
        )
    raise RetroError(
        f"{file.mismatch_with(beside.rom)}. It is from retrovm 0.1, "
        "and needs that ROM, or its source as it was then"
    )
