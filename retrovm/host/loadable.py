"""The files that a program may load, other than saves: Petit Computer's, pictures and maps."""

import os
import re
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from retrovm.devices.host import FileName
from retrovm.devices.resources import RESOURCES
from retrovm.errors import RetroError, Warn
from retrovm.formats import ptc
from retrovm.formats.file_types import MAP_SUFFIXES, MAX_IMAGE_BYTES
from retrovm.host import file_index
from retrovm.host.file_index import FileIndex, IndexedFile
from retrovm.host.input_files import InputFile
from retrovm.host.location import Location, heads_in
from retrovm.system import files

# A program can hardly do without a file of these kinds, and its package may stand in for one.
ART_KINDS = ("CHR", "COL", "SCR")
_HANDHELD_NAME = re.compile("[A-Z0-9_]{1,8}")


class BadArt(RetroError):
    """A picture or a map answers to a name, and cannot be made into that kind of file."""


class LoadableFiles:
    """Each folder is looked through once, when a file is first asked for."""

    def __init__(self, location: Location, warn: Warn) -> None:
        self._location, self._warn = location, warn
        self.art_used: set[Path] = set()  # These were asked for, even if they would not do.
        self._maps: dict[Path, tuple[dict[Path, Hashable], bytes]] = {}  # With their files' stamps.

    @cached_property
    def names(self) -> set[FileName]:
        """Every name that a load can be given and that some file answers to."""
        return {name for name in self._index.answers if is_handheld_name(name[1])}

    @cached_property
    def listed(self) -> set[FileName]:
        """One name for each file, as FILES shows it."""
        names = (file.listed_name for group in self._groups for file in group)
        return {name for name in names if is_handheld_name(name[1])}

    def paths_of(self, name: FileName) -> list[Path]:
        return [file.path for file in self._index.answers.get(name, [])]

    def art_behind(self, names: Iterable[FileName]) -> list[Path]:
        """The pictures, maps and tilesets that loads of those names would read."""
        trial = LoadableFiles(self._location, lambda _: None)
        for name in names:
            with suppress(RetroError):
                trial.read(*name)
        return sorted(trial.art_used)

    def read(self, kind: str, name: str) -> ptc.File | None:
        """Raises RetroError if the file will not do, or if two different ones have the name."""
        return self._read(self._index, kind, name)

    def art(self) -> dict[str, bytes]:
        """The banks and palettes of --assets. BGU0 serves both screens, and BGU0L the lower."""
        if not (assets := self._asset_heads):
            return {}
        index = FileIndex(_files_among(assets), _pictures(assets, fit=False))
        found = {}
        for name, kind, _, _ in RESOURCES.values():
            if kind not in ("CHR", "COL"):
                continue
            if file := self._read(index, kind, name) or self._read(index, kind, name[:4]):
                found[name] = file.payload
        return found

    @cached_property
    def _asset_heads(self) -> list[InputFile]:
        return heads_in(self._location.options.assets)

    @cached_property
    def _heads(self) -> list[list[InputFile]]:
        return [self._location.extra_heads(), self._location.heads_beside(), self._asset_heads]

    @cached_property
    def _groups(self) -> list[list[IndexedFile]]:
        extra, beside, assets = map(_files_among, self._heads)
        location = self._location
        return [extra, location.in_named_images(), beside + location.in_images_beside(), assets]

    @cached_property
    def _index(self) -> FileIndex:
        """A picture of an unlikely size answers last, mostly so that its error is told."""
        return FileIndex(*self._groups, *(_pictures(heads, fit=False) for heads in self._heads))

    def _read(self, index: FileIndex, kind: str, name: str) -> ptc.File | None:
        answers = index.answers.get((kind, name), [])
        if not (candidates := [file for file in answers if not _holds_qr_codes(file)]):
            return None
        self.art_used.update(file.path for file in candidates if file.is_picture)
        return ptc.File(name, kind, file_index.choose(name, candidates, self._payload)[1])

    def _payload(self, file: IndexedFile) -> bytes:
        if file.decoded:
            return file.decoded.payload
        if file.kind == "MAP":
            return self._map(file.path)
        if not file.is_picture:
            return ptc.parse(files.read_bytes(file.path), str(file.path), warn=self._warn).payload
        from retrovm.formats import ptc_pictures

        try:
            data = files.read_bytes(file.path, MAX_IMAGE_BYTES)
            return ptc_pictures.from_png(data, file.path, file.kind)
        except RetroError as error:
            raise BadArt(str(error)) from None

    def _map(self, path: Path) -> bytes:
        """A game loads a level again and again, so it is drawn anew only if a file has changed."""
        from retrovm.formats import ptc_maps

        if path in self._maps:
            earlier, content = self._maps[path]
            if all(files.stamp(part) == stamp for part, stamp in earlier.items()):
                return content
        stamps: dict[Path, Hashable] = {}

        def read_bytes(part: Path) -> bytes:
            stamps[part] = files.stamp(part)
            self.art_used.add(Path(os.path.normpath(part)))
            return files.read_bytes(part, MAX_IMAGE_BYTES)

        try:
            content = ptc_maps.from_tiled(path, read_bytes)
        except RetroError as error:
            raise BadArt(str(error)) from None
        self._maps[path] = stamps, content
        return content


def is_handheld_name(name: str) -> bool:
    return bool(_HANDHELD_NAME.fullmatch(name))


def _files_among(heads: list[InputFile]) -> list[IndexedFile]:
    return [*file_index.ptc_files(heads), *_pictures(heads, fit=True), *_maps(heads)]


def _maps(heads: Iterable[InputFile]) -> Iterator[IndexedFile]:
    for path, _, _ in heads:
        if path.suffix.lower() in MAP_SUFFIXES and not files.is_folder(path):
            yield IndexedFile(path, "MAP", file_index.disk_name(path))


def _pictures(heads: Iterable[InputFile], fit: bool) -> Iterator[IndexedFile]:
    """Each picture as each kind of file that its size does, or does not, fit."""
    for path, _, head in heads:
        if path.suffix.lower() == ".png" and not files.is_folder(path):
            from retrovm.formats import ptc_pictures  # Most programs have no pictures.

            fitting = ptc_pictures.kinds_for(ptc_pictures.size_of(head))
            for kind in ptc_pictures.KINDS:
                if ptc_pictures.is_named_for(path, kind) and (kind in fitting) == fit:
                    yield IndexedFile(path, kind, ptc_pictures.name_of(path), is_picture=True)


def _holds_qr_codes(file: IndexedFile) -> bool:
    if not file.is_picture:
        return False
    from retrovm.formats import ptc_pictures

    return ptc_pictures.holds_qr_codes(files.read_head(file.path, MAX_IMAGE_BYTES))
