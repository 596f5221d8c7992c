"""The calls of src/protocol.ts, which says what each takes and gives."""

from collections.abc import Callable
from functools import partial
from typing import Any

from retrovm import charset
from retrovm.debugger.slots import whole
from retrovm.errors import RetroError, check_range
from retrovm.session.report import result_of
from retrovm.session.resumable import Resumable
from workbench import builds
from workbench.bookmarks import Bookmark, CycleBookmark, EditBookmark
from workbench.builds import Build
from workbench.language import Analysis
from workbench.moments import Moments
from workbench.player import Player, advance_for_a_call
from workbench.project import Json, ProjectFolder
from workbench.runs import MAX_CYCLES, MAX_FRAMES, Run, controls_from_json, pixel_from_json
from workbench.shares import Shares
from workbench.timeline import Timeline

MAX_MEMORY_SHOWN = 1 << 16
NO_BUILD = {"title": "", "isBasic": False, "library": {}}


class Workbench:
    def __init__(self) -> None:
        self._running: Player | None = None
        self._opened: tuple[Run, CycleBookmark] | None = None  # It awaits a build that is good.
        self._breakpoints: list[Json] = []
        self._moments = Moments()
        self._shares: Shares | None = None
        self._analysis: Analysis | None = None
        self._tests: Resumable[Json] | None = None
        self._calls: dict[str, Callable[..., object]] = {
            "ping": lambda: None,
            "open": self._open,
            "edit": self._edit,
            "play": self._play,
            "step": partial(self._move, Player.step),
            "seek": partial(self._move, Player.seek),
            "whoDrew": partial(self._move, Player.who_drew),
            "goOn": partial(self._move, lambda _: None),
            "stop": partial(self._move, Player.interrupt),
            "setBreakpoints": self._set_breakpoints,
            "memory": self._memory,
            "shares": self._measure_shares,
            "run": self._run,
            "analyse": self._analyse,
            "complete": self._complete,
            "hover": lambda *place: self._analysis.hover(*place) if self._analysis else None,
            "test": self._test,
            "goOnTesting": self._go_on_testing,
            "unpack": _unpack,
            "zip": _zip,
            "recording": self._recording,
            "page": self._page,
            "press": partial(self._give_input, "press"),
            "touch": partial(self._give_input, "touch"),
            "type": partial(self._give_input, "type"),
            "report": self._report,
            "rom": lambda: self._timeline.build.rom.to_bytes(),
        }

    def call(self, name: str, arguments: list[Any]) -> object:
        """Values are plain both ways. A RetroError's message is for the user."""
        if name not in self._calls:
            raise RetroError(f"there is no call '{name}'")
        return self._calls[name](*arguments)

    @property
    def _player(self) -> Player:
        if not self._running:
            raise RetroError("Nothing is running yet, since the program has not been built")
        return self._running

    @property
    def _timeline(self) -> Timeline:
        return self._player.timeline

    # Building

    def _open(self, project: Json, run: Json) -> Json:
        frame = check_range("the run's frame", run.get("frame") or 0, 0, MAX_FRAMES)
        cycle = check_range("the run's cycle", run.get("cycle") or 0, 0, MAX_CYCLES)
        bookmark = CycleBookmark(frame, cycle, pixel_from_json(run.get("pixel")))
        return self._build(project, (Run.from_json(run), bookmark))

    def _edit(self, project: Json) -> Json:
        if self._running or self._opened:
            return self._build(project, self._opened)
        return self._open(project, {})

    def _build(self, project: Json, opened: tuple[Run, CycleBookmark] | None) -> Json:
        folder, old = ProjectFolder(project), self._running
        self._opened = opened
        try:
            build = Build(folder, (opened[0] if opened else self._timeline.run).test)
            run, bookmark = opened or self._leave()
            timeline = Timeline(build, run)
        except RetroError as error:
            last = old.timeline.build.to_json() if old else NO_BUILD
            return last | {"isGood": False, "problems": builds.error_problems(error, folder)}
        timeline.set_breakpoints(self._breakpoints)
        self._running, self._opened, self._shares = Player(timeline, bookmark), None, None
        self._moments = Moments()
        if old:
            old.interrupt()
            old.timeline.build.folder.remove()
        return build.to_json()

    def _leave(self) -> tuple[Run, Bookmark]:
        self._player.interrupt()
        return self._timeline.run, self._player.bookmark or EditBookmark.of(self._timeline)

    # Moving

    def _move(self, begin: Callable[..., None], *arguments: object) -> Json:
        player = self._player
        begin(player, *arguments)
        player.go_on()
        return self._moments.take(player)

    def _play(self, controls: list[Json]) -> Json:
        return self._move(Player.play, [controls_from_json(each) for each in controls])

    def _give_input(self, how: str, *arguments: object) -> None:
        self._player.interrupt()
        getattr(self._timeline.debugger, how)(*arguments)
        self._timeline.drop_future()
        self._player.bookmark = self._player.question = None

    def _set_breakpoints(self, breakpoints: list[Json]) -> list[Json]:
        self._breakpoints = breakpoints
        if not self._running:
            return [{"line": each["line"]} for each in breakpoints]
        return self._timeline.set_breakpoints(breakpoints)

    # Looking

    def _memory(self, where: str, length: int) -> Json:
        """As in the debugger's `x`, a variable stands for its address."""
        debugger, memory = self._timeline.debugger, self._timeline.machine.memory
        where = where.strip()
        address = whole(debugger.evaluate(where if where.startswith("$") else f"&({where})"))
        check_range("the address", address, 0, memory.size - 1)
        check_range("the length", length, 0, MAX_MEMORY_SHOWN)
        data = memory.read(address, min(length, memory.size - address))
        text = charset.decode(code or ord(".") for code in data)
        return {"address": address, "bytes": data, "text": text}

    def _measure_shares(self) -> Json:
        self._shares = self._shares or Shares(self._timeline)
        return self._shares.measure()

    def _run(self) -> Json:
        if self._opened:
            return self._opened[0].to_json(*self._opened[1])
        bookmark, timeline = self._player.bookmark, self._timeline
        if not isinstance(bookmark, CycleBookmark):
            bookmark = self._player.question or CycleBookmark.of(timeline)
        return timeline.run.to_json(*bookmark)

    def _report(self) -> Json:
        machine = self._timeline.machine
        return result_of(machine, machine.ending or "frames")

    def _analyse(self, project: Json, file: str) -> Json:
        self._analysis = Analysis(project, file)
        return self._analysis.to_json()

    def _complete(self, file: str, text: str, line: int, column: int) -> Json:
        if not self._analysis:
            return {"start": column, "items": []}
        return self._analysis.complete(file, text, line, column)

    def _test(self, project: Json) -> Json | None:
        self._tests = Resumable(builds.test_project(project))
        return self._go_on_testing()

    def _go_on_testing(self) -> Json | None:
        if not self._tests:
            raise RetroError("no tests have been begun")
        advance_for_a_call(self._tests)
        return self._tests.result if self._tests.is_done else None

    # Files. What these need is imported late, so that the Studio starts sooner.

    def _recording(self) -> bytes:
        from retrovm.host.saved_runs import recording_to_bytes

        return recording_to_bytes(self._timeline.recording(), self._timeline.build.rom)

    def _page(self) -> bytes:
        from workbench.exports import page_of

        return page_of(self._timeline.build.folder)


def _unpack(name: str, data: bytes) -> Json:
    from workbench.dropped import unpack

    return unpack(name, bytes(data))


def _zip(project: Json) -> bytes:
    from workbench.exports import zip_of

    return zip_of(ProjectFolder(project))
