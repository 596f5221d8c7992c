"""Runs in Pyodide at build time, and compiles all that a visit would otherwise have to.

It adds bytecode to /tmp/package.zip, and writes the standard library to /tmp/python_stdlib.zip.
"""

import importlib.util
import py_compile
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

HOME = Path("/studio")  # src/worker.ts unpacks the package here too.
WORK = Path("/tmp")
# Nothing that is shipped uses these parts of the standard library, and they are large.
UNUSED = (
    "_pydatetime", "_pydecimal", "_pyio", "_pyrepl", "argparse", "configparser", "doctest", "email",
    "ftplib", "http", "imaplib", "mailbox", "multiprocessing", "optparse", "pickletools", "poplib",
    "pydoc", "smtplib", "unittest", "urllib/request", "wsgiref", "xmlrpc",
)  # fmt: skip
# The modules that this translator would write are all prebuilt.
NEVER_IMPORTED = "retrovm/native/subset/"


def bytecode(source: Path, name: str, keeps_docstrings: bool = True) -> bytes:
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    compiled = WORK / "compiled.pyc"
    level = 0 if keeps_docstrings else 2
    py_compile.compile(str(source), str(compiled), name, True, level, unchecked)
    return compiled.read_bytes()


def write_zip(path: Path, contents: dict[str, bytes]) -> None:
    """The same files make the same bytes, so a browser keeps what has not changed."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in sorted(contents.items()):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def read_zip(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def compile_package() -> None:
    """Only retrovm keeps its sources, since the names of its prebuilt modules depend on them."""
    contents = read_zip(WORK / "package.zip")
    zipfile.ZipFile(WORK / "package.zip").extractall(HOME)
    for name in [name for name in contents if name.endswith(".py")]:
        if name.startswith(NEVER_IMPORTED):
            continue
        compiled = bytecode(HOME / name, str(HOME / name))
        cached = Path(importlib.util.cache_from_source(name))
        (HOME / cached).parent.mkdir(exist_ok=True)
        (HOME / cached).write_bytes(compiled)
        if name.startswith("retrovm/"):
            contents[str(cached)] = compiled
        else:
            contents[name + "c"] = compiled
            del contents[name]
    write_zip(WORK / "package.zip", contents)


def import_package() -> None:
    """This shows which standard modules are used."""
    sys.path.insert(0, str(HOME))
    from retrovm.errors import RetroError

    for path in sorted([*HOME.glob("retrovm/**/*.py"), *HOME.glob("*.py")]):
        name = ".".join(path.relative_to(HOME).with_suffix("").parts).removesuffix(".__init__")
        with suppress(ImportError, RetroError):  # Some need a library that a browser lacks.
            importlib.import_module(name)
    importlib.import_module("bs4")


def compile_standard_library() -> None:
    """A module that is used becomes bytecode. The others stay as sources, which are smaller."""
    library = Path(zipfile.__file__).parent.parent
    used = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    contents = {}
    for name, content in read_zip(library).items():
        if str(library / name) in used:
            (WORK / "source.py").write_bytes(content)
            is_pyodide = "pyodide" in name  # It reads its own docstrings.
            contents[name + "c"] = bytecode(WORK / "source.py", str(library / name), is_pyodide)
        elif not name.startswith(UNUSED):
            contents[name] = content
    write_zip(WORK / "python_stdlib.zip", contents)


compile_package()
import_package()
compile_standard_library()
