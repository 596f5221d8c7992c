"""The protocol's messages, as bytes: a header with a length, an empty line, and JSON."""

import io
import itertools
import json
import re
import threading
from collections import deque
from contextlib import suppress
from typing import Any, BinaryIO, NamedTuple

from retrovm.errors import RetroError

MAX_HEADER_BYTES = 4096
MAX_MESSAGE_BYTES = 16 << 20

Json = dict[str, Any]

_LENGTH = re.compile(rb"content-length: *([0-9]{1,12})\s*$", re.IGNORECASE)


class EditorRequest(NamedTuple):
    seq: int
    command: str
    arguments: object
    trouble: str = ""  # why the message could not be read


class Connection:
    """A thread of its own reads the requests, so that one can break into a running program."""

    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._requests: deque[EditorRequest] = deque()
        self._arrival = threading.Condition()
        self._numbers = itertools.count(1)
        self._sending = threading.Lock()
        threading.Thread(target=self._read_all, daemon=True).start()

    @property
    def has_request(self) -> bool:
        return bool(self._requests)

    @property
    def waiting_requests(self) -> int:
        return len(self._requests)

    def wait(self, seconds: float) -> None:
        """Until a request has come, for at most that long."""
        with self._arrival:
            self._arrival.wait_for(lambda: self._requests, seconds)

    def take(self) -> EditorRequest:
        return self._requests.popleft()

    def respond(self, request: EditorRequest, body: Json | None = None) -> None:
        self._send(_response(request, success=True) | {"body": body or {}})

    def refuse(self, request: EditorRequest, message: str, show_user: bool = False) -> None:
        # The text goes in as a variable, because braces have a meaning in a format.
        error = {"id": 1, "format": "{_text}", "variables": {"_text": message}}
        body = {"error": error | {"showUser": show_user}}
        self._send(_response(request, success=False) | {"message": message, "body": body})

    def event(self, name: str, **body: object) -> None:
        self._send({"type": "event", "event": name, "body": body})

    def _send(self, message: Json) -> None:
        """If the editor has gone, the end of its requests will tell."""
        with self._sending, suppress(OSError):
            data = json.dumps({"seq": next(self._numbers)} | message).encode()
            self._outgoing.write(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))
            self._outgoing.flush()

    def _read_all(self) -> None:
        while True:
            try:
                request = _parse(self._read_message())
            except RetroError as error:
                request = EditorRequest(0, "", None, str(error))
            except (EOFError, OSError):
                self._deliver(EditorRequest(0, "disconnect", None))  # The editor has gone.
                return
            self._deliver(request)

    def _deliver(self, request: EditorRequest) -> None:
        with self._arrival:
            self._requests.append(request)
            self._arrival.notify()

    def _read_message(self) -> bytes:
        length = None
        while (line := self._incoming.readline(MAX_HEADER_BYTES)) not in (b"\r\n", b"\n"):
            if not line:
                raise EOFError
            # What is left of a broken message may stand before the next one's header.
            if match := _LENGTH.search(line):
                length = int(match[1])
        if length is None:
            raise RetroError("a message must begin with a Content-Length header")
        if length > MAX_MESSAGE_BYTES:
            raise RetroError(f"a message has at most {MAX_MESSAGE_BYTES} bytes, not {length}")
        return self._incoming.read(length)


class OutputStream(io.TextIOBase):
    """Stands in for stdout or stderr, and sends each line to the editor's debug console."""

    def __init__(self, connection: Connection, category: str) -> None:
        self._connection, self._category = connection, category
        self._unsent = ""

    def write(self, text: str) -> int:
        lines, newline, self._unsent = (self._unsent + text).rpartition("\n")
        if newline:
            self._connection.event("output", category=self._category, output=lines + newline)
        return len(text)


def _parse(data: bytes) -> EditorRequest:
    try:
        message = json.loads(data)
    except (ValueError, RecursionError):
        raise RetroError("this message is not JSON") from None
    if not isinstance(message, dict) or not isinstance(message.get("seq"), int):
        raise RetroError("a message must be an object with a number 'seq'")
    command = message.get("command")
    if message.get("type") != "request" or not isinstance(command, str):
        return EditorRequest(message["seq"], "", None, "expected a request with a 'command'")
    return EditorRequest(message["seq"], command, message.get("arguments"))


def _response(request: EditorRequest, success: bool) -> Json:
    answered = {"request_seq": request.seq, "command": request.command}
    return {"type": "response", "success": success} | answered
