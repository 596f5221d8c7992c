"""What games cost the main thread of the real window, played in real time on a private display."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from unittest.mock import patch

import checkouts
from checkouts import THIS_CHECKOUT
from scripted_input import Game, schedule

from benchmarks.jobs import SEED, Job
from benchmarks.measuring import figure, print_heading, print_row
from retrovm import RetroError, Rom, window
from retrovm.host.location import OpenOptions
from retrovm.host.program import open_program
from retrovm.replay.state import Snapshot
from retrovm.session.session import Session, Settings

SCREEN = "1280x1024x24"
PLAY_FRAMES = 480
SETTLING_SECONDS = 1
LATE_SECONDS = 0.016
COLUMNS = (
    "Game", "Caches", "Frames a second", "Share of a core", "Without OpenGL",
    "Median, CPU", "Longest, CPU", "Longest, clock", "Over 16 ms, CPU", "Over 16 ms, clock",
    "Longest, clock, without OpenGL",
)  # fmt: skip


class Turn(NamedTuple):
    """One turn of the window's loop, which usually runs one frame. Times are in seconds."""

    began: float  # since the first turn began
    frames: int  # that it ran
    wall: float  # by the clock, without the rest before it
    cpu: float  # of the main thread since the turn before, so pyglet's event loop counts too
    opengl: float  # the part of `cpu` that went into showing the finished picture
    opengl_wall: float  # the part of `wall` that did


def in_window(jobs: Sequence[Job], is_whole: bool) -> None:
    """Each game with empty caches, and then with what that run has left in them."""
    print_heading(*COLUMNS)
    with private_display() as display:
        for job in jobs:
            with TemporaryDirectory() as scratch:
                saves, home = Path(scratch, "saves"), Path(scratch, "home")
                start = None
                if not is_whole:
                    start = checkouts.call(THIS_CHECKOUT, Path(scratch), start_of_play, job, saves)
                for caches in "empty", "warm":
                    arguments = job, start, saves / caches, display
                    turns = checkouts.call(THIS_CHECKOUT, home, play, *arguments)
                    print_row([job.path.name, caches, *summary(turns)])


def summary(turns: Sequence[Turn]) -> list[str]:
    """The figures of `COLUMNS`, over the turns that began after the first second."""
    turns = [turn for turn in turns if turn.began >= SETTLING_SECONDS]
    if len(turns) < 2:
        raise RetroError("the game must stay in play for more than a second")
    seconds = turns[-1].began - turns[0].began
    spanned = turns[:-1]  # The last one lies beyond those seconds.
    cpu, wall = [turn.cpu for turn in turns], [turn.wall for turn in turns]
    return [
        figure(sum(turn.frames for turn in spanned) / seconds),
        f"{sum(turn.cpu for turn in spanned) / seconds:.1%}",
        f"{sum(turn.cpu - turn.opengl for turn in spanned) / seconds:.1%}",
        figure(1000 * statistics.median(turn.cpu for turn in turns if turn.frames)),
        figure(1000 * max(cpu)),
        figure(1000 * max(wall)),
        str(sum(taken > LATE_SECONDS for taken in cpu)),
        str(sum(taken > LATE_SECONDS for taken in wall)),
        figure(1000 * max(turn.wall - turn.opengl_wall for turn in turns)),
    ]


@contextmanager
def private_display() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", SCREEN, "-noreset"]
    try:
        server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    except OSError as error:
        raise RetroError(f"cannot run Xvfb, which this section needs: {error.strerror}") from None
    with server:
        try:
            assert server.stdout
            if not (number := server.stdout.readline()):
                raise RetroError("Xvfb did not start")
            yield f":{int(number)}"
        finally:
            server.terminate()


# The rest runs in a new process each time.


def start_of_play(job: Job, saves: Path) -> Snapshot:
    """The state holds the rest of the script too."""
    machine = _session(job, None, saves).machine
    machine.run(_game(job).play_from)
    return machine.snapshot()


def play(job: Job, start: Snapshot | None, saves: Path, display: str) -> list[Turn]:
    """From power-on to the end of the script, or from `start` for `PLAY_FRAMES`."""
    os.environ["DISPLAY"] = display
    session = _session(job, start, saves)
    session.keep_history()
    with closing(window.open_console(session, scale=None, keys=None)) as console:
        from retrovm.window import loop  # It imports pyglet, which needs the display.

        machine, timer = session.machine, _Timer(session)

        def press_the_keys() -> bool:
            """The script alone would not light the buttons on the body."""
            buttons = machine.script.controls(machine.next_frame).buttons
            if buttons != console.playback.latch.held:
                console.playback.latch.hold("script", buttons)
            return True

        run, surface = loop.run, console._surface
        with (
            patch.object(loop, "run", lambda turn, recover: run(timer.of_turn(turn), recover)),
            patch.object(surface, "update", timer.of_opengl(surface.update)),
        ):
            status = console.run(press_the_keys)
    if status != "frames":
        raise RetroError(f"{session.title}: {machine.error or 'it ended before its script did'}")
    return timer.turns


def _game(job: Job) -> Game:
    assert job.game
    return job.game


def _session(job: Job, start: Snapshot | None, saves: Path) -> Session:
    opened = open_program(job.path, OpenOptions(saves=saves))
    game, program = _game(job), replace(opened, rom=Rom.from_bytes(job.rom))
    if start:
        return Session(program, Settings(SEED, state=start, frames=min(game.frames, PLAY_FRAMES)))
    session = Session(program, Settings(SEED, frames=game.play_from + game.frames))
    schedule(session.machine, game.events)
    return session


class _Timer:
    def __init__(self, session: Session) -> None:
        self.turns: list[Turn] = []
        self._machine = session.machine
        self._opengl = self._opengl_wall = 0.0

    def of_turn(self, turn: Callable[[], float | None]) -> Callable[[], float | None]:
        first_began, cpu_before = time.perf_counter(), time.thread_time()

        def timed() -> float | None:
            nonlocal cpu_before
            began, frames_before = time.perf_counter(), self._machine.frames
            self._opengl = self._opengl_wall = 0.0
            rest = turn()
            wall, cpu = time.perf_counter() - began, time.thread_time()
            frames = self._machine.frames - frames_before
            opengl = self._opengl, self._opengl_wall
            self.turns.append(Turn(began - first_began, frames, wall, cpu - cpu_before, *opengl))
            cpu_before = cpu
            return rest

        return timed

    def of_opengl(self, update: Callable[..., None]) -> Callable[..., None]:
        def timed(*arguments: Any) -> None:
            began, before = time.perf_counter(), time.thread_time()
            update(*arguments)
            self._opengl += time.thread_time() - before
            self._opengl_wall += time.perf_counter() - began

        return timed
