"""Make retrovm/host/first-release.zip from git. The same files come out every time.

A version 1 state or recording holds only a digest of its ROM, so opening one takes the ROM as the
first release built it. The archive has that release's assembler, compiler, library and ROMs.
"""

import subprocess
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
ARCHIVE = ROOT / "retrovm" / "host" / "first-release.zip"
COMMIT = "fc31618"
# These parts of the package play no part in a build.
LEFT_OUT = ("audio", "cli", "debugger", "native", "picture", "running", "starters", "window")

MAIN = '''\
"""Arguments: PROGRAM TITLE DIGEST OUTPUT. Writes the program's ROM, if it has that digest."""

import re
import sys
from pathlib import Path

from retrovm import files
from retrovm.asm import assemble
from retrovm.basic import compiler, sources


def builds(path, title):
    if not sources.is_basic(path, files.read_head(path, 16)):
        yield assemble(path)
        return
    first, *chained = sources.read([path], [])
    names = [first.name]
    # A BASIC program's name is compiled into it. If the file was renamed, the title has the old.
    if title != first.name and re.fullmatch("[A-Z0-9_]{1,8}", title):
        names.insert(0, title)
    for name in names:
        assembly, _ = compiler.translate([first._replace(name=name), *chained])
        yield compiler.link(assembly, first.file)


program, title, digest, output = sys.argv[1:]
for rom in builds(Path(program), title):
    if rom.identity.hex() == digest:
        Path(output).write_bytes(rom.to_bytes())
        break
'''


def git(*arguments: str) -> bytes:
    return subprocess.check_output(["git", *arguments], cwd=ROOT)


def is_wanted(name: str) -> bool:
    folder, _, rest = name.partition("/")
    if folder == "roms":
        return name.endswith(".rom")
    return folder == "retrovm" and rest.split("/")[0] not in LEFT_OUT


def main() -> None:
    names = git("ls-tree", "-r", "--name-only", COMMIT).decode().splitlines()
    members = {name: git("show", f"{COMMIT}:{name}") for name in names if is_wanted(name)}
    members["__main__.py"] = MAIN.encode()
    with zipfile.ZipFile(ARCHIVE, "w") as archive:
        for name, content in sorted(members.items()):
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, whichever system this is
            archive.writestr(member, content, zipfile.ZIP_DEFLATED, 9)


if __name__ == "__main__":
    main()
