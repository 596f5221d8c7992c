"""The protocol's `Moment`. It leaves out what the page has from the one before."""

from collections.abc import Iterable

from retrovm import display
from retrovm.debugger.code_view import CodeView, NamedValue, WordPlace, code_view
from retrovm.debugger.stop_text import describe_stop
from retrovm.devices.screens import CARET
from retrovm.input import FRAME, TYPING_UNTIL
from retrovm.lsp.documents import to_utf16
from workbench.builds import Build
from workbench.log import log_to_json
from workbench.player import MAX_STEP_FRAMES, Player
from workbench.project import Json


class Moments:
    def __init__(self) -> None:
        self._sent: dict[str, object] = {}

    def take(self, player: Player) -> Json:
        timeline = player.timeline
        machine, memory = timeline.machine, timeline.machine.memory
        timeline.inputs.follow()
        log, presses = timeline.log.latest(), timeline.inputs.latest_presses
        pixels = None if player.is_searching else display.rgba(memory)
        sound, player.sound = player.sound, []
        pixel = player.question.pixel if player.question else None
        return {
            "isBusy": player.is_busy,
            "frame": machine.frames,
            "cycles": machine.cycles,
            "lastFrame": timeline.last_frame,
            "ending": machine.ending,
            "isAtBreakpoint": player.stop.reason == "breakpoint",
            "message": _message(player),
            "pixel": list(pixel) if pixel else None,
            "isTyping": memory.get(FRAME) < memory.get(TYPING_UNTIL),
            "hasCaret": memory.get(CARET) != 0,
            "view": _view(code_view(timeline.debugger), timeline.build),
            "pixels": pixels if pixels and self._is_new("pixels", pixels) else None,
            "sound": sound,
            "log": log_to_json(log) if self._is_new("log", log) else None,
            "presses": _presses(presses) if self._is_new("presses", presses) else None,
        }

    def _is_new(self, part: str, value: object) -> bool:
        before, self._sent[part] = self._sent.get(part), value
        return value != before


def _message(player: Player) -> str:
    if player.has_given_up:
        return f"Nothing stopped it within {MAX_STEP_FRAMES:,} frames; it may be waiting for input"
    return player.timeline.machine.error or describe_stop(player.stop)


def _presses(presses: list[tuple[int, str]]) -> list[Json]:
    return [{"frame": frame, "what": what} for frame, what in presses]


def _view(view: CodeView, build: Build) -> Json:
    calls = [
        {
            "routine": call.routine,
            "picture": call.picture,
            "word": _place(call.word, build) if call.word.source >= 0 else None,
            "macroWords": [_place(word, build) for word in call.macro_words],
            "variables": _variables(call.variables),
        }
        for call in view.calls
    ]
    return {
        "calls": calls,
        "stack": [{"name": name, "value": value, "call": call} for name, value, call in view.stack],
        "cellsTaken": view.cells_taken,
        "variables": _variables(view.variables),
        "instruction": view.instruction,
    }


def _variables(variables: Iterable[NamedValue]) -> list[Json]:
    return [{"name": name, "text": text, "address": address} for name, text, address in variables]


def _place(word: WordPlace, build: Build) -> Json:
    text = "".join(build.rom.map.lines(word.source)[word.line - 1 : word.line])
    return {
        "file": build.names[word.source],
        "line": word.line,
        "start": to_utf16(text, word.column - 1),
        "end": to_utf16(text, word.column - 1 + word.length),
    }
