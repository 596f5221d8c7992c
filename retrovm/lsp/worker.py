"""The process that does the slow work. It reads pickled calls, and writes their results."""

import pickle
import signal
import struct
import sys
from contextlib import suppress

from retrovm.lsp.documents import load_language
from retrovm.system import collector

LENGTH = struct.Struct("<Q")  # It comes before each result.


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
