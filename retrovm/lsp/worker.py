"""The process that does the slow work. It reads pickled calls, and writes their results."""

import pickle
import signal
import struct
import sys
from contextlib import suppress
from pathlib import Path

from retrovm.errors import RetroError
from retrovm.lsp.analysis import Analysis, Problem, TextRange, Texts, file_key
from retrovm.lsp.documents import load_language
from retrovm.lsp.index import Index
from retrovm.system import collector

LENGTH = struct.Struct("<Q")  # It comes before each result.


def find_main(language: str, file: str, texts: Texts) -> str:
    return file_key(load_language(language).main_file(Path(file), texts))


def build_index(language: str, file: str, texts: Texts) -> Index:
    try:
        return Index(load_language(language).analyse(Path(file), texts), texts)
    except RetroError as error:
        return failed_index(file, str(error))


def failed_index(file: str, message: str) -> Index:
    problem = Problem(TextRange(file, 0, 0, 0), message)
    return Index(Analysis([file], [problem], is_complete=False), {file: ""})


def work() -> None:
    """Ends when the server does. A fault of ours ends it too, and goes to the editor's log."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    load_language("assembly")  # This saves time later, while nobody is waiting.
    with suppress(EOFError, BrokenPipeError):
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            with collector.paused():
                result = pickle.dumps(function(*arguments))
                sys.stdout.buffer.write(LENGTH.pack(len(result)) + result)
                sys.stdout.buffer.flush()
