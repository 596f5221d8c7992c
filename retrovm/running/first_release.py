"""ROMs as the first release built them, for the version 1 files that hold only a digest.

tools/freeze_first_release.py makes the archive, which is used for nothing else.
"""

import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path, PurePosixPath

from retrovm.common import files
from retrovm.common.errors import RetroError
from retrovm.rom import Rom

ARCHIVE = Path(__file__).with_name("first-release.zip")


def bundled_roms() -> dict[str, Rom]:
    with zipfile.ZipFile(ARCHIVE) as archive:
        names = [name for name in archive.namelist() if name.endswith(".rom")]
        return {PurePosixPath(name).stem: Rom.from_bytes(archive.read(name)) for name in names}


def build(source: Path, title: str, identity: bytes) -> Rom | None:
    """The first release's ROM for that source, if it is the one with that identity."""
    # The title is a stranger's text, and is of use only if it could be a BASIC program's name.
    name = title if re.fullmatch("[A-Z0-9_]{1,8}", title) else "-"
    try:
        with tempfile.TemporaryDirectory(prefix="retrovm-", ignore_cleanup_errors=True) as folder:
            with zipfile.ZipFile(ARCHIVE) as archive:
                archive.extractall(folder)
            output = Path(folder, "built.rom")
            # The old package has the same name as this one, so it needs a process of its own.
            # Python puts a folder that it runs at the front of the import path.
            command = [sys.executable, "-B", folder, str(source), name, identity.hex(), str(output)]
            subprocess.run(command, input=b"", capture_output=True, check=False)
            return Rom.from_bytes(output.read_bytes()) if output.exists() else None
    except OSError as error:
        raise RetroError(
            f"{source}: cannot build it as retrovm 0.1 did: {files.reason(error)}"
        ) from None
