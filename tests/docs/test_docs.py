"""The manual's examples run, and give what it says."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import reference

from retrovm import SourceError, assemble

from support import ROOT, basic, debug, outcome, run

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(language):
    """Each block of that language, with the block straight after it, if any."""
    pattern = rf"^```{language}\n(.*?)^```\n(?:```(\w+)\n(.*?)^```)?"
    return [
        pytest.param(*found, id=page.name)
        for page in PAGES
        for found in re.findall(pattern, page.read_text(encoding="utf-8"), re.S | re.M)
    ]


@pytest.mark.parametrize(("source", "kind", "expected"), examples("asm"))
def test_assembly(source, kind, expected):
    if kind == "error":
        with pytest.raises(SourceError, match=re.escape(expected.strip())):
            assemble(source)
    else:
        machine = run(source, frames=60)
        assert (machine.error, machine.text()) == (None, expected.rstrip())


@pytest.mark.parametrize(("source", "kind", "expected"), examples("asm digits"))
def test_the_source_that_the_page_on_testing_shows(source, kind, expected):
    assert source == (ROOT / "examples/digits.asm").read_text(encoding="utf-8")


@pytest.mark.parametrize(("source", "kind", "expected"), examples("basic"))
def test_basic(source, kind, expected):
    assert outcome(basic(source)) == expected.rstrip()


@pytest.mark.parametrize(("source", "kind", "expected"), examples("python"))
def test_python(source, kind, expected):
    assert "assert" in source
    exec(source, {})


@pytest.mark.skipif(os.name == "nt", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize(("transcript", "kind", "expected"), examples("console"))
def test_commands(transcript, kind, expected, tmp_path):
    for folder in ("roms", "examples", "lessons"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    check_transcript(transcript, tmp_path)


@pytest.mark.skipif(os.name == "nt", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize(("transcript", "kind", "expected"), examples("console pearls"))
def test_commands_in_the_tutorials_folder(transcript, kind, expected, tmp_path):
    check_transcript(transcript, shutil.copytree(ROOT / "examples/pearls", tmp_path / "pearls"))


@pytest.mark.skipif(os.name == "nt", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize(("transcript", "kind", "expected"), examples("console carrots"))
def test_commands_in_the_basic_tutorials_folder(transcript, kind, expected, tmp_path):
    check_transcript(transcript, shutil.copytree(ROOT / "examples/carrots", tmp_path / "carrots"))


def check_transcript(transcript, folder):
    path = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "PYTHONUTF8": "1"}
    for command, output in re.findall(r"^\$ (.*)\n((?:[^$].*\n|\n)*)", transcript, re.M):
        result = subprocess.run(
            command, shell=True, cwd=folder, env=os.environ | path, capture_output=True
        )
        assert result.returncode == 0, result.stderr
        shown = result.stdout.decode()
        assert doctest.OutputChecker().check_output(output, shown, doctest.ELLIPSIS), shown


@pytest.mark.parametrize(("transcript", "kind", "expected"), examples("debugger"))
def test_debugger_transcript(transcript, kind, expected, monkeypatch):
    monkeypatch.chdir(ROOT)
    start, *steps = re.split(r"^\(retrovm\) ", transcript, flags=re.M)
    commands, outputs = zip(*(step.split("\n", 1) for step in steps), strict=True)
    shown = debug("\n".join(commands), *shlex.split(start)[3:])
    assert not shown.err
    assert doctest.OutputChecker().check_output(
        "..." + "".join(outputs), shown.out, doctest.ELLIPSIS
    )


@pytest.mark.parametrize("name", reference.PAGES)
def test_generated_page_is_fresh(name):
    written = (reference.DOCS / name).read_text(encoding="utf-8")
    assert written == reference.page(name), "run tools/reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_sections_find_their_headings(page):
    links = re.findall(r"\]\((?!http)([^)#]+\.md|)#([^)]+)\)", page.read_text(encoding="utf-8"))
    targets = [(page.parent / (name or page.name), anchor) for name, anchor in links]
    assert [(path.name, anchor) for path, anchor in targets if anchor not in anchors(path)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_pictures_exist(page):
    pictures = re.findall(r'<img src="([^"]+)', page.read_text(encoding="utf-8"))
    assert [picture for picture in pictures if not (page.parent / picture).exists()] == []


def test_the_pages_that_sources_name_exist():
    named = {
        name
        for folder in ("retrovm", "tools", "roms", "examples")
        for pattern in ("*.py", "*.asm", "*.js")
        for source in (ROOT / folder).rglob(pattern)
        for name in re.findall(r"docs/[\w/-]+\.md", source.read_text(encoding="utf-8"))
    }
    assert "docs/python.md" in named
    assert [name for name in named if not (ROOT / name).exists()] == []
