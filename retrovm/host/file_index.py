"""Which file a name means.

A file answers to its name on disk without the suffix, or else to the name in its header, in any
letter case. If two different files answer equally, neither is used.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar

from retrovm.devices.host import FileName
from retrovm.errors import RetroError
from retrovm.formats import ptc
from retrovm.host.input_files import InputFile

Content = TypeVar("Content")


class IndexedFile(NamedTuple):
    path: Path
    kind: str
    disk_name: str
    header_name: str = ""
    decoded: ptc.File | None = None  # Only a file from QR codes has been read already.
    is_picture: bool = False

    @property
    def listed_name(self) -> FileName:
        return self.kind, self.header_name or self.disk_name


class FileIndex:
    def __init__(self, *groups: Iterable[IndexedFile]) -> None:
        """A name belongs to the first group that has a file for it."""
        self.answers: dict[FileName, list[IndexedFile]] = {}
        self.files: list[IndexedFile] = []
        for group in groups:
            by_disk: dict[FileName, list[IndexedFile]] = {}
            by_header: dict[FileName, list[IndexedFile]] = {}
            for file in group:
                self.files.append(file)
                by_disk.setdefault((file.kind, file.disk_name), []).append(file)
                if file.header_name:
                    by_header.setdefault((file.kind, file.header_name), []).append(file)
            self.answers = by_header | by_disk | self.answers


def choose(
    name: str, candidates: list[IndexedFile], read: Callable[[IndexedFile], Content]
) -> tuple[IndexedFile, Content]:
    """The first candidate and its content. Raises RetroError unless all have that content."""
    content = read(candidates[0])
    if any(read(other) != content for other in candidates[1:]):
        listed = " or ".join(str(candidate.path) for candidate in candidates)
        raise RetroError(f"{name} could mean {listed}, so none is used; rename or remove one")
    return candidates[0], content


def disk_name(path: Path) -> str:
    """A Mac keeps an accent apart from its letter, and a keyboard types them as one."""
    return unicodedata.normalize("NFC", path.stem).upper()


def ptc_files(heads: Iterable[InputFile]) -> Iterator[IndexedFile]:
    for head in heads:
        if found := ptc.peek(head.data, str(head.path)):
            kind, name = found
            header_name = name.upper() if head.data.startswith(ptc.SD_MAGIC) else ""
            # `convert` writes a resource's kind as part of its suffix, as in STARS-CHR.PTC.
            stem = disk_name(head.path).removesuffix(f"-{kind}")
            yield IndexedFile(head.path, kind, stem, header_name)


def qr_files(images: Mapping[ptc.File, Path]) -> Iterator[IndexedFile]:
    """An image may hold many files, so its own name counts only for one that bears it."""
    for file, image in images.items():
        name = file.name.upper()
        is_named_so = re.fullmatch(
            rf"{re.escape(name)}(-{file.kind})?(-\d{{3}})?", disk_name(image)
        )
        yield IndexedFile(image, file.kind, name if is_named_so else "", name, file)
