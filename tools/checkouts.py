"""Runs a tool's code in a new process, on this checkout of retrovm or on another."""

import io
import os
import pickle
import subprocess
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import retrovm
from retrovm import RetroError

TOOLS = Path(__file__).resolve().parent
THIS_CHECKOUT = TOOLS.parent

Result = TypeVar("Result")


def find(folder_or_commit: str, scratch: Path) -> Path:
    """A folder is used as it is. A commit is unpacked into `scratch`."""
    if Path(folder_or_commit, "retrovm").is_dir():
        return Path(folder_or_commit).resolve()
    command = ["git", "-C", str(THIS_CHECKOUT), "archive", "--format=zip", "--", folder_or_commit]
    try:
        archive = output_of(command)
    except RetroError:
        raise RetroError(f"{folder_or_commit} is neither a checkout nor a commit") from None
    zipfile.ZipFile(io.BytesIO(archive)).extractall(scratch)
    return scratch


def python(checkout: Path, home: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    """What Python prints when it runs on that checkout, with its caches in `home`."""
    variables = {"PYTHONPATH": f"{checkout}{os.pathsep}{TOOLS}", "RETROVM_HOME": str(home)}
    return output_of([sys.executable, "-P", *arguments], stdin, os.environ | variables)


def call(checkout: Path, home: Path, function: Callable[..., Result], *arguments: object) -> Result:
    """Call a function in a new process. Its module may import only what that checkout has."""
    request = pickle.dumps((function, arguments))
    answer = python(checkout, home, "-m", "checkouts", str(checkout), stdin=request)
    result: Result = pickle.loads(answer)
    return result


def output_of(command: list[str], stdin: bytes = b"", env: dict[str, str] | None = None) -> bytes:
    try:
        done = subprocess.run(command, input=stdin, env=env, capture_output=True)
    except OSError as error:
        raise RetroError(f"cannot run {command[0]}: {error.strerror}") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()
        raise RetroError(said or f"{command[0]} ended with status {done.returncode}")
    return done.stdout


def _answer_call(checkout: Path) -> None:
    if Path(retrovm.__file__).parents[1] != checkout:
        raise RetroError(f"Python imported {retrovm.__file__} in place of {checkout}")
    function, arguments = pickle.load(sys.stdin.buffer)
    pickle.dump(function(*arguments), sys.stdout.buffer)


if __name__ == "__main__":
    try:
        _answer_call(Path(sys.argv[1]))
    except RetroError as error:
        sys.exit(str(error))
