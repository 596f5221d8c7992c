"""Modules that come with the package are used until a source that makes them changes."""

import shutil
import subprocess
import sys

import pytest

from retrovm.native import prebuilt
from retrovm.system import cache

from support import ROOT

pytestmark = pytest.mark.own_cache
BUILD = f"import runpy; runpy.run_path({str(ROOT / 'tools/build_modules.py')!r})['main']()"
NO_WASMTIME = "sys.modules['wasmtime'] = None"
PLAY = "firefly --json --seed 1 --frames 9 --screenshot out.png --wav out.wav --engine "
TRANSLATOR = "retrovm.native.subset.translator"
PR_SET_MDWE, REFUSE_EXEC_GAIN = 65, 1


def run(folder, *lines):
    """Run Python on the package in that folder. Gives its output, and what it imported."""
    script = "\n".join(["import sys", *lines, "print(*sys.modules)"])
    output = subprocess.check_output([sys.executable, "-c", script], cwd=folder, text=True)
    *printed, imported = output.splitlines()
    return printed, set(imported.split())


def command(arguments):
    return f"from retrovm.cli.main import retrovm; assert not retrovm({arguments.split()})"


def play(folder, engine, prelude=""):
    printed, imported = run(folder, prelude, command(PLAY + engine))
    outputs = [(folder / name).read_bytes() for name in ("out.png", "out.wav")]
    return (printed, outputs), imported


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A copy of the package with its modules, the home of its build, and what that imported."""
    folder, home = tmp_path_factory.mktemp("built"), tmp_path_factory.mktemp("builder")
    shutil.copytree(ROOT / "retrovm", folder / "retrovm", ignore=shutil.ignore_patterns("built"))
    shutil.copytree(ROOT / "roms", folder / "roms")
    _, imported = run(folder, f"import os; os.environ['RETROVM_HOME'] = {str(home)!r}", BUILD)
    return folder, home, imported


@pytest.fixture
def package(built, tmp_path):
    return shutil.copytree(built[0], tmp_path / "copy")


def test_the_build_leaves_the_cache_alone(built):
    assert list(built[1].iterdir()) == []


def test_the_digest_covers_every_module_that_the_build_imports(built):
    paths = [ROOT / f"{name.replace('.', '/')}.py" for name in built[2]]
    used = [path for path in paths if path.is_relative_to(cache.PACKAGE) and path.is_file()]
    covered = [cache.PACKAGE / part for part in (*prebuilt.SOURCES, "system")]  # It only stores.
    assert used
    assert [path for path in used if not any(map(path.is_relative_to, covered))] == []


def test_a_first_run_writes_no_module_and_equals_python(package):
    result, imported = play(package, "native")
    assert TRANSLATOR not in imported and "retrovm.native.runtime" in imported
    assert result == play(package, "python", NO_WASMTIME)[0]


def test_a_first_export_needs_no_wasmtime_and_equals_one_that_is_built_afresh(package):
    run(package, NO_WASMTIME, command("export maze -o first.html"))
    shutil.rmtree(package / "retrovm/native/built")
    assert TRANSLATOR in run(package, command("export maze -o second.html"))[1]
    assert (package / "first.html").read_bytes() == (package / "second.html").read_bytes()
    run(package, NO_WASMTIME, command("export maze -o cached.html"))


def test_a_changed_source_is_built_once_more(package):
    with (package / "retrovm/native/frames.wat").open("a") as source:
        source.write(";; changed\n")
    maze = command("maze --json --frames 2 --engine native")
    assert [TRANSLATOR in run(package, maze)[1] for _ in range(2)] == [True, False]


def test_a_build_without_wasmtime_gives_no_modules_and_no_error(package):
    run(package, NO_WASMTIME, BUILD)
    assert list((package / "retrovm/native/built").iterdir()) == []


def test_the_digest_goes_by_names_and_contents_and_not_by_stray_files(tmp_path, monkeypatch):
    def digest(folder, contents):
        for name, content in contents.items():
            path = tmp_path / folder / "part" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content)
        monkeypatch.setattr(cache, "PACKAGE", tmp_path / folder)
        return cache.source_digest.__wrapped__("part")

    sources = {"a.py": "12", "in/b.wat": "3"}
    first = digest("first", sources)
    assert digest("strays", sources | {".#a.py": "x", "a.pyc": "x", "built/a.wasm": "x"}) == first
    assert digest("moved", {"a.py": "1", "in/b.wat": "23"}) != first
    assert digest("renamed", {"c.py": "12", "in/b.wat": "3"}) != first


@pytest.mark.skipif(sys.platform != "linux", reason="PR_SET_MDWE is Linux's")
def test_where_executable_memory_is_forbidden_python_does_it_all(package):
    forbid = f"import ctypes; ctypes.CDLL(None).prctl({PR_SET_MDWE}, {REFUSE_EXEC_GAIN}, 0, 0, 0)"
    cold, _ = play(package, "native", forbid)
    allowed, _ = play(package, "native")
    warm, _ = play(package, "native", forbid)
    assert cold == allowed == warm
