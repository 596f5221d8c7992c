"""Answers the editor's requests from the index of a program, in either language."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import islice
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from retrovm.lsp import markdown, queries
from retrovm.lsp.analysis import CannotRename, Caret, Kind, NameInfo, Section, Signature, TextRange
from retrovm.lsp.documents import Document, from_utf16, load_language, read_lines, to_utf16
from retrovm.lsp.index import Index
from retrovm.lsp.programs import OpenPrograms
from retrovm.lsp.queries import MAX_PLACES

_Kinds = dict[Kind, tuple[types.SymbolKind, types.CompletionItemKind]]
_KINDS: _Kinds = {
    "routine": (types.SymbolKind.Function, types.CompletionItemKind.Function),
    "label": (types.SymbolKind.Key, types.CompletionItemKind.Reference),
    "variable": (types.SymbolKind.Variable, types.CompletionItemKind.Variable),
    "array": (types.SymbolKind.Array, types.CompletionItemKind.Variable),
    "constant": (types.SymbolKind.Constant, types.CompletionItemKind.Constant),
    "macro": (types.SymbolKind.Operator, types.CompletionItemKind.Operator),
    "keyword": (types.SymbolKind.Key, types.CompletionItemKind.Keyword),
    "service": (types.SymbolKind.Method, types.CompletionItemKind.Method),
}
# An editor that lists no kinds knows only those of the protocol's first version.
_FIRST_KINDS: _Kinds = {
    **_KINDS,
    "label": (types.SymbolKind.Function, types.CompletionItemKind.Reference),
    "constant": (types.SymbolKind.Constant, types.CompletionItemKind.Value),
    "macro": (types.SymbolKind.Function, types.CompletionItemKind.Function),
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
        capability: Callable[[str], Any],
    ) -> None:
        self._programs = programs
        self._document = document
        self._uri_of = uri_of
        self._capability = capability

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
        contents = self._prose("hover.content_format")(found.definition.hover)
        if isinstance(contents, str):  # In a hover, a bare string would count as Markdown.
            contents = types.MarkupContent(kind=types.MarkupKind.PlainText, value=contents)
        return types.Hover(contents=contents, range=range_of(found.place))

    async def definition(self, params: types.DefinitionParams) -> types.Location | None:
        found = await self._find(params)
        if not found or not found.definition.place:
            return None
        return _location(self._uri_of(found.definition.place.file), found.definition.place)

    async def references(self, params: types.ReferenceParams) -> list[types.Location]:
        found = await self._find(params)
        if not found:
            return []
        unwanted = None if params.context.include_declaration else found.definition.place
        places = islice(found.source.places_of(found.number), MAX_PLACES)
        uri_of = cache(self._uri_of)
        return [_location(uri_of(place.file), place) for place in places if place != unwanted]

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
        uri_of = cache(self._uri_of)
        changes: dict[str, list[types.TextEdit]] = {}
        places = list(found.source.places_of(found.number))
        for place in places:
            line = lines_of(place.file)[place.line]
            old_text = line[from_utf16(line, place.start) : from_utf16(line, place.end)]
            edit = types.TextEdit(range=range_of(place), new_text=new_text(old_text))
            changes.setdefault(uri_of(place.file), []).append(edit)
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
        replaced, fitting, is_incomplete = queries.offer(
            document.language, self._index(document), caret
        )
        prose = self._prose("completion.completion_item.documentation_format")
        kinds = _KINDS if self._takes("completion.completion_item_kind.value_set") else _FIRST_KINDS
        items = [
            types.CompletionItem(
                label=item.name,
                kind=kinds[item.kind][1],
                detail=item.detail or None,
                documentation=prose(item.documentation) if item.documentation else None,
                text_edit=types.TextEdit(range=range_of(replaced), new_text=item.name),
            )
            for item in fitting
        ]
        return types.CompletionList(is_incomplete=is_incomplete, items=items)

    async def signature_help(self, params: types.SignatureHelpParams) -> types.SignatureHelp | None:
        document = self._document(params.text_document.uri)
        if not document:
            return None
        forms = load_language(document.language).signatures(_caret(document, params.position))
        if not forms:
            return None
        prose = self._prose("signature_help.signature_information.documentation_format")
        signatures = [
            types.SignatureInformation(
                label=form.label,
                documentation=prose(form.documentation),
                parameters=[
                    types.ParameterInformation(label=label, documentation=prose(meaning))
                    for label, meaning in form.parameters
                ],
                active_parameter=self._active_parameter(form),
            )
            for form in forms
        ]
        return types.SignatureHelp(
            signatures=signatures,
            active_signature=0,
            active_parameter=signatures[0].active_parameter,
        )

    def _active_parameter(self, form: Signature) -> int | None:
        """Few editors take a null for "none". The others get a number that is past the last."""
        takes_null = self._takes("signature_help.signature_information.no_active_parameter_support")
        if form.active_parameter is None and not takes_null:
            return len(form.parameters)
        return form.active_parameter

    async def outline(
        self, params: types.DocumentSymbolParams
    ) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
        document = self._document(params.text_document.uri)
        if not document:
            return []
        await self._programs.wait_for_index(document)  # An editor would not ask again.
        index = self._index(document)
        sections = index.outlines[document.file] if index else []
        kinds = _KINDS if self._takes("document_symbol.symbol_kind.value_set") else _FIRST_KINDS
        symbols = [_symbol(section, document, kinds) for section in sections]
        if self._takes("document_symbol.hierarchical_document_symbol_support"):
            return symbols
        return list(_flattened(symbols, document.uri))

    async def hints(self, params: types.InlayHintParams) -> list[types.InlayHint]:
        document = self._document(params.text_document.uri)
        if not document:
            return []
        await self._programs.wait_briefly_for_index(document)
        index = self._index(document)
        if not index:
            return []
        depths = index.depths(document.file, params.range.start.line, params.range.end.line)
        return [
            types.InlayHint(
                position=_position(line, column), label=f"depth {depth}", padding_left=True
            )
            for line, column, depth in islice(depths, MAX_PLACES)
            if self._is_as_analysed(document, line)
        ]

    def _takes(self, feature: str) -> bool:
        return bool(self._capability(f"text_document.{feature}"))

    def _prose(self, feature: str) -> Callable[[str], types.MarkupContent | str]:
        """An editor lists the formats that it takes for a feature, with its favourite first."""
        formats = self._capability(f"text_document.{feature}")
        is_markdown = formats and formats[0] == types.MarkupKind.Markdown
        return _markdown if is_markdown else markdown.to_plain_text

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


def _location(uri: str, place: TextRange) -> types.Location:
    return types.Location(uri=uri, range=range_of(place))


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


def _symbol(section: Section, document: Document, kinds: _Kinds) -> types.DocumentSymbol:
    last_line = min(section.last_line, len(document.lines) - 1)
    text = document.lines[last_line]
    end = max((last_line, to_utf16(text, len(text))), (section.place.line, section.place.end))
    return types.DocumentSymbol(
        name=section.name,
        kind=kinds[section.kind][0],
        detail=section.detail,
        range=types.Range(start=_position(section.place.line, 0), end=_position(*end)),
        selection_range=range_of(section.place),
        children=[_symbol(child, document, kinds) for child in section.children],
    )


def _flattened(
    symbols: Iterable[types.DocumentSymbol], uri: str, container: str | None = None
) -> Iterator[types.SymbolInformation]:
    for symbol in symbols:
        location = types.Location(uri=uri, range=symbol.range)
        yield types.SymbolInformation(
            name=symbol.name, kind=symbol.kind, location=location, container_name=container
        )
        yield from _flattened(symbol.children or (), uri, symbol.name)
