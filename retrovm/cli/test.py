"""`retrovm test FILE`: run the tests in assembly sources, and say how each went."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from retrovm.cli.log_printer import LogPrinter
from retrovm.cli.options import OptionParser, add_defines
from retrovm.cli.terminal import say, say_each
from retrovm.cli.wording import counted, file_argument, shell_word
from retrovm.errors import SourceError, printable, warnings_before
from retrovm.host.program import open_tests
from retrovm.session.testing import CaseResult, Failure, run_case

Defines = Mapping[str, str]


def test(arguments: list[str]) -> int:
    parser = OptionParser("retrovm test", "Run the .test blocks of assembly sources.")
    parser.add_argument("files", metavar="FILE", nargs="+", help="an .asm file or a bundled ROM")
    parser.add_argument("--test", metavar="NAME", help="run only the test of this name")
    add_defines(parser)
    options = parser.parse_intermixed_args(arguments)
    defines = dict(options.defines or [])

    results: list[CaseResult] = []
    untested = 0
    for name in options.files:
        try:
            ran = _test_file(name, defines, options.test)
        except SourceError as error:
            say_each([*warnings_before(error), str(error)])
            ran = []
        results += ran
        untested += not ran
    failed = sum(not result.passed for result in results)
    summary = f"{len(results) - failed} passed, {failed} failed"
    print(f"{summary}, {counted(untested, 'file')} not tested" if untested else summary)
    return 1 if failed or untested else 0


def _test_file(name: str, defines: Defines, only: str | None) -> list[CaseResult]:
    source = open_tests(name, defines)
    say_each(source.warnings)
    cases = source.build.cases if only is None else [source.case_called(only)]
    if not cases:
        say(f'retrovm: {name} has no tests; write one as .test "name" ... .endtest')
        return []
    _print(name)
    results = []
    for case in cases:
        result = run_case(source.build, case, LogPrinter().follow)
        results.append(result)
        _print(_headline(result))
        if result.failure:
            for line in _explanation(result.failure, source.path.parent):
                _print(f"        {line}")
            _print(f"        To debug it: {_debug_command(name, defines, case.name)}")
    return results


def _headline(result: CaseResult) -> str:
    spent = counted(result.cycles, "cycle")
    if result.budget is not None:
        spent = f"{result.cycles:,} of {counted(result.budget, 'cycle')}"
    return f"  {'ok' if result.passed else 'FAIL':<4}  {result.name} ({spent})"


def _explanation(failure: Failure, folder: Path) -> Iterator[str]:
    place = failure.place
    yield f"{place.file if place.library else folder / place.file}:{place.line}: {failure.message}"
    yield f"    {failure.text.strip()}"


def _debug_command(name: str, defines: Defines, case: str) -> str:
    words = ["retrovm debug", file_argument(name)]
    words += [f"-D {shell_word(f'{key}={value}')}" for key, value in defines.items()]
    # After a space, a name that starts with a dash would be taken for an option.
    words.append(f"--test{'=' if case.startswith('-') else ' '}{shell_word(case)}")
    return " ".join(words)


def _print(line: str) -> None:
    print(printable(line), flush=True)  # What a test logs must not overtake the lines before it.
