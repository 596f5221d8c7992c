"""The Petit Computer files that lie together in a folder or a set of QR images."""

from pathlib import Path

from retrovm.basic.ptc import formats, naming, qr
from retrovm.basic.ptc.formats import File
from retrovm.basic.ptc.naming import Candidate, Fit
from retrovm.common import files
from retrovm.common.errors import RetroError, Warn

HEAD_BYTES = 48


class Shelf:
    """Files go by their kind, and by their name on disk or in their header."""

    def __init__(self, warn: Warn = lambda _: None) -> None:
        self.names: set[tuple[str, str]] = set()  # one for each file, as FILES lists them
        self.candidates: dict[tuple[str, str], list[Candidate]] = {}
        self.program: File | None = None  # the one that it was gathered around
        self._warn = warn
        self._chosen: dict[tuple[str, str], File] = {}

    @classmethod
    def of_folder(cls, folder: Path, warn: Warn) -> "Shelf":
        shelf = cls(warn)
        for path in files.children(folder):
            head = files.read_head(path, HEAD_BYTES)
            if key := formats.peek(head, str(path)):
                kind, name = key
                shelf.names.add(key)
                header_name = name if head.startswith(formats.SD_MAGIC) else None
                shelf.offer(kind, naming.names_of(path, kind, header_name), path)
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
                own = qr.first_images(paths)
                shelf.program = next((file for file in own if file.kind == "PRG"), None)
                in_folder = own if is_folder else qr.first_images([folder])
                for file, image in (in_folder | own).items():
                    names = naming.names_of(image, file.kind, file.name, is_qr=True)
                    if file in own and not is_folder:
                        names = {file.name: Fit.GIVEN}
                    shelf.names.add((file.kind, file.name))
                    shelf.offer(file.kind, names, image, file)
            elif formats.is_ptc(head):
                shelf.program = formats.parse(files.read_bytes(first), str(first))
        except RetroError as error:
            warn(str(error))
        return shelf

    def offer(self, kind: str, names: dict[str, Fit], path: Path, file: File | None = None) -> None:
        for name, fit in names.items():
            self.candidates.setdefault((kind, name), []).append(Candidate(fit, path, file))

    def fit(self, kind: str, name: str) -> Fit | None:
        """How well the best of its files answers to a name, if any does."""
        return min((each.fit for each in self.candidates.get((kind, name), [])), default=None)

    def get(self, kind: str, name: str) -> File | None:
        key = kind, name
        if key in self.candidates and key not in self._chosen:
            try:
                _, payload = naming.choose(
                    name, self.candidates[key], lambda each: _read(each).payload, self._warn
                )
                self._chosen[key] = File(name, kind, payload)
            except RetroError as error:
                self._warn(str(error))
        return self._chosen.get(key)


def _read(candidate: Candidate) -> File:
    return candidate.file or formats.parse(files.read_bytes(candidate.path), str(candidate.path))
