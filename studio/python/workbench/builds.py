"""Builds a project or its tests, and gives what is wrong as the protocol's problems."""

import posixpath
import re
from collections.abc import Iterable

from retrovm.errors import Diagnostic, RetroError, SourceError
from retrovm.host import input_files
from retrovm.host.location import OpenOptions
from retrovm.host.program import Program, open_program, open_tests
from retrovm.lsp.documents import to_utf16
from retrovm.session.resumable import Slices
from retrovm.session.testing import CaseResult, run_case_in_slices
from workbench.project import Json, ProjectFolder

# A warning is text. This reads the first line of each, with its place if it has one.
_WARNING = re.compile(r"^(?:(\S.*?):(\d+):(\d+): warning: |retrovm: )?(\S.*)\n?(?:    (.*))?", re.M)


class Build:
    """Raises RetroError for a project that does not build."""

    def __init__(self, folder: ProjectFolder, test: str | None) -> None:
        self.folder = folder
        # A cache would fill the browser's memory with a ROM for each edit.
        options = OpenOptions(saves_in_memory=True, test=test, is_cached=False)
        self.program: Program = open_program(folder.path(folder.main), options)
        if self.program.start:
            raise RetroError(f"{folder.main}: a state or a recording opens only on the desktop")
        self.rom = self.program.rom
        # The name that places give to each of the ROM's sources.
        self.names = [
            source.name if source.library else folder.beside_main(source.name)
            for source in self.rom.map.sources
        ]

    def to_json(self) -> Json:
        sources = zip(self.names, self.rom.map.sources, strict=True)
        files = self.folder.files
        return {
            "isGood": True,
            "problems": warning_problems(self.program.warnings, self.folder),
            "title": self.rom.title or self.program.path.stem,
            "isBasic": self.rom.map.is_basic,
            "library": {
                name: source.text
                for name, source in sources
                if source.text and not isinstance(files.get(name), str)
            },
        }


def test_project(project: Json) -> Slices[Json]:
    folder = ProjectFolder(project)
    try:
        if input_files.read(folder.path(folder.main)).is_basic:
            return {"problems": [], "results": []}
        source = open_tests(folder.path(folder.main), {})
    except RetroError as error:
        return {"problems": error_problems(error, folder), "results": []}
    results = []
    for case in source.build.cases:
        results.append(_result((yield from run_case_in_slices(source.build, case)), folder))
    return {"problems": warning_problems(source.warnings, folder), "results": results}


def _result(result: CaseResult, folder: ProjectFolder) -> Json:
    answer = result._asdict() | {"file": folder.relative(result.file)}
    if failure := result.failure:
        place = failure.place
        answer["failure"] = {
            "message": failure.message,
            "file": place.file if place.library else folder.beside_main(place.file),
            "line": place.line,
            "isOverBudget": failure.cause == "budget",
        }
    return answer


def error_problems(error: RetroError, folder: ProjectFolder) -> list[Json]:
    if isinstance(error, SourceError):
        return [_problem(diagnostic, folder) for diagnostic in error.diagnostics]
    return [_problem(Diagnostic(folder.main, 1, 1, "", str(error)), folder)]


def warning_problems(warnings: Iterable[str], folder: ProjectFolder) -> list[Json]:
    diagnostics = (
        Diagnostic(file or folder.main, int(line or 1), int(column or 1), text, message, "warning")
        for file, line, column, message, text in _WARNING.findall("\n".join(warnings))
    )
    return [_problem(diagnostic, folder) for diagnostic in diagnostics]


def _problem(diagnostic: Diagnostic, folder: ProjectFolder) -> Json:
    """It covers the word that starts at its column."""
    text, start = diagnostic.text, diagnostic.column - 1
    end = start + len(re.split(r"\s", text[start:], maxsplit=1)[0])
    file = folder.relative(diagnostic.file)
    trail = f" ({', '.join(diagnostic.trail)})" if diagnostic.trail else ""
    return {
        "file": posixpath.normpath(file),
        "line": diagnostic.line,
        "start": to_utf16(text, start),
        "end": to_utf16(text, end),
        "message": folder.relative(diagnostic.message + trail),
        "severity": diagnostic.severity,
    }
