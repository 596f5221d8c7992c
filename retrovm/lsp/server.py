"""The language server: it follows the editor's texts, and publishes their problems."""

import logging
import os
import sys
from collections.abc import Generator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lsprotocol import types
from pygls import uris
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from retrovm import __version__
from retrovm.lsp import handlers
from retrovm.lsp.analysis import Problem, file_key
from retrovm.lsp.documents import Document, language_of
from retrovm.lsp.programs import OpenPrograms
from retrovm.lsp.spelling import respell

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


class _Protocol(LanguageServerProtocol):
    @lsp_method(types.INITIALIZE)
    def lsp_initialize(
        self, params: types.InitializeParams
    ) -> Generator[Any, Any, types.InitializeResult]:
        """Every editor can count columns in UTF-16, so we take up no other offer."""
        if params.capabilities.general:
            params.capabilities.general.position_encodings = None
        result: types.InitializeResult = yield from super().lsp_initialize(params)
        return result

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(
        self, params: types.DidChangeTextDocumentParams
    ) -> Generator[Any, Any, None]:
        """Only our own documents follow the edits: see `Document`."""
        yield self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE], (params,), None


def path_of(uri: str) -> Path:
    """A text that has never been saved counts as a file in the current folder."""
    return Path(uris.to_fs_path(uri) or quote(uri, safe="")).absolute()


def file_of(uri: str) -> str:
    return file_key(uris.to_fs_path(uri) or path_of(uri))


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("retrovm", __version__, protocol_cls=_Protocol)
        self.programs = OpenPrograms(self._publish)
        self.was_shut_down = False
        self._uris_with_problems: dict[str, str] = {}  # by file
        self._watched_folders: set[Path] = set()

    def capability(self, name: str) -> Any:
        """What the editor has said of itself under a dotted name, or else None."""
        found: Any = self.client_capabilities
        for part in name.split("."):
            found = found and getattr(found, part)
        return found

    def report_server_error(self, error: Exception, source: Any) -> None:
        if not isinstance(error, handlers.RequestFailed):
            super().report_server_error(error, source)

    def document(self, uri: str) -> Document | None:
        return self.programs.documents.get(file_of(uri))

    def uri_of(self, file: str) -> str:
        """Editors spell one file's URI in different ways, so an open file keeps its own."""
        document = self.programs.documents.get(file)
        if document:
            return document.uri
        known = [document.path for document in self.programs.documents.values()]
        known += [path_of(folder) / "*" for folder in self.workspace.folders]
        return respell(self.programs.inputs().get(file, Path(file)), known).as_uri()

    def watch(self, name: str, pattern: types.GlobPattern) -> None:
        """Ask to hear of changes on the disk, if the editor can tell of them."""
        if self.capability("workspace.did_change_watched_files.dynamic_registration"):
            watcher = types.FileSystemWatcher(glob_pattern=pattern)
            registration = types.Registration(
                id=name,
                method=types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
                register_options=types.DidChangeWatchedFilesRegistrationOptions(watchers=[watcher]),
            )
            self.client_register_capability(types.RegistrationParams(registrations=[registration]))

    def _watch_inputs(self) -> None:
        """A plain pattern covers only the workspace, and a program may read from anywhere."""
        if self.capability("workspace.did_change_watched_files.relative_pattern_support"):
            folders = {Path(file).parent for file in self.programs.inputs()}
            for folder in sorted(filter(os.path.isdir, folders - self._watched_folders)):
                self._watched_folders.add(folder)
                uri = folder.as_uri()
                self.watch(uri, types.RelativePattern(base_uri=uri, pattern="*"))

    def _publish(self, files: set[str]) -> None:
        self._watch_inputs()
        for file in sorted(files):
            document = self.programs.documents.get(file)
            programs = list(self.programs.by_main.values())
            if document:
                programs = [p for p in programs if p.main == document.main and p.is_fresh]
                if not programs:
                    continue  # Its own program will publish them.
            indexes = [program.index for program in programs if program.index]
            problems = {p for index in indexes for p in index.problems if p.place.file == file}
            uri, old_uri = self.uri_of(file), self._uris_with_problems.pop(file, None)
            if old_uri and old_uri != uri:
                self.send_problems(old_uri, [], None)
            if document or problems or old_uri == uri:
                self.send_problems(uri, sorted(problems), document)
            if problems:
                self._uris_with_problems[file] = uri
        if self.capability("workspace.inlay_hint.refresh_support"):
            self.workspace_inlay_hint_refresh(None)

    def send_problems(self, uri: str, problems: list[Problem], document: Document | None) -> None:
        diagnostics = [
            types.Diagnostic(
                range=handlers.range_of(place),
                message=message,
                severity=_SEVERITIES[severity],
                source="retrovm",
            )
            for place, message, severity in problems
        ]
        takes_version = self.capability("text_document.publish_diagnostics.version_support")
        version = document.version if document and takes_version else None
        self.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(uri=uri, diagnostics=diagnostics, version=version)
        )


def _follow_texts(server: Server) -> None:
    programs = server.programs

    @server.feature(types.INITIALIZED)
    def initialized(params: types.InitializedParams) -> None:
        programs.start()
        server.watch("workspace", "**/*")  # `.incbin` takes a file of any name.

    @server.feature(types.SHUTDOWN)
    async def shutdown(params: None) -> None:
        server.was_shut_down = True
        await programs.stop()

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        path = path_of(item.uri)
        if language := language_of(path, item.language_id):
            programs.open(Document(item.uri, path, language, item.version, item.text))

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        document = server.document(params.text_document.uri)
        if not document:
            return
        for change in params.content_changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                start, end = change.range.start, change.range.end
                document.replace(
                    (start.line, start.character), (end.line, end.character), change.text
                )
            else:
                document.replace_all(change.text)
        document.version = params.text_document.version
        programs.changed(document.file)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        if document := server.document(params.text_document.uri):
            server.send_problems(document.uri, [], None)
            programs.close(document)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        """With an editor that tells of no changes on the disk, saving has everything read anew."""
        programs.disk_changed([path_of(params.text_document.uri), *map(Path, programs.by_main)])

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def did_change_files(params: types.DidChangeWatchedFilesParams) -> None:
        programs.disk_changed(path_of(change.uri) for change in params.changes)


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """pygls logs a traceback for every error that answers a request."""
    return not (record.exc_info and isinstance(record.exc_info[1], handlers.RequestFailed))


def serve() -> int:
    """Talk to the editor until it leaves. The result is the exit status."""
    logging.basicConfig(level=logging.ERROR)
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_worth_logging)
    server = Server()
    _follow_texts(server)
    handlers.Handlers(server.programs, server.document, server.uri_of, server.capability).register(
        server
    )
    # pygls closes the stream that it writes to, but our caller still has to flush stdout.
    server.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    return 0 if server.was_shut_down else 1
