"""Answers the editor's requests from the index of a program, in either language."""

import re
from collections.abc import Callable
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from retrovm.lsp.analysis import CannotRename, Caret, Kind, NameInfo, Section, TextRange
from retrovm.lsp.documents import Document, from_utf16, load_language, read_lines, to_utf16
from retrovm.lsp.index import Index
from retrovm.lsp.programs import OpenPrograms

# Longer answers would hold up the server while it writes them, and nobody reads them.
MAX_COMPLETIONS = 1000
MAX_PLACES = 5000

_KINDS: dict[Kind, tuple[types.SymbolKind, types.CompletionItemKind]] = {
    "routine": (types.SymbolKind.Function, types.CompletionItemKind.Function),
    "label": (types.SymbolKind.Key, types.CompletionItemKind.Reference),
    "variable": (types.SymbolKind.Variable, types.CompletionItemKind.Variable),
    "array": (types.SymbolKind.Array, types.CompletionItemKind.Variable),
    "constant": (types.SymbolKind.Constant, types.CompletionItemKind.Constant),
    "macro": (types.SymbolKind.Operator, types.CompletionItemKind.Operator),
    "keyword": (types.SymbolKind.Key, types.CompletionItemKind.Keyword),
    "service": (types.SymbolKind.Method, types.CompletionItemKind.Method),
}

_AtPosition = (
    types.HoverParams
    | types.DefinitionParams
    | types.ReferenceParams
    | types.PrepareRenameParams
    | types.RenameParams
)


class RequestFailed(JsonRpcException):
    """A request that we will not carry out. It is an answer, and no fault of the server."""

    CODE = types.LSPErrorCodes.RequestFailed.value


class _Found(NamedTuple):
    """The word at a position."""

    source: Index
    place: TextRange
    number: int
    definition: NameInfo


class Handlers:
    def __init__(
        self,
        programs: OpenPrograms,
        document: Callable[[str], Document | None],
        uri_of: Callable[[str], str],
    ) -> None:
        self._programs = programs
        self._document = document
        self._uri_of = uri_of

    def register(self, server: LanguageServer) -> None:
        completion = types.CompletionOptions(trigger_characters=[".", "@"])
        signature = types.SignatureHelpOptions(trigger_characters=[" ", "(", ","])
        for method, handler, options in (
            (types.TEXT_DOCUMENT_HOVER, self.hover, None),
            (types.TEXT_DOCUMENT_DEFINITION, self.definition, None),
            (types.TEXT_DOCUMENT_REFERENCES, self.references, None),
            (types.TEXT_DOCUMENT_PREPARE_RENAME, self.prepare_rename, None),
            (types.TEXT_DOCUMENT_RENAME, self.rename, None),
            (types.TEXT_DOCUMENT_COMPLETION, self.completion, completion),
            (types.TEXT_DOCUMENT_SIGNATURE_HELP, self.signature_help, signature),
            (types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, self.outline, None),
            (types.TEXT_DOCUMENT_INLAY_HINT, self.hints, None),
        ):
            # pygls sets attributes on a handler, which a bound method would not allow.
            server.feature(method, options)(partial(handler))

    async def hover(self, params: types.HoverParams) -> types.Hover | None:
        found = await self._find(params)
        if not found:
            return None
        return types.Hover(contents=_markdown(found.definition.hover), range=range_of(found.place))

    async def definition(self, params: types.DefinitionParams) -> types.Location | None:
        found = await self._find(params)
        if not found or not found.definition.place:
            return None
        return self._location(found.definition.place)

    async def references(self, params: types.ReferenceParams) -> list[types.Location]:
        found = await self._find(params)
        if not found:
            return []
        unwanted = None if params.context.include_declaration else found.definition.place
        places = islice(found.source.places_of(found.number), MAX_PLACES)
        return [self._location(place) for place in places if place != unwanted]

    async def prepare_rename(self, params: types.PrepareRenameParams) -> types.Range:
        return range_of((await self._find_renamable(params)).place)

    async def rename(self, params: types.RenameParams) -> types.WorkspaceEdit:
        document = self._document(params.text_document.uri)
        if document:
            self._programs.changed(document.file)  # An include may have changed on the disk.
        found = await self._find_renamable(params)
        assert document
        language = load_language(document.language)
        try:
            new_text = language.renamer(
                found.definition, params.new_name, found.source.definitions()
            )
        except CannotRename as error:
            raise RequestFailed(str(error)) from None
        lines_of = cache(partial(read_lines, texts=self._programs.texts()))
        changes: dict[str, list[types.TextEdit]] = {}
        places = list(found.source.places_of(found.number))
        for place in places:
            line = lines_of(place.file)[place.line]
            old_text = line[from_utf16(line, place.start) : from_utf16(line, place.end)]
            edit = types.TextEdit(range=range_of(place), new_text=new_text(old_text))
            changes.setdefault(self._uri_of(place.file), []).append(edit)
        edited = {place.file for place in places}
        if other := await self._programs.call(
            language.user_elsewhere, found.definition, edited, found.source.files
        ):
            raise RequestFailed(
                f"'{found.definition.name}' cannot be renamed: {other} has it too, "
                "in another program that shares a file with this one"
            )
        return types.WorkspaceEdit(changes=changes)

    async def completion(self, params: types.CompletionParams) -> types.CompletionList | None:
        document = self._document(params.text_document.uri)
        if not document:
            return None
        caret = _caret(document, params.position)
        await self._programs.wait_briefly_for_index(document)
        index = self._index(document)
        is_huge = index is not None and index.definition_count > MAX_PLACES
        word = re.split(r"\W", caret.before[-128:])[-1].lower() if is_huge else ""
        definitions = islice(index.definitions(word), MAX_PLACES) if index else iter(())
        start, offered = load_language(document.language).complete(caret, definitions)
        typed = caret.before[start:].lower()
        fitting = [item for item in offered if typed in item.name.lower()]
        fitting.sort(key=lambda item: not item.name.lower().startswith(typed))
        line = caret.lines[caret.line]
        replaced = TextRange("", caret.line, to_utf16(line, start), to_utf16(line, caret.column))
        items = [
            types.CompletionItem(
                label=item.name,
                kind=_KINDS[item.kind][1],
                detail=item.detail or None,
                documentation=_markdown(item.documentation) if item.documentation else None,
                text_edit=types.TextEdit(range=range_of(replaced), new_text=item.name),
            )
            for item in fitting[:MAX_COMPLETIONS]
        ]
        is_incomplete = is_huge or len(fitting) > len(items)
        return types.CompletionList(is_incomplete=is_incomplete, items=items)

    async def signature_help(self, params: types.SignatureHelpParams) -> types.SignatureHelp | None:
        document = self._document(params.text_document.uri)
        if not document:
            return None
        forms = load_language(document.language).signatures(_caret(document, params.position))
        if not forms:
            return None
        signatures = [
            types.SignatureInformation(
                label=form.label,
                documentation=_markdown(form.documentation),
                parameters=[
                    types.ParameterInformation(label=label, documentation=_markdown(meaning))
                    for label, meaning in form.parameters
                ],
                active_parameter=form.active_parameter,
            )
            for form in forms
        ]
        return types.SignatureHelp(
            signatures=signatures, active_signature=0, active_parameter=forms[0].active_parameter
        )

    async def outline(self, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
        document = self._document(params.text_document.uri)
        if not document:
            return []
        await self._programs.wait_for_index(document)  # An editor would not ask again.
        index = self._index(document)
        return [_symbol(s, document) for s in index.outlines[document.file]] if index else []

    async def hints(self, params: types.InlayHintParams) -> list[types.InlayHint]:
        document = self._document(params.text_document.uri)
        if not document:
            return []
        await self._programs.wait_briefly_for_index(document)
        index = self._index(document)
        if not index:
            return []
        hints = index.hints(document.file, params.range.start.line, params.range.end.line)
        return [
            types.InlayHint(position=_position(line, column), label=text, padding_left=True)
            for line, column, text in islice(hints, MAX_PLACES)
            if self._is_as_analysed(document, line)
        ]

    def _index(self, document: Document) -> Index | None:
        program = self._programs.program_of(document)
        return program.index if program else None

    def _is_as_analysed(self, document: Document, line: int) -> bool:
        """An old index still serves for the lines that have not changed."""
        program = self._programs.program_of(document)
        analysed = program.lines.get(document.file, []) if program else []
        return analysed[line : line + 1] == document.lines[line : line + 1]

    async def _find(self, params: _AtPosition) -> _Found | None:
        document = self._document(params.text_document.uri)
        if not document:
            return None
        await self._programs.wait_briefly_for_index(document)
        index, line = self._index(document), params.position.line
        if not index or not self._is_as_analysed(document, line):
            return None
        reference = index.reference_at(document.file, line, params.position.character)
        if not reference:
            return None
        return _Found(index, *reference, index.definition(reference.definition))

    async def _find_renamable(self, params: _AtPosition) -> _Found:
        if document := self._document(params.text_document.uri):
            await self._programs.wait_for_index(document)
        found = await self._find(params)
        if not found:
            raise RequestFailed("there is no name here to rename")
        name = found.definition.name
        if not found.definition.place:
            raise RequestFailed(f"'{name}' is built in, so it cannot be renamed")
        if reason := found.definition.rename_error:
            raise RequestFailed(f"'{name}' cannot be renamed: {reason}")
        if not found.source.is_complete:
            raise RequestFailed("some of the program could not be read; mend its errors first")
        return found

    def _location(self, place: TextRange) -> types.Location:
        return types.Location(uri=self._uri_of(place.file), range=range_of(place))


def range_of(place: TextRange) -> types.Range:
    return types.Range(
        start=_position(place.line, place.start), end=_position(place.line, place.end)
    )


def _position(line: int, column: int) -> types.Position:
    return types.Position(line=line, character=column)


def _markdown(text: str) -> types.MarkupContent:
    return types.MarkupContent(kind=types.MarkupKind.Markdown, value=text)


def _caret(document: Document, position: types.Position) -> Caret:
    return Caret(document.file, document.lines, *document.locate(position.line, position.character))


def _symbol(section: Section, document: Document) -> types.DocumentSymbol:
    last_line = min(section.last_line, len(document.lines) - 1)
    text = document.lines[last_line]
    end = max((last_line, to_utf16(text, len(text))), (section.place.line, section.place.end))
    return types.DocumentSymbol(
        name=section.name,
        kind=_KINDS[section.kind][0],
        detail=section.detail,
        range=types.Range(start=_position(section.place.line, 0), end=_position(*end)),
        selection_range=range_of(section.place),
        children=[_symbol(child, document) for child in section.children],
    )
