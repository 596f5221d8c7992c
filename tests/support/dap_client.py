"""An editor, as far as tests need one: it speaks the Debug Adapter Protocol to the real process."""

import itertools
import json
import os
import queue
import re
import subprocess
import sys
import threading

PATIENCE_SECONDS = 30

# What VS Code says of itself, as far as it bears on our answers.
MODERN = dict.fromkeys(
    ["supportsInvalidatedEvent", "supportsMemoryReferences", "supportsVariablePaging"], True
)


class Editor:
    def __init__(self, **environment):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "retrovm", "dap"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | environment,
        )
        self.outputs = []
        self.received = []
        self._events = []
        self._messages = queue.SimpleQueue()
        self._numbers = itertools.count(1)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self._reader.join()
        self.process.__exit__(None, None, None)

    def _read(self):
        """Anything on stdout that is not a message ends the conversation, and fails the test."""
        stream = self.process.stdout
        while match := re.fullmatch(rb"Content-Length: (\d+)\r\n", header := stream.readline()):
            stream.readline()
            self._messages.put(json.loads(stream.read(int(match[1]))))
        self._messages.put(header)

    def _receive(self):
        message = self._messages.get(timeout=PATIENCE_SECONDS)
        assert isinstance(message, dict), (message, self.output)
        self.received.append(message)
        if message.get("event") == "output":
            self.outputs.append(message["body"])
            assert "Traceback" not in self.output, self.output
        elif message["type"] == "event":
            self._events.append(message)
        return message

    @property
    def output(self):
        return "".join(body["output"] for body in self.outputs)

    def send_bytes(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def response(self):
        while (message := self._receive())["type"] != "response":
            pass
        return message

    def request(self, command, /, **arguments):
        seq = next(self._numbers)
        data = json.dumps(
            {"seq": seq, "type": "request", "command": command, "arguments": arguments}
        )
        self.send_bytes(f"Content-Length: {len(data)}\r\n\r\n{data}".encode())
        response = self.response()
        assert (response["request_seq"], response["command"]) == (seq, command)
        return response

    def ask(self, command, /, **arguments):
        response = self.request(command, **arguments)
        assert response["success"], response["message"]
        return response["body"]

    def refusal(self, command, /, **arguments):
        response = self.request(command, **arguments)
        assert not response["success"], response
        return response["message"]

    def event(self, name):
        """The body of the next event with that name. Those before it are dropped."""
        while True:
            while self._events:
                if (event := self._events.pop(0))["event"] == name:
                    return event["body"]
            self._receive()

    def launch(self, program, *options, capabilities=MODERN, **fields):
        self.ask("initialize", adapterID="retrovm", **capabilities)
        self.ask("launch", program=str(program), args=["--seed", "1", *options], **fields)
        self.event("initialized")

    def move(self, command, **arguments):
        """Gives the stop that the move comes to."""
        self.ask(command, threadId=1, **arguments)
        return self.event("stopped")

    def break_at(self, path, *breakpoints):
        body = self.ask("setBreakpoints", source={"path": str(path)}, breakpoints=breakpoints)
        return body["breakpoints"]

    def frames(self):
        return self.ask("stackTrace", threadId=1)["stackFrames"]

    def line(self):
        return self.frames()[0]["line"]

    def value(self, expression, context="watch", **arguments):
        return self.ask("evaluate", expression=expression, context=context, **arguments)["result"]

    def scope(self, name, frame=1):
        scopes = self.ask("scopes", frameId=frame)["scopes"]
        return next(scope["variablesReference"] for scope in scopes if scope["name"] == name)

    def variables(self, reference, **arguments):
        found = self.ask("variables", variablesReference=reference, **arguments)["variables"]
        return {variable["name"]: variable for variable in found}

    def values(self, reference, **arguments):
        return {name: v["value"] for name, v in self.variables(reference, **arguments).items()}

    def leave(self):
        """Disconnect, and check that the process ends well and in silence."""
        self.ask("disconnect")
        assert self.process.wait(PATIENCE_SECONDS) == 0
        assert self._messages.get(timeout=PATIENCE_SECONDS) == b""
        assert b"Traceback" not in self.process.stderr.read()
