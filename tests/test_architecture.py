"""Imports point one way, as docs/architecture.md says."""

import ast

from support import ROOT

# From the inside out. Parts that share a tuple may use each other.
LAYERS = [
    *["errors", "charset", "files", "container", "isa", "memory", "vm", "art", "host"],
    ("devices", "display", "input"),
    *["hardware", "symbols", "rom", "script", "tape", "state", "picture", "native", "machine"],
    *["ptc", "assembler", "asm", "basic", "audio", "running", "debugger", "window", "cli"],
    ("__init__", "__main__"),
]
DEPTHS = {
    part: n
    for n, layer in enumerate(LAYERS)
    for part in ([layer] if isinstance(layer, str) else layer)
}


def imports():
    """Each part of the package, with each dotted name that it imports."""
    for path in (ROOT / "retrovm").rglob("*.py"):
        part = path.relative_to(ROOT).parts[1].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((part, (prefix + alias.name).split(".")) for alias in node.names)


def test_imports_point_inward():
    own = {(part, name[1]) for part, name in imports() if name[0] == "retrovm"}
    assert {(a, b) for a, b in own if b != "__version__" and DEPTHS[a] < DEPTHS[b]} == set()


def test_each_large_library_has_one_home():
    users = {
        (name[0], part) for part, name in imports() if name[0] in ("pyglet", "wasmtime", "zxingcpp")
    }
    assert users == {("pyglet", "window"), ("wasmtime", "native"), ("zxingcpp", "ptc")}
