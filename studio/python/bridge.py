"""Carries the calls of src/worker.ts to the workbench, and its answers back.

Both are JSON, which is far cheaper than converting value by value. Bytes travel beside it in a
list, and the JSON has their place in that.
"""

import gc
import json
import traceback
from itertools import count
from typing import Any

from retrovm.errors import RetroError
from workbench import Workbench

BYTES = "\0bytes"  # No file has this name.
# A build leaves megabytes of garbage in few objects, which Python's collector is slow to notice.
BUILDS, BUILDS_PER_COLLECTION = ("open", "edit", "test"), 10

_workbench = Workbench()
_builds = count(1)
gc.freeze()  # The modules need never be searched.


def answer(name: str, arguments: str, given: list[bytes]) -> tuple[str, list[bytes]]:
    blobs: list[bytes] = []

    def take(value: dict[str, Any]) -> object:
        return bytes(given[value[BYTES]]) if BYTES in value else value

    def put(value: bytes) -> object:
        if not isinstance(value, bytes | bytearray):
            raise TypeError(f"a {type(value).__name__} cannot be sent to the page")
        blobs.append(value)
        return {BYTES: len(blobs) - 1}

    if name in BUILDS and next(_builds) % BUILDS_PER_COLLECTION == 0:
        gc.collect()
    try:
        result = _workbench.call(name, json.loads(arguments, object_hook=take))
        return json.dumps({"result": result}, default=put), blobs
    except RetroError as error:
        message = str(error)
    except Exception as error:
        traceback.print_exc()
        message = f"retrovm itself has a bug: {type(error).__name__}: {error}"
    return json.dumps({"error": message}), []
