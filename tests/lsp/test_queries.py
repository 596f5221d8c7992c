"""The analysis as plain functions, as a browser needs it."""

import json
import subprocess
import sys

from support import ROOT

SCRIPT = """
import _thread, json, sys
from pathlib import Path

for name in ("pygls", "lsprotocol", "asyncio", "subprocess", "multiprocessing", "PIL", "numpy"):
    sys.modules[name] = None
_thread.start_new_thread = _thread.start_joinable_thread = None

from retrovm.lsp import queries
from retrovm.lsp.analysis import file_key

path, written, hovered, typed = json.load(sys.stdin)
path, texts = Path(path), {file_key(name): text for name, text in written.items()}
index = queries.analyse(path, texts)
offer = queries.completions(index, path, texts, *typed)
json.dump({
    "problems": [(*p.place[1:], p.message) for p in queries.problems(index, path)],
    "hover": queries.hover(index, path, *hovered).text,
    "offer": [offer.replaced[1:], [item.name for item in offer.items]],
    "depths": list(queries.depths(index, path).items()),
}, sys.stdout)
"""


def ask(folder, name, texts, hovered, typed):
    """None of the texts is on the disk."""
    texts = {str(folder / file): text for file, text in texts.items()}
    given = json.dumps([str(folder / name), texts, hovered, typed])
    command = [sys.executable, "-c", SCRIPT]
    return json.loads(subprocess.check_output(command, input=given, text=True, cwd=ROOT))


def test_assembly_needs_no_protocol_and_no_thread(tmp_path):
    texts = {
        "game.asm": '.include "part.asm"\n.var score ; So far.\nmain: award halt\n',
        "part.asm": "award: ( -- )\n  score 1\n  add\n  set score  ret\nlast: ( 😀 -- ) scor\n",
    }
    found = ask(tmp_path, "part.asm", texts, hovered=(1, 3), typed=(4, 20))
    assert found["problems"] == [[4, 16, 20, "unknown name 'scor'; did you mean 'score'?"]]
    assert "So far." in found["hover"]
    assert found["offer"] == [[4, 16, 20], ["score"]]
    assert found["depths"][:3] == [[1, 2], [2, 1], [3, 0]]


def test_basic_needs_no_protocol_and_no_thread(tmp_path):
    texts = {"game.bas": "SCORE=1\nGOTO @NOWHERE\nPRINT SCOR\n"}
    found = ask(tmp_path, "game.bas", texts, hovered=(0, 1), typed=(2, 10))
    assert [problem[:3] for problem in found["problems"]] == [[1, 5, 13]]
    assert "first set on line 1" in found["hover"]
    assert found["offer"] == [[2, 6, 10], ["SCORE"]]
    assert found["depths"] == []
