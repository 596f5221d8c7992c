"""A project as a zip that the desktop runs, and as an exported page."""

import io
import zipfile

from retrovm.errors import RetroError
from retrovm.host import catalogue
from retrovm.web import exporter
from workbench.builds import Build
from workbench.project import ProjectFolder, as_bytes


def zip_of(folder: ProjectFolder) -> bytes:
    """Where the desktop would not know which program to run, a note in the zip says so."""
    files = dict(folder.files)
    found = [entry.path for entry in catalogue.program_files(folder.root)]
    if found != [folder.path(folder.main)]:
        files[catalogue.MAIN_NOTE] = f"{folder.main}\n"
    result = io.BytesIO()
    with zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return result.getvalue()


def page_of(folder: ProjectFolder) -> bytes:
    """It starts at `main`, also while a test is running."""
    try:
        return exporter.prepare(Build(folder, test=None).program).html().encode()
    except RetroError as error:
        raise RetroError(folder.relative(str(error))) from None
