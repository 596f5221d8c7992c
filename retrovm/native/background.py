"""Slow work that is done at once, or on another thread for a host that must never wait."""

import sys
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

HAS_THREADS = sys.platform != "emscripten"
Result = TypeVar("Result")


class Job(Generic[Result]):
    def __init__(self, work: Callable[[], Result], in_background: bool) -> None:
        self._results: list[Result] = []
        self._error: Exception | None = None
        if in_background and HAS_THREADS:
            threading.Thread(target=self._do, args=(work,)).start()
        else:
            self._do(work)

    @property
    def is_done(self) -> bool:
        return bool(self._results or self._error)

    def result(self) -> Result:
        """Once it is done. Raises what the work raised."""
        if self._error:
            raise self._error
        return self._results[0]

    def _do(self, work: Callable[[], Result]) -> None:
        try:
            self._results.append(work())
        except Exception as error:
            self._error = error
