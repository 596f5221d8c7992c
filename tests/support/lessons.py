"""The lessons' sources, with an answer in the gap or without."""

import re

from support import ROOT

LESSONS = sorted(path.stem for path in ROOT.glob("lessons/*.asm"))
GAP = re.compile(r"(?<=your words go below this line\n).*?(?=^ *; -+ and above)", re.S | re.M)


def starter(name):
    return (ROOT / f"lessons/{name}.asm").read_text("utf-8")


def solution(name):
    return (ROOT / f"lessons/solutions/{name}.txt").read_text("utf-8")


def filled(name, answer):
    before, after = GAP.split(starter(name))
    return f"{before}{answer.rstrip()}\n{after}"
