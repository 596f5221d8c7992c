"""An editor's questions, answered from the language server's analysis."""

from retrovm.lsp import queries
from retrovm.lsp.analysis import TextRange, file_key
from retrovm.lsp.documents import language_of, read_lines
from retrovm.lsp.markdown import to_plain_text
from workbench.project import Json, ProjectFolder


class Analysis:
    """Of the main program if that has the file, or else of the program that the file is part of."""

    def __init__(self, project: Json, file: str) -> None:
        self._folder = folder = ProjectFolder(project)
        self._index = None
        main, path = folder.path(folder.main), folder.path(file)
        if language := language_of(main):
            self._index = queries.build_index(language, main, {})
        is_in_main = self._index and file_key(path) in self._index.files
        if not is_in_main and file in folder.files and language_of(path):
            self._index = queries.analyse(path, {})

    def to_json(self) -> Json:
        if not (index := self._index):
            return {"problems": [], "depths": {}}
        folder = self._folder
        names = [name for name in folder.files if str(folder.path(name)) in index.files]
        problems = [
            self._place(place) | {"message": folder.relative(message), "severity": severity}
            for name in names
            for place, message, severity in queries.problems(index, folder.path(name))
        ]
        depths = {
            name: [[n + 1, depth] for n, depth in queries.depths(index, folder.path(name)).items()]
            for name in names
        }
        return {"problems": problems, "depths": depths}

    def complete(self, file: str, text: str, line: int, column: int) -> Json:
        path = self._folder.path(file)
        key = file_key(path)
        texts = {key: text}
        is_its_language = self._index and language_of(path) == self._index.language
        if not (self._index and is_its_language and 0 < line <= len(read_lines(key, texts))):
            return {"start": column, "items": []}
        offer = queries.completions(self._index, path, texts, line - 1, column)
        items = [
            {"name": name, "kind": kind, "detail": detail, "text": to_plain_text(prose)}
            for name, kind, detail, prose in offer.items
        ]
        return {"start": offer.replaced.start, "items": items}

    def hover(self, file: str, line: int, column: int) -> Json | None:
        path = self._folder.path(file)
        found = queries.hover(self._index, path, line - 1, column) if self._index else None
        if not found:
            return None
        return self._place(found.place) | {"text": self._folder.relative(to_plain_text(found.text))}

    def _place(self, place: TextRange) -> Json:
        file = self._folder.relative(place.file)
        return {"file": file, "line": place.line + 1, "start": place.start, "end": place.end}
