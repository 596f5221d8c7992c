"""Keeps an index of each program that has a file open, and drops work that has gone stale."""

import asyncio
import time
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from retrovm.lsp import queries
from retrovm.lsp.analysis import Texts
from retrovm.lsp.documents import Document
from retrovm.lsp.index import Index
from retrovm.lsp.workers import Result, Workers, WorkerStopped

DEBOUNCE_SECONDS = 0.02  # Edits that come together are analysed together.
GRACE_SECONDS = 0.5  # Stale work may go on this long, since a new worker would take as long.
MAX_WAIT_SECONDS = 1.0  # After an edit, requests wait this long before the old index must do.
SLOW_SECONDS = 5.0
STOPPED = "the analysis of this file stopped unexpectedly; the language server's log may say why"


class OpenProgram:
    def __init__(self, main: str, language: str) -> None:
        self.main = main
        self.language = language
        self.index: Index | None = None
        self.lines: dict[str, list[str]] = {}  # of the open files, as the index saw them
        self.changed_names: set[str] = set()  # on the disk, since its analysis began
        self.is_fresh = False
        self.is_slow = False  # whether its last analysis took so long that requests do not wait
        self.stale_since = time.monotonic()
        self.edited = asyncio.Event()
        self.edited.set()

    def mark_stale(self) -> None:
        if self.is_fresh:
            self.stale_since = time.monotonic()
        self.is_fresh = False
        self.edited.set()


def _depends_on(index: Index, names: set[str]) -> bool:
    """Only names are compared, since where a deleted link led can no longer be asked."""
    paths = [*map(Path, index.inputs), *index.inputs.values()]
    return any(_plain_name(part) in names for path in paths for part in path.parts)


def _plain_name(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


class OpenPrograms:
    def __init__(self, publish: Callable[[set[str]], None]) -> None:
        """`publish` is told of the files whose problems may have changed."""
        self.documents: dict[str, Document] = {}  # by file
        self.by_main: dict[str, OpenProgram] = {}
        self._publish = publish
        self._workers = Workers()
        self._tasks: dict[str, asyncio.Task[None]] = {}  # by main file
        self._regroup = asyncio.Event()
        self._progress = asyncio.Condition()
        self._grouping: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._grouping = asyncio.create_task(self._keep_grouped())

    async def stop(self) -> None:
        tasks = [task for task in (self._grouping, *self._tasks.values()) if task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._workers.close()

    def texts(self) -> Texts:
        return {file: document.text for file, document in self.documents.items()}

    def open(self, document: Document) -> None:
        self.documents[document.file] = document
        self.changed(document.file)
        self._regroup.set()

    def close(self, document: Document) -> None:
        del self.documents[document.file]
        self.changed(document.file)
        self._regroup.set()
        self._publish({document.file})

    def changed(self, file: str) -> None:
        document = self.documents.get(file)
        for program in self.by_main.values():
            is_its_own = document is not None and document.main == program.main
            if is_its_own or (program.index and file in program.index.files):
                program.mark_stale()

    def disk_changed(self, paths: Iterable[Path]) -> None:
        """These files or folders have been made, changed or deleted."""
        names = {_plain_name(path.name) for path in paths}
        for program in self.by_main.values():
            if not program.is_fresh:
                program.changed_names |= names
            elif program.index and _depends_on(program.index, names):
                program.mark_stale()
        if any(name.endswith(".asm") for name in names):
            self._regroup.set()  # It may include an open file now, or no longer.

    def inputs(self) -> dict[str, Path]:
        """The programs' own path to each file that they depend on, by `file_key`."""
        indexes = [program.index for program in self.by_main.values() if program.index]
        return {file: path for index in indexes for file, path in index.inputs.items()}

    async def call(self, function: Callable[..., Result], *arguments: object) -> Result:
        """Have a worker do something slow. The open texts are added as the last argument."""
        return await self._workers.call(function, *arguments, self.texts())

    def program_of(self, document: Document) -> OpenProgram | None:
        return self.by_main.get(document.main or "")

    async def wait_for_index(self, document: Document) -> None:
        """Wait until the document's program has been analysed as it is now."""

        def is_ready() -> bool:
            program = self.program_of(document)
            is_closed = self.documents.get(document.file) is not document
            return is_closed or (program is not None and program.is_fresh)

        async with self._progress:
            await self._progress.wait_for(is_ready)

    async def wait_briefly_for_index(self, document: Document) -> None:
        program = self.program_of(document)
        if program and program.is_slow:
            return
        waited = time.monotonic() - program.stale_since if program else 0
        if waited < MAX_WAIT_SECONDS:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.wait_for_index(document), MAX_WAIT_SECONDS - waited)

    async def _notify_waiters(self) -> None:
        async with self._progress:
            self._progress.notify_all()

    async def _keep_grouped(self) -> None:
        """Find the program of each open file, and forget the programs that have none open."""
        await self._workers.prepare()
        while True:
            await self._regroup.wait()
            self._regroup.clear()
            for document in list(self.documents.values()):
                main = document.file
                with suppress(WorkerStopped):
                    main = await self.call(queries.find_main, document.language, document.file)
                self._join(document, main)
            for main in self.by_main.keys() - {d.main for d in self.documents.values()}:
                self._tasks.pop(main).cancel()
                if index := self.by_main.pop(main).index:
                    self._publish(index.files)
            await self._notify_waiters()

    def _join(self, document: Document, main: str) -> None:
        if main not in self.by_main:
            self.by_main[main] = program = OpenProgram(main, document.language)
            self._tasks[main] = asyncio.create_task(self._keep_analysed(program))
        if document.main != main:
            document.main = main
            self.by_main[main].language = document.language
            self.by_main[main].mark_stale()

    async def _keep_analysed(self, program: OpenProgram) -> None:
        while True:
            await program.edited.wait()
            await asyncio.sleep(DEBOUNCE_SECONDS)
            program.edited.clear()
            program.changed_names.clear()
            lines, started = self._open_lines(), time.monotonic()
            index = await self._analyse_unless_edited(program)
            if index is None:
                await self._workers.prepare()
                continue
            now = self._open_lines()
            is_edited = any(now.get(file) is not lines.get(file) for file in index.files)
            if is_edited or _depends_on(index, program.changed_names):
                program.mark_stale()  # We could not know until now that the change matters.
                continue
            program.is_slow = time.monotonic() - started > SLOW_SECONDS
            old_files = program.index.files if program.index else {program.main}
            program.index, program.lines, program.is_fresh = index, lines, True
            if index.files != old_files:
                self._regroup.set()
            own_files = {d.file for d in self.documents.values() if d.main == program.main}
            self._publish(old_files | index.files | own_files)
            await self._notify_waiters()

    def _open_lines(self) -> dict[str, list[str]]:
        return {file: document.lines for file, document in self.documents.items()}

    async def _analyse_unless_edited(self, program: OpenProgram) -> Index | None:
        # If the main file is a link, the assembler looks for includes beside the link.
        document = self.documents.get(program.main)
        path = document.path if document else Path(program.main)
        arguments = (program.language, path, self.texts())
        job = asyncio.create_task(self._workers.call(queries.build_index, *arguments))
        try:
            while not job.done():
                await asyncio.wait([job], timeout=GRACE_SECONDS)
                if program.edited.is_set():
                    return None
            return job.result()
        except WorkerStopped:
            return queries.failed_index(program.language, program.main, STOPPED)
        finally:
            job.cancel()
            await asyncio.gather(job, return_exceptions=True)
