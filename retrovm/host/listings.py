"""Reads a BASIC program from the disk, with the programs that its EXECs name."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from retrovm import charset
from retrovm.basic import sources
from retrovm.basic.lexer import Reader
from retrovm.basic.sources import Listing
from retrovm.errors import RetroError, Warn
from retrovm.formats import ptc
from retrovm.formats.file_types import FileType
from retrovm.host import file_index, input_files, named_files, qr_images
from retrovm.host.file_index import FileIndex, IndexedFile
from retrovm.host.input_files import InputFile
from retrovm.host.location import Location
from retrovm.host.named_files import NamedFiles
from retrovm.system import files

MAX_CHAINED_CHARACTERS = 1_000_000


def read(file: InputFile, more_images: Sequence[Path] = ()) -> Listing:
    if more_images:
        for other in (file, *map(input_files.peek, more_images)):
            if not other.may_hold_qr_codes:
                raise RetroError(
                    f"{other.path}: only QR images can come as several; name an output with -o"
                )
    name = str(file.path)
    if file.may_hold_qr_codes:
        found = list(qr_images.read([file.path, *more_images]).found)
        return sources.from_ptc(_only_program(found, name), name)
    if file.type is not FileType.PTC:
        return _with_package(sources.from_saved_text(file.data, name), file.path)
    notes: list[str] = []
    parsed = ptc.parse(file.data, name, warn=notes.append)
    return sources.from_ptc(_only_program([parsed], name), name)._replace(notes=tuple(notes))


def package_paths(path: Path) -> dict[str, Path]:
    """Where a listing's packaged resources lie, if it has them."""
    return {name: path.with_name(f"{path.stem}.{name}.PTC") for name in ptc.PACKAGE_BITS}


def package_beside(path: Path) -> dict[str, Path]:
    return {name: part for name, part in package_paths(path).items() if os.path.lexists(part)}


def read_package(parts: Mapping[str, Path], warn: Warn, force: bool = False) -> dict[str, bytes]:
    """The payload of each resource."""
    package = {}
    for resource, part in parts.items():
        file = ptc.parse(files.read_bytes(part), str(part), force, warn)
        if file.kind != (kind := ptc.kind_of(resource)):
            raise RetroError(f"{part}: {resource} needs a {kind} file, and this is {file.kind}")
        package[resource] = file.payload
    return package


def _with_package(listing: Listing, path: Path) -> Listing:
    notes = list(listing.notes)
    body = ptc.ProgramBody([], read_package(package_beside(path), notes.append))
    package = {name: ptc.to_memory(ptc.kind_of(name), data) for name, data in body.package.items()}
    return listing._replace(package=package, mask=body.mask, notes=tuple(notes))


def programs_near(location: Location, more: Iterable[IndexedFile] = ()) -> FileIndex:
    """The programs that EXEC could reach. Those in `more` count as lying beside this one."""
    extra, beside = location.extra_heads(), location.heads_beside()
    # Listings named .prg, or with no suffix, count for a listing that is named in the same way.
    own_suffix = location.path.suffix.lower() if location.type is FileType.OTHER else None
    suffixes = {".bas", *{".prg", ""}.intersection([own_suffix])}
    texts = [head for head in beside if head.path.suffix.lower() in suffixes]
    groups = [
        [*file_index.ptc_files(extra), *_listings_among(extra)],
        location.in_named_images(),
        [
            *file_index.ptc_files(beside),
            *_listings_among(texts),
            *location.in_images_beside(),
            *more,
        ],
    ]
    return FileIndex(*([file for file in group if file.kind == "PRG"] for group in groups))


def choose(name: str, candidates: list[IndexedFile]) -> tuple[Path, Listing]:
    """Raises RetroError if the program cannot be read, or if two different ones have the name."""
    listings = {candidate: _read_indexed(candidate) for candidate in candidates}
    chosen, _ = file_index.choose(
        name, candidates, lambda each: (listings[each].lines, listings[each].package)
    )
    return chosen.path, listings[chosen]


def with_chained(first: Listing, location: Location) -> tuple[list[Listing], list[Path]]:
    """A program and then those that it names for EXEC, with the files that were read for them."""
    if not any("EXEC" in line.upper() for line in first.lines):
        return [first], []
    chain = _Chain(first, location)
    may_exec = any(map(_has_exec, first.lines))
    while may_exec and chain.add_named_programs():
        pass
    return chain.finish(), chain.paths


def _has_exec(line: str) -> bool:
    """A name such as MENUEXEC is no reason to survey a whole program."""
    return "EXEC" in line.upper() and any(token.text == "EXEC" for token in Reader(line).rest())


class _Chain:
    def __init__(self, first: Listing, location: Location) -> None:
        self.paths: list[Path] = []
        self._location = location
        self._own_name = first.name if location.images else file_index.disk_name(Path(first.file))
        self._listings = [first._replace(exec_names=())]
        self._notes = list(first.notes)
        self._room = MAX_CHAINED_CHARACTERS
        self._named = NamedFiles()
        self._tried: set[str] = set()
        answers = programs_near(location).answers
        self._programs = {name: found for (_, name), found in answers.items() if _is_typable(name)}

    def add_named_programs(self) -> bool:
        """Whether there were any more. Each may name others in its turn."""
        self._named, count = named_files.of_listings(self._listings), len(self._listings)
        extra = self._location.options.extra_files
        for name, candidates in sorted(self._programs.items()):
            is_extra = bool(self._named.execs) and candidates[0].path in extra
            is_wanted = is_extra or self._named.names(self._named.execs, ("PRG", name))
            if is_wanted and name not in self._tried and name != self._own_name:
                self._tried.add(name)
                self._add(name, candidates)
        return len(self._listings) > count

    def finish(self) -> list[Listing]:
        """A program's own name means itself. Only EXEC PRGNAME$ can mean it by a shortened one."""
        first, execs = self._listings[0], self._named.execs
        is_worked_out = any(not pattern.start and not pattern.is_whole for pattern in execs)
        own_names = [self._own_name]
        is_from_header = first.name != ptc.name_for(first.file)
        if not is_from_header and first.name in self._programs and _is_typable(self._own_name):
            first = first._replace(name=self._own_name)  # PRGNAME$ must not name a neighbour.
        if (is_worked_out or is_from_header) and first.name not in self._programs:
            own_names.append(first.name)
        own_names = [*filter(_is_typable, dict.fromkeys(own_names)), *first.exec_names]
        missing = {pattern.start for pattern in execs if pattern.is_whole} - self._tried
        for name in sorted(missing.difference(own_names)):
            self._notes.append(f"EXEC cannot reach {name}: there is no program of that name")
        if is_worked_out and not self._tried and self._programs.keys() - {first.name, *own_names}:
            self._notes.append(
                "EXEC reaches only the programs that this one names; --with FILE adds another"
            )
        first = first._replace(exec_names=tuple(own_names), notes=tuple(self._notes))
        return [first, *self._listings[1:]]

    def _add(self, name: str, candidates: list[IndexedFile]) -> None:
        self.paths += (candidate.path for candidate in candidates)
        try:
            _, listing = choose(name, candidates)
        except RetroError as error:  # The EXEC will fail, as it does for a missing file.
            self._notes.append(f"EXEC cannot reach {name}: {str(error).splitlines()[0]}")
            return
        for index, known in enumerate(self._listings):
            if known.file == listing.file:  # It has one name on disk, and another in its header.
                self._listings[index] = known._replace(exec_names=(*known.exec_names, name))
                return
        if (size := sum(map(len, listing.lines))) > self._room:
            limit = f"{MAX_CHAINED_CHARACTERS:,} characters"
            self._notes.append(f"EXEC cannot reach {name}: it reaches at most {limit} in all")
            return
        self._room -= size
        self._listings.append(listing._replace(name=name, exec_names=(name,)))
        self._notes += listing.notes


def _listings_among(heads: list[InputFile]) -> Iterator[IndexedFile]:
    for head in heads:
        with suppress(RetroError):  # A file that cannot be read is no listing.
            if head.type is FileType.OTHER and (
                head.is_basic or input_files.read(head.path).is_basic
            ):
                yield IndexedFile(head.path, "PRG", file_index.disk_name(head.path))


def _read_indexed(file: IndexedFile) -> Listing:
    if file.decoded:
        return sources.from_ptc(file.decoded, str(file.path.with_name(f"{file.decoded.name}.PTC")))
    return read(input_files.read(file.path))


def _is_typable(name: str) -> bool:
    return bool(name) and set(name) <= charset.CODES.keys()


def _only_program(found: list[ptc.File], where: str) -> ptc.File:
    programs = [file for file in found if file.kind == "PRG"]
    if len(programs) > 1:
        names = ", ".join(file.name for file in programs)
        raise RetroError(f"{where}: there are several programs here ({names}); name one's images")
    if not programs:
        held = ", ".join(f"{file.kind}:{file.name}" for file in found) or "nothing"
        raise RetroError(f"{where}: this holds {held}, and no program")
    return programs[0]
