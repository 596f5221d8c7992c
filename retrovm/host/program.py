"""Opens whatever the user names. Every command and front end starts from the `Program` it gives."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from retrovm.devices.host import Host
from retrovm.errors import RetroError, SourceError, printable, some_of, suggestion
from retrovm.formats.file_types import MAP_SUFFIXES, FileType
from retrovm.host import catalogue, file_index, input_files, unpacked, upgrade
from retrovm.host.input_files import InputFile
from retrovm.host.location import Location, OpenOptions, bundled_roms
from retrovm.replay.recording import Recording
from retrovm.replay.state import Snapshot
from retrovm.rom import Rom
from retrovm.system import files

if TYPE_CHECKING:
    from retrovm.asm import TestBuild, TestCase
    from retrovm.assembler.source_files import SourceFiles
    from retrovm.basic.sources import Listing
    from retrovm.host.named_files import NamedFiles
    from retrovm.host.saved_runs import SavedFile

DEFAULTS = OpenOptions()


@dataclass(frozen=True, eq=False)
class Program:
    """A ROM, with all that is known of where it came from."""

    path: Path  # This file or folder was opened.
    rom: Rom
    location: Location  # For a state or a recording, this may be where its program lies.
    sources: Sequence[Path] = ()  # The ROM was made from these files.
    listings: Sequence["Listing"] = ()  # BASIC has its own, and then those that EXEC reaches.
    warnings: Sequence[str] = ()
    start: Snapshot | Recording | None = field(default=None, repr=False)

    @classmethod
    def of_rom(cls, rom: Rom, path: Path) -> "Program":
        """A ROM that came from no file. It sees none, and its saves last as long as its run."""
        options = OpenOptions(saves_in_memory=True)
        return cls(path, rom, Location(path, FileType.ROM, options, sees_folder=False))

    @cached_property
    def named_files(self) -> "NamedFiles":
        from retrovm.host import named_files  # Most runs never ask.

        return (
            named_files.of_listings(self.listings)
            if self.listings
            else named_files.of_rom(self.rom)
        )

    @property
    def package(self) -> Mapping[str, bytes]:
        return self.listings[0].package if self.listings else {}

    @property
    def carried_programs(self) -> list[str]:
        """The files of the other BASIC programs that are compiled into its ROM."""
        sources = [source.name for source in self.rom.map.sources if not source.library]
        return sources[1:] if self.rom.map.is_basic else []

    @property
    def inputs(self) -> list[Path]:
        """No output may ever replace one of these."""
        paths = [self.path, self.location.path, *self.sources, *self.location.options.extra_files]
        return [*paths, unpacked.on_disk(self.path)]

    def listing_to_save(self, running: str) -> "Listing":
        for listing in self.listings:
            if listing.name == running:
                return listing
        raise RetroError("a ROM, a state or a recording does not hold a program's text")


class Located(NamedTuple):
    path: Path
    warnings: Sequence[str] = ()


class SourceWithTests(NamedTuple):
    path: Path
    build: "TestBuild"
    sources: Sequence[Path]
    warnings: Sequence[str]

    def case_called(self, name: str) -> "TestCase":
        cases = {case.name: case for case in self.build.cases}
        if name not in cases:
            known = some_of([f"'{other}'" for other in cases]) or "none"
            hint = printable(suggestion(name, cases)) or f"; it has {known}"
            raise RetroError(f"{self.path} has no test '{name}'{hint}")
        return cases[name]


def open_program(name: str | Path, options: OpenOptions = DEFAULTS) -> Program:
    """Raises SeveralPrograms for a folder or a zip that holds more than one.

    Any RetroError has the warnings so far as its notes. A SourceError also lists the sources."""
    if options.test is not None:
        return _open_at_test(name, checked(options), options.test)
    warnings: list[str] = []
    with _noting(warnings):
        options = checked(options)
        located = locate(name)
        warnings += located.warnings
        file = input_files.read(located.path)
        is_basic = file.is_basic if options.is_basic is None else options.is_basic
        if options.defines and (is_basic or not file.is_source):
            raise RetroError(f"{file.path}: -D is only for an assembly source")
        location = Location.of(file, options)
        if file.is_saved_run and options.is_basic is None:
            program = _of_saved_run(_parse_saved(file), file, options, named=None)
        elif file.is_rom and options.is_basic is None:
            program = Program(file.path, _read_rom(file), location, [file.path])
        elif is_basic:
            program = _compile(file, location, warnings)
        else:
            program = _assemble(file, location, warnings)
    return replace(program, warnings=[*warnings, *program.warnings])


def open_tests(name: str | Path, defines: Mapping[str, int | str]) -> SourceWithTests:
    """An assembly source, or that of a bundled ROM. It raises as `open_program` does."""
    from retrovm.asm import assemble_tests

    warnings: list[str] = []
    with _noting(warnings):
        located = locate(name, bundled_suffix=".asm")
        warnings += located.warnings
        file = input_files.read(located.path)
        if not file.is_source:
            raise RetroError(f"{file.path}: tests are no part of a ROM; name its .asm source")
        if file.is_basic:
            raise RetroError(f"{file.path}: this is BASIC, and only assembly has tests")
        with _assembling(file) as sources:
            build = assemble_tests(file.path, defines=defines, warn=warnings.append, files=sources)
    return SourceWithTests(file.path, build, sources.paths, warnings)


def _open_at_test(name: str | Path, options: OpenOptions, test: str) -> Program:
    """As under `retrovm test`, it has no files, saves or date but those that the options give."""
    source = open_tests(name, options.defines)
    rom = replace(source.build.rom, entry=source.case_called(test).entry)
    options = options._replace(saves_in_memory=not options.saves, date=options.date or Host().now())
    location = Location(source.path, FileType.OTHER, options, sees_folder=False)
    return Program(source.path, rom, location, source.sources, (), source.warnings)


def open_saved_run(path: Path, file_type: FileType, named: Program) -> Program:
    """A state or a recording that the user names with a program, whose files and saves it gets."""
    file = input_files.read(path)
    saved = _parse_saved(file._replace(type=file_type))
    if saved.suits(named.rom):
        return replace(named, warnings=(), start=saved.unpack(named.rom))
    return _of_saved_run(saved, file, named.location.options, named)


def open_slot(path: Path, running: Program) -> Program:
    """The user has not named a slot's file, so a state of another program is opened by itself."""
    program = open_saved_run(path, FileType.STATE, running)
    return program if _is_state_of(path, program.rom, running) else open_program(path)


def holds_state_of(path: Path, running: Program) -> bool:
    """Whether a slot's file is a state of this program, or of an earlier build of it."""
    with suppress(RetroError):
        return _is_state_of(path, open_saved_run(path, FileType.STATE, running).rom, running)
    return False


def _is_state_of(path: Path, rom: Rom, running: Program) -> bool:
    if rom is running.rom:
        return True
    beside = _program_beside(path, rom)
    return beside is not None and files.is_same_file(beside.path, running.location.path)


def open_as_first_released(
    name: str | Path, options: OpenOptions, saved_run: Path
) -> Program | None:
    """A version 1 state or recording must open even if its source is one that no longer builds."""
    with suppress(RetroError):
        source, file = input_files.peek(locate(name).path), input_files.read(saved_run)
        saved = _parse_saved(file) if file.is_saved_run and source.is_source else None
        if saved and not saved.rom:
            rom = upgrade.first_release_rom(saved.identity, saved.title, source.path)
            if rom:
                return Program(source.path, rom, Location.of(source, options), [source.path])
    return None


def locate(name: str | Path, bundled_suffix: str = ".rom") -> Located:
    """The file of that name, the one program in that folder or zip, or else the bundled ROM."""
    path, bundled = Path(name), bundled_roms()
    if str(name).lower() in bundled and not os.path.isfile(path):  # noqa: PTH113 - never raises
        return Located(bundled[str(name).lower()].with_suffix(bundled_suffix))
    inner = unpacked.inner_path(path)
    if not os.path.lexists(inner):
        beside = [path.parent / other.name for other in files.children(inner.parent)]
        known = [*bundled, *map(str, beside)]
        alike = " or ".join(f"'{other}'" for other in beside if other.stem == path.name)
        meant = f"; did you mean {alike}?" if alike else ""
        raise RetroError(f"{path}: no such file{meant or suggestion(str(name), known)}")
    if not catalogue.is_collection(inner):
        return Located(inner)
    found = catalogue.search(inner)
    return Located(found.only_program(), found.warnings)


@contextmanager
def _noting(warnings: list[str]) -> Iterator[None]:
    try:
        yield
    except RetroError as error:
        for warning in warnings:
            error.add_note(warning)
        raise


def checked(options: OpenOptions) -> OpenOptions:
    """Raises RetroError for a folder or a file that will not do."""
    files.check_folder(options.assets)
    if options.saves:
        files.check_name(options.saves)
    extra_files = tuple(map(unpacked.inner_path, options.extra_files))
    for file in map(input_files.read, extra_files):
        is_listing = file.type is FileType.OTHER and file.is_basic
        is_art = file.path.suffix.lower() in (".png", *MAP_SUFFIXES)
        if not (is_listing or is_art or file.type is FileType.PTC):
            raise RetroError(
                f"{file.path}: --with takes a listing, a .PTC file, a PNG picture or a Tiled map"
            )
    return options._replace(extra_files=extra_files)


# The compilers and the readers of saved runs are imported late, so that a built ROM starts quickly.


def _compile(file: InputFile, location: Location, warnings: list[str]) -> Program:
    from retrovm.host import basic_builds, listings

    sources = [file.path, *location.options.more_images]
    if file.type is FileType.OTHER:
        sources += listings.package_beside(file.path).values()
    try:
        first = listings.read(file, location.options.more_images)
        chain, paths = listings.with_chained(first, location)
        sources += paths
        build = basic_builds.rom if location.options.is_cached else basic_builds.uncached_rom
        rom = build(chain, warnings.append, location.options.strict)
    except SourceError as error:
        error.sources = sources
        raise
    return Program(file.path, rom, location, sources, chain)


def _assemble(file: InputFile, location: Location, warnings: list[str]) -> Program:
    from retrovm.asm import assemble

    with _assembling(file) as sources:
        rom = assemble(
            file.path, defines=location.options.defines, warn=warnings.append, files=sources
        )
    return Program(file.path, rom, location, sources.paths)


@contextmanager
def _assembling(file: InputFile) -> Iterator["SourceFiles"]:
    from retrovm.assembler.source_files import SourceFiles

    sources = SourceFiles(already_read={file.path: file.data})
    try:
        yield sources
    except SourceError as error:
        error.sources = sources.paths
        raise


def _read_rom(file: InputFile) -> Rom:
    return Rom.from_bytes(file.data, str(file.path))


def _parse_saved(file: InputFile) -> "SavedFile":
    from retrovm.formats import states
    from retrovm.host.saved_runs import SavedFile

    return SavedFile(states.FORMATS[file.type], file.data, str(file.path))


def _of_saved_run(
    saved: "SavedFile", file: InputFile, options: OpenOptions, named: Program | None
) -> Program:
    """It has the files and saves of the program that is named with it, or that lies beside it."""
    rom = saved.rom or _first_release_rom(saved, named)
    uses_files = not {"load_file", "save_file", "save_any"}.isdisjoint(rom.services)
    warnings = []
    if named:
        location = named.location
        warnings.append(
            f"retrovm: {file.path} runs its own ROM, which differs from that of {named.path}"
        )
    elif beside := _program_beside(file.path, rom):
        location = Location.of(beside, options)
        if uses_files and not options.saves:
            warnings.append(f"retrovm: {file.path} uses the files and saves of {beside.path}")
    else:
        location = replace(Location.of(file, options), stranger=rom.identity)
        if uses_files and not options.saves:
            warnings.append(
                f"retrovm: {file.path} has no program beside it, so it sees no files and keeps its "
                f"own saves; for a program's, run: retrovm PROGRAM {_option_for(saved)} {file.path}"
            )
    return Program(file.path, rom, location, [file.path], (), warnings, saved.unpack(rom))


def _program_beside(path: Path, rom: Rom) -> InputFile | None:
    """A ROM bears the name of the source that it starts in, which comes before its namesakes."""
    source = Path(rom.map.place(rom.entry).file)
    name = file_index.disk_name(source)
    paths = [each for each in files.children(path.parent) if file_index.disk_name(each) == name]
    heads = [head for head in map(input_files.peek, paths) if not head.is_saved_run]
    exact = [head for head in heads if head.path.suffix.lower() == source.suffix.lower()]
    namesakes = sorted(filter(catalogue.form_of, heads), key=lambda head: head.is_rom)
    return next(iter(exact + namesakes), None)


def _first_release_rom(saved: "SavedFile", named: Program | None) -> Rom:
    source = named.path if named and named.location.sees_folder else None
    if rom := upgrade.first_release_rom(saved.identity, saved.title, source):
        return rom
    if named:
        raise RetroError(
            f"{saved.mismatch_with(named.rom)}. It is from retrovm 0.1, "
            "and needs that ROM, or its source as it was then"
        )
    raise RetroError(
        f"{saved.name}: this {saved.format.noun} is from retrovm 0.1, and does not hold its ROM; "
        f"name its program, and then {_option_for(saved)} {saved.name}"
    )


def _option_for(saved: "SavedFile") -> str:
    from retrovm.formats import states

    return "--load-state" if saved.format is states.STATE else "--replay"
