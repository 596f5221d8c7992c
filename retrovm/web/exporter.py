"""From a program to the page that plays it."""

import io
import stat
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from retrovm.errors import RetroError, check_range, printable
from retrovm.formats.file_types import FileType
from retrovm.host import page_id
from retrovm.host.outputs import PAGE_IN_ZIP
from retrovm.host.page_id import PageId
from retrovm.host.program import Program
from retrovm.machine import MAX_SEED, Machine
from retrovm.web import document, game
from retrovm.web.packing import Packed, pack

_UNIX = 3  # This is the zip format's number for the system whose file modes it holds.


@dataclass(frozen=True)
class Export:
    """A program with its files found, and so ready to become a page."""

    machine: Machine  # It has not run, and its ROM has no source.
    title: str
    page_id: PageId
    seed: int | None  # With None, the page chooses one each time.
    packed: Packed
    can_save: bool
    layout: str | None  # With None, the page chooses how its two screens lie.

    def to_json(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "id": self.page_id.id,
            "earlierId": self.page_id.earlier,
            "layout": self.layout or "auto",
            "seed": self.seed,
            "machine": game.describe(self.machine),
            "files": self.packed.to_json(self.can_save),
        }

    def html(self) -> str:
        return document.html(self.to_json())

    def zip(self) -> bytes:
        """The page as sites such as itch.io take it. The bytes tell neither time nor system."""
        member = zipfile.ZipInfo(PAGE_IN_ZIP)
        member.create_system = _UNIX
        member.external_attr = (stat.S_IFREG | 0o644) << 16
        result = io.BytesIO()
        with zipfile.ZipFile(result, "w") as archive:
            archive.writestr(member, self.html(), zipfile.ZIP_DEFLATED)
        return result.getvalue()


def prepare(
    program: Program,
    *,
    seed: int | None = None,
    parameters: Mapping[str, int] | None = None,
    clock: int | None = None,
    id: str | None = None,
    layout: str | None = None,
) -> Export:
    """`prepare(open_program("maze")).html()` is the maze's page."""
    if seed is not None:
        check_range("the seed", seed, 0, MAX_SEED)
    if program.start:
        raise RetroError(
            f"{program.path}: a state or a recording makes no page; export its program"
        )
    rom = program.rom
    machine = Machine(rom.without_source(), parameters=parameters, clock=clock, engine="python")
    can_save = bool(program.named_files.saves)
    its_id = PageId(id) if id else page_id.of(program.location, can_save)
    return Export(machine, _title(program), its_id, seed, pack(program), can_save, layout)


def _title(program: Program) -> str:
    """A BASIC text's ROM is titled with eight capitals of its file's name, which reads worse."""
    is_basic_text = program.listings and program.location.type is FileType.OTHER
    return (
        program.rom.title
        if program.rom.title and not is_basic_text
        else printable(program.path.stem)
    )
