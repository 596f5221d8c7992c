"""Imports point one way, as docs/architecture.md says."""

import ast
import re
import subprocess
import sys
from collections import Counter
from graphlib import CycleError, TopologicalSorter

import pytest

from support import ROOT

# From the ground up: each folder, and each module of the top level, lies on one layer.
LAYERS = [
    *["errors", "charset", "system", "isa", "memory", "vm", "stock"],
    ("devices", "input"),
    *["picture", "sound", "replay", "formats", "symbols", "rom", "native", "display"],
    *["faults", "access", "machine", "assembler", "asm", "basic", "host", "session", "debugger"],
    *["window", "web", "lsp", "dap", "cli", "__init__", "__main__"],
]
DEPTHS = {
    part: n
    for n, layer in enumerate(LAYERS)
    for part in ([layer] if isinstance(layer, str) else layer)
}
FRONT_ENDS = {"window", "web", "lsp", "dap"}


def imports():
    """Each part of the package, with each dotted name that it imports."""
    for path in (ROOT / "retrovm").rglob("*.py"):
        part = path.relative_to(ROOT).with_suffix("").parts[1]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((part, (prefix + alias.name).split(".")) for alias in node.names)


def import_graph(package):
    """Each module, with the modules that it imports anywhere, even just for annotations."""
    paths = {}
    for path in package.rglob("*.py"):
        name = ".".join(path.relative_to(package.parent).with_suffix("").parts)
        paths[name.removesuffix(".__init__")] = path
    graph = {module: set() for module in paths}
    for module, path in paths.items():
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                graph[module].update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{path} has a relative import"
                for alias in node.names:
                    submodule = f"{node.module}.{alias.name}"
                    graph[module].add(submodule if submodule in paths else node.module)
    return graph


def test_no_modules_import_each_other_in_a_circle():
    TopologicalSorter(import_graph(ROOT / "retrovm")).prepare()  # This raises at a circle.


def test_a_circle_through_a_type_checking_import_is_found(tmp_path):
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy" / "a.py").write_text("from toy import b")
    (tmp_path / "toy" / "b.py").write_text("if TYPE_CHECKING:\n    from toy.a import A")
    with pytest.raises(CycleError):
        TopologicalSorter(import_graph(tmp_path / "toy")).prepare()


def test_imports_point_inward():
    own = {(part, name[1]) for part, name in imports() if name[0] == "retrovm"}
    assert {(a, b) for a, b in own if b != "__version__" and DEPTHS[a] < DEPTHS[b]} == set()
    assert {(a, b) for a, b in own if a != b and {a, b} <= FRONT_ENDS} == set()


def test_no_layer_is_named_for_a_part_that_is_gone():
    assert {part for part, _ in imports()} == DEPTHS.keys()


def test_one_headless_frame_of_a_built_rom_loads_no_compiler_debugger_or_window():
    script = "from retrovm.cli.main import retrovm; import sys"
    script += (
        "; retrovm(['maze', '--json', '--frames', '1', '--engine', 'python']); print(*sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    loaded = {name.removeprefix("retrovm.") for name in output.split()}
    assert "machine" in loaded
    unwanted = {"assembler", "basic.sources", "debugger", "sound", "window.console"}
    assert loaded & (unwanted | {"numpy", "PIL", "bs4", "pyglet", "zxingcpp"}) == set()
    assert loaded & {"prompt_toolkit", "tqdm", "zipfile"} == set()


def test_a_plain_headless_run_on_the_native_engine_imports_only_what_it_uses():
    """The first run fills the cache. Each of these modules would slow every start."""
    arguments = ["roms/maze.rom", "--headless", "--until", "done", "--engine", "native"]
    script = "from retrovm.cli.main import retrovm; import sys"
    script += f"; retrovm({arguments}); print(*sys.modules)"
    for _ in range(2):
        output = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    loaded = {name.removeprefix("retrovm.") for name in output.splitlines()[-1].split()}
    assert {"wasmtime", "native.runtime"} <= loaded
    unwanted = {"assembler", "basic", "debugger", "picture", "sound", "web", "window.console"}
    unwanted |= {"native.hardware", "native.subset", "session.history", "session.direct"}
    unwanted |= {"formats.png", "formats.ptc_pictures", "formats.qr", "formats.states"}
    unwanted |= {"host.named_files", "host.saved_runs"}
    unwanted |= {"numpy", "PIL", "bs4", "pyglet", "prompt_toolkit", "tqdm", "zxingcpp"}
    unwanted |= {"importlib.metadata", "shutil", "subprocess", "tempfile", "zipfile"}
    assert loaded & unwanted == set()


def test_each_large_library_has_one_home():
    homes = {"pyglet": "window", "pygls": "lsp", "wasmtime": "native", "zxingcpp": "formats"}
    homes |= {"bs4": "formats", "prompt_toolkit": "cli", "tqdm": "cli"}
    users = {(name[0], part) for part, name in imports() if name[0] in homes}
    assert users == set(homes.items())


def test_the_debugger_uses_no_thread_and_no_terminal():
    """A browser has neither."""
    threads = {"threading", "_thread", "concurrent", "multiprocessing", "asyncio", "signal"}
    terminal = {"sys", "termios", "tty", "readline", "curses", "prompt_toolkit", "tqdm"}
    imported = {name[0] for part, name in imports() if part == "debugger"}
    assert imported & (threads | terminal) == set()
    for path in (ROOT / "retrovm" / "debugger").rglob("*.py"):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        assert names & {"print", "input"} == set(), path


def test_no_class_name_is_defined_twice():
    texts = (path.read_text(encoding="utf-8") for path in (ROOT / "retrovm").rglob("*.py"))
    counts = Counter(name for text in texts for name in re.findall(r"^class (\w+)", text, re.M))
    assert [name for name, count in counts.items() if count > 1] == []
