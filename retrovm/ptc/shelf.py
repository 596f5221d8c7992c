"""The Petit Computer files that lie together in a folder or a set of QR images."""

from pathlib import Path

from retrovm import files
from retrovm.errors import RetroError, Warn
from retrovm.ptc import formats, qr
from retrovm.ptc.formats import File

HEAD_BYTES = 48


class Shelf:
    """Files go by their kind and the name in their header, or else by their name on disk."""

    def __init__(self, warn: Warn = lambda _: None) -> None:
        self.names: set[tuple[str, str]] = set()
        self.paths: list[Path] = []  # that have been read
        self.program: File | None = None  # the one that it was gathered around
        self._warn = warn
        self._places: dict[tuple[str, str], Path | File] = {}

    @classmethod
    def of_folder(cls, folder: Path, warn: Warn) -> "Shelf":
        shelf = cls(warn)
        peeked = [
            (path, formats.peek(files.read_head(path, HEAD_BYTES), str(path)))
            for path in files.children(folder)
        ]
        for path, key in peeked:
            if key:
                shelf._add(key, path)
        for path, key in peeked:
            if key:
                shelf._places.setdefault((key[0], formats.name_for(str(path))), path)
        return shelf

    @classmethod
    def around(cls, paths: list[Path], warn: Warn) -> "Shelf":
        """What lies with a program. Images count only if it came from images itself."""
        first = paths[0]
        is_folder, head = files.is_folder(first), files.read_head(first, HEAD_BYTES)
        folder = first if is_folder else first.parent
        shelf = cls.of_folder(folder, warn)
        try:
            if is_folder or qr.is_image(head):
                own = qr.scan(paths)[0]
                shelf.program = next((file for file in own if file.kind == "PRG"), None)
                for file in own if is_folder else own + qr.scan([folder])[0]:
                    shelf._add((file.kind, file.name), file)
            elif formats.is_ptc(head):
                shelf.program = formats.parse(files.read_bytes(first), str(first))
        except RetroError as error:
            warn(str(error))
        return shelf

    def get(self, kind: str, name: str) -> File | None:
        place = self._places.get((kind, name))
        if not isinstance(place, Path):
            return place
        try:
            self.paths.append(place)
            file = formats.parse(files.read_bytes(place), str(place))
        except RetroError as error:
            self._warn(str(error))
            return None
        self._places[kind, name] = file
        return file

    def _add(self, key: tuple[str, str], place: Path | File) -> None:
        self.names.add(key)
        self._places.setdefault(key, place)
