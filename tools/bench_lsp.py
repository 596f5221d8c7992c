"""How soon the language server shows an error, and how it answers beside a huge source."""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
MAZER = ROOT / "roms" / "mazer.asm"
ROUNDS = 20
HUGE_ROUTINES = 70_000  # of four lines each, which is near the assembler's limit


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def show(what: str, times: list[float]) -> None:
    print(f"{what:52} median {statistics.median(times):6.3f} s, worst {max(times):6.3f} s")


def edit_to_error(client: Any, path: Path) -> float:
    """Type a mistake on a new first line, wait until it is shown, and take it out again."""
    start = time.perf_counter()
    client.change(path, "oops\n", (0, 0))
    assert any("oops" in problem["message"] for problem in client.diagnostics(path))
    elapsed = time.perf_counter() - start
    client.change(path, "", (0, 0), (1, 0))
    assert client.diagnostics(path) == []
    return elapsed


def beside_a_huge_source(client: Any, huge: Path) -> None:
    routine = "r{0}: ( a -- b )\n    dup {0} add\n    swap drop\n    ret\n"
    start = time.perf_counter()
    client.open(huge, "".join(routine.format(number) for number in range(HUGE_ROUTINES)))
    show(
        "the same, while a huge source is analysed",
        [edit_to_error(client, MAZER) for _ in range(5)],
    )
    hovers = []
    while not any(published["uri"] == huge.as_uri() for published in client.published):
        hovers.append(seconds(lambda: client.ask("hover", MAZER, 0, 0)))
        time.sleep(0.02)
    show("a hover in mazer.asm meanwhile", hovers)
    show("the huge source's analysis", [time.perf_counter() - start])

    def type_and_complete() -> None:
        client.change(huge, " ", (1, 0))
        assert client.ask("completion", huge, 2, 7)["items"]

    show(
        "a key and a completion in the huge source",
        [seconds(type_and_complete) for _ in range(ROUNDS)],
    )
    client.change(huge, "oops\n")
    show("its errors, once it is cut to one line", [seconds(lambda: client.diagnostics(huge))])


def main() -> None:
    sys.path.append(str(ROOT / "tests" / "support"))
    with import_module("lsp_client").Client() as client, tempfile.TemporaryDirectory() as folder:
        client.open(MAZER)
        client.diagnostics(MAZER)
        show(
            "from an edit of mazer.asm to its error",
            [edit_to_error(client, MAZER) for _ in range(ROUNDS)],
        )
        beside_a_huge_source(client, Path(folder).resolve() / "huge.asm")


if __name__ == "__main__":
    main()
