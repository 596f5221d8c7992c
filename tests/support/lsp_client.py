"""A small editor: it starts `retrovm lsp` and speaks the protocol to it."""

import json
import queue
import subprocess
import sys
import threading
from pathlib import Path

PATIENCE = 60  # seconds

_MARKDOWN = ["markdown", "plaintext"]
_KINDS = {"valueSet": list(range(1, 26))}
# What an editor of today says of itself. It prefers UTF-8, as Neovim does.
MODERN = {
    "general": {"positionEncodings": ["utf-8", "utf-16"]},
    "workspace": {
        "didChangeWatchedFiles": {"dynamicRegistration": True, "relativePatternSupport": True}
    },
    "textDocument": {
        "publishDiagnostics": {"versionSupport": True},
        "hover": {"contentFormat": _MARKDOWN},
        "completion": {
            "completionItem": {"documentationFormat": _MARKDOWN},
            "completionItemKind": _KINDS,
        },
        "signatureHelp": {
            "signatureInformation": {
                "documentationFormat": _MARKDOWN,
                "noActiveParameterSupport": True,
            }
        },
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True, "symbolKind": _KINDS},
    },
}


class Refusal(Exception):
    """The server answered a request with an error."""


class Client:
    """Files are Paths or URIs. Lines and columns count from 0, and columns are in UTF-16."""

    def __init__(self, capabilities=MODERN):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "retrovm", "lsp"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=Path(__file__).parents[2],
        )
        self.published = []  # the parameters of each `publishDiagnostics`
        self.asked = []  # the requests that the server has made
        self._messages = queue.Queue()
        self._last_id = 0
        self._versions = {}
        threading.Thread(target=self._read, daemon=True).start()
        parameters = {"processId": None, "rootUri": None, "capabilities": capabilities}
        self.capabilities = self.request("initialize", parameters)["capabilities"]
        self.notify("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self.request("shutdown", None)
            self.notify("exit", None)
            self.process.stdin.close()
            assert self.process.wait(PATIENCE) == 0
        finally:
            self.process.kill()

    def _read(self):
        with self.process.stdout as stream:
            length = 0
            for header in stream:
                if header.startswith(b"Content-Length:"):
                    length = int(header.split()[1])
                elif not header.strip():
                    self._messages.put(json.loads(stream.read(length)))
        self._messages.put(None)

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _receive(self):
        message = self._messages.get(timeout=PATIENCE)
        assert message, "the server has stopped"
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published.append(message["params"])
        elif "method" in message and "id" in message:
            self.asked.append(message)
            self._send(id=message["id"], result=None)
        return message

    def notify(self, method, parameters):
        self._send(method=method, params=parameters)

    def request(self, method, parameters):
        self._last_id += 1
        self._send(id=self._last_id, method=method, params=parameters)
        while True:
            message = self._receive()
            if "method" not in message and message["id"] == self._last_id:
                if "error" in message:
                    raise Refusal(message["error"]["message"])
                return message["result"]

    def open(self, file, text=None, language="plaintext"):
        text = file.read_text(encoding="utf-8") if text is None else text
        document = {**self._next_version(file), "languageId": language, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def change(self, file, text, start=None, end=None):
        """Replace the whole text, or what is between two pairs of a line and a column."""
        change = {"text": text}
        if start:
            change["range"] = {"start": _position(*start), "end": _position(*(end or start))}
        parameters = {"textDocument": self._next_version(file), "contentChanges": [change]}
        self.notify("textDocument/didChange", parameters)

    def close(self, file):
        self.notify("textDocument/didClose", {"textDocument": {"uri": _uri(file)}})

    def _next_version(self, file):
        uri = _uri(file)
        self._versions[uri] = self._versions.get(uri, 0) + 1
        return {"uri": uri, "version": self._versions[uri]}

    def diagnostics(self, file):
        """Wait for those of the newest text of an open file."""
        wanted = (_uri(file), self._versions[_uri(file)])
        while True:
            for published in reversed(self.published):
                if (published["uri"], published.get("version")) == wanted:
                    return published["diagnostics"]
            self._receive()

    def ask(self, method, file, line=None, column=None, **more):
        """A request about a file, or about a place in it: `ask("hover", path, 3, 8)`."""
        parameters = {"textDocument": {"uri": _uri(file)}, **more}
        if line is not None:
            parameters["position"] = _position(line, column)
        return self.request(f"textDocument/{method}", parameters)


def _uri(file):
    return file.as_uri() if isinstance(file, Path) else file


def _position(line, column):
    return {"line": line, "character": column}
