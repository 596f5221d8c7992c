"""Short ways to say what most tests say."""

import contextlib
import io
import json
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from retrovm import Machine, assemble
from retrovm.basic.compiler import link, translate
from retrovm.basic.sources import from_text
from retrovm.cli import main

ROOT = Path(__file__).resolve().parents[2]


def stored_cases(name):
    """The cases in a file of tests/stored/cases."""
    return json.loads((ROOT / "tests/stored/cases" / f"{name}.json").read_text(encoding="utf-8"))


def boot(source, **options):
    return Machine(assemble(source), **options)


def run(source, frames=600, **options):
    machine = boot(source, **options)
    machine.run(frames)
    return machine


def walls(codes, width=31, height=23):
    return ["".join("#" if code == 151 else " " for code in row[:width]) for row in codes[:height]]


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def cli(*arguments, entry=main.retrovm):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = entry([str(argument) for argument in arguments])
    return Result(status, out.getvalue(), err.getvalue())


def debug(commands, *arguments):
    with mock.patch("sys.stdin", io.StringIO(commands)):
        return cli("debug", *arguments)


def basic(source, **options):
    """A machine for a BASIC program, which has not run yet."""
    assembly, _ = translate([from_text(source)])
    return Machine(link(assembly, "program.bas"), **options)


def outcome(machine, frames=600):
    """What the upper screen shows in the end, and then the name of any error after a !."""
    machine.run(frames)
    return machine.text() + (f"!{machine.error.split(' at ')[0]}" if machine.error else "")


def cases(table):
    """Each row is a BASIC program and what it shows, with / for a line end in both."""
    rows = [row.rsplit("=>", 1) for row in table.strip().split("\n")]
    return [(source.strip().replace(" / ", "\n"), shown.strip()) for source, shown in rows]


def shows(source, **options):
    return outcome(basic(source, **options)).replace("\n", "/")
