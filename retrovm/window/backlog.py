"""Samples on their way from the machine's clock to the sound card's, which never quite agree."""

from threading import Lock


class Backlog:
    """One thread puts and another takes. Sizes are in bytes."""

    def __init__(self, cushion: int, limit: int) -> None:
        self._cushion, self._limit = cushion, limit
        self._data = bytearray()
        self._lock = Lock()

    def put(self, data: bytes) -> None:
        """Past the limit the oldest samples go, so that sound cannot lag ever further behind."""
        with self._lock:
            self._data += data
            if len(self._data) > self._limit:
                del self._data[: -self._cushion]

    def take(self, size: int) -> bytes:
        """Running dry adds a cushion of silence, so that it does not happen again at once."""
        with self._lock:
            if len(self._data) < size:
                self._data += bytes(size - len(self._data) + self._cushion)
            taken = bytes(self._data[:size])
            del self._data[:size]
        return taken
