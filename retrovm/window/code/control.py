"""Moves the machine for the Code view, a slice in each turn of the window. It draws nothing.

The window is not paused while a move or slow motion goes on, so the pause key interrupts them.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from retrovm.debugger.code_view import CodeView, code_view
from retrovm.debugger.debugger import Debugger
from retrovm.debugger.moves import Moves
from retrovm.debugger.points import Breakpoint, Stop
from retrovm.debugger.remap import remap_points
from retrovm.debugger.stop_text import describe_stop
from retrovm.errors import RetroError
from retrovm.session.pacing import SLICE_FRAMES
from retrovm.session.resumable import Resumable
from retrovm.symbols import SourcePlace
from retrovm.window.playback import Playback

TURN_SECONDS = 0.012  # A move keeps the window waiting for about this long.
REPEAT_AFTER_SECONDS, REPEAT_SECONDS = 0.4, 0.07
SLOW_SPEEDS = (2, 6, 20)  # in words a second
SESSION_STOPS = 0  # This is the number of a breakpoint that no user has made.
NO_PROGRAM = "No program is running; type RUN"


class CodeMove(NamedTuple):
    begin: Callable[[Moves], Resumable[Stop]]
    is_backward: bool


def _both_ways(name: str, move: Callable[..., Resumable[Stop]]) -> dict[str, CodeMove]:
    return {
        name: CodeMove(move, False),
        f"{name}_back": CodeMove(partial(move, reverse=True), True),
    }


MOVES = {
    **_both_ways("word", Moves.word),
    **_both_ways("line", Moves.step),
    **_both_ways("over", Moves.next),
    **_both_ways("frame", Moves.frame),
}


class CodeControl:
    def __init__(
        self,
        playback: Playback,
        on_jump: Callable[[], None],
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        """`on_jump` is called before the machine goes back."""
        self.playback, self.clock, self._on_jump = playback, clock, on_jump
        self.is_shown = False  # Only then do breakpoints stop the game.
        self.debugger: Debugger | None = None  # At BASIC's prompt, it is the last program's.
        self.message, self.is_error = "", False
        self.slow_speed = 0  # It is one of SLOW_SPEEDS during slow motion.
        self.before: CodeView | None = None  # The last step began from this.
        self._was_shown = self._was_playing = False
        self._program = playback.session.program.path
        self._move: CodeMove | None = None
        self._work: Resumable[Stop] | None = None
        self._frames_allowed = 0  # A forward move keeps to real time, since it may take input.
        self._pressed = ""  # This key repeats while it is held.
        self._next_repeat = self._next_slow_step = 0.0
        self.follow_session()

    @property
    def is_busy(self) -> bool:
        """A move is under way, so the machine is at no moment worth showing."""
        return self._work is not None

    @property
    def is_moving(self) -> bool:
        return self.is_busy or self.slow_speed > 0

    @property
    def is_playing(self) -> bool:
        """The game runs at full speed."""
        return self.has_program and not (self.is_moving or self.playback.is_stopped)

    @property
    def has_program(self) -> bool:
        return not self.playback.direct or self.playback.direct.is_in_program

    # What the user asks for

    def press(self, name: str) -> None:
        """The name is that of a hotkey of the Code view, or `pause`."""
        self._pressed, self._next_repeat = name, self.clock() + REPEAT_AFTER_SECONDS
        with self._showing_errors():
            if name == "pause":
                self.playback.paused = not self.playback.paused
            elif name == "slow_motion":
                faster = next((speed for speed in SLOW_SPEEDS if speed > self.slow_speed), None)
                self._take_over()
                self.slow_speed, self.playback.paused = faster or SLOW_SPEEDS[0], False
                self._next_slow_step = self.clock()
            elif self.slow_speed or self._move is not MOVES[name]:
                self._take_over()
                self._begin(MOVES[name])

    def find_drawer(self, x: int, y: int) -> None:
        """Go back to what drew a pixel of the picture of both screens."""
        with self._showing_errors():
            self._take_over()
            self._begin(CodeMove(lambda moves: moves.who_drew(f"pixel[{x},{y}]"), is_backward=True))
            self.before = None

    def toggle_breakpoint(self, source: int, line: int) -> None:
        with self._showing_errors():
            self.playback.check_no_debugger()
            if self.is_busy:
                self.interrupt()
            if self.debugger:
                self.debugger.toggle_breakpoint(source, line)
                self._say("")

    def interrupt(self) -> None:
        """End any move or slow motion, and pause there."""
        if self.is_moving:
            self.slow_speed, self.playback.paused = 0, True
        if self._work:
            work = self._work
            self._forget_move()
            with self._showing_errors():
                self._say(describe_stop(work.interrupt()))

    # A turn of the window

    def before_frames(self) -> None:
        playback = self.playback
        if playback.paused or playback.is_rewinding or (self._was_shown and not self.is_shown):
            self.interrupt()
        if playback.is_rewinding or (self.is_playing and not self._was_playing):
            self.before = None
            self._say("")
        self._was_shown, self._was_playing = self.is_shown, self.is_playing
        self.follow_session()
        if self.is_playing:
            self._take_new_input()
        playback.session.breakpoints = self._breakpoints()

    def after_frames(self, ticks: int) -> None:
        session, now = self.playback.session, self.clock()
        if session.has_hit_break:
            session.has_hit_break = False
            # After a fault the machine stands still by itself, unless there is a prompt to go to.
            self.playback.paused = bool(self.playback.direct) or not session.machine.ending
            self._say("" if session.machine.ending else describe_stop(Stop("breakpoint")))
        self.follow_session()
        with self._showing_errors():
            if self.is_busy:
                self._frames_allowed = ticks
                self._go_on()
            elif self.slow_speed:
                if now >= self._next_slow_step:
                    self._next_slow_step = now + 1 / self.slow_speed
                    self._begin(MOVES["word"])
            elif self._pressed not in MOVES or not self.playback.keyboard.holds(self._pressed):
                self._pressed = ""
            elif now >= self._next_repeat:
                self._next_repeat = now + REPEAT_SECONDS
                self._take_over()
                self._begin(MOVES[self._pressed])

    def follow_session(self) -> None:
        """A new machine gets a new debugger, with the breakpoints if the program is the same."""
        session, old = self.playback.session, self.debugger
        if old and old.machine is session.machine:
            return
        if self._work:
            self._work.interrupt()
            self._forget_move()
        self.slow_speed, self.before = 0, None
        if not self.has_program:
            return
        self.debugger = new = Debugger(session.machine, session.keep_history())
        new.moves.last_frame = lambda: session.last_frame
        self._say("")
        is_same_program = session.program.path == self._program
        self._program = session.program.path
        if old and is_same_program and (lost := remap_points(old, new, {})):
            self._say(f"A breakpoint was deleted: {next(iter(lost.values()))}")
        # Running would leave this place before it looked for a breakpoint.
        is_at_breakpoint = session.machine.cpu.pc in (self._breakpoints() or ())
        if is_at_breakpoint and not self.playback.runner.is_catching_up:
            self.playback.paused = True

    def _breakpoints(self) -> frozenset[int] | None:
        if not (self.is_shown and self.has_program and self.debugger):
            return None
        if self.playback.runner.debugger_runs_frames:
            return None
        return frozenset[int]().union(*(point.addresses for point in self.debugger.breakpoints))

    def _take_new_input(self) -> None:
        if not self.playback.latch.is_idle:
            self.playback.session.drop_future()

    # A move

    def _take_over(self) -> None:
        playback = self.playback
        playback.check_no_debugger()
        if not self.has_program:
            raise RetroError(NO_PROGRAM)
        if playback.runner.is_catching_up:
            raise RetroError("Your input is still being replayed")
        self.follow_session()
        self.interrupt()
        playback.paused, playback.shows_help = True, False
        self._say("")

    def _begin(self, move: CodeMove) -> None:
        assert self.debugger
        self.before = code_view(self.debugger)
        self._frames_allowed = 1
        self._start_work(move)
        self._go_on()

    def _start_work(self, move: CodeMove) -> None:
        assert self.debugger
        session = self.playback.session
        if move.is_backward:
            session.has_gone_back = True
            self._on_jump()
        else:
            nowhere = SourcePlace(-1, "", 0, library=True)
            point = Breakpoint(SESSION_STOPS, session.stops, None, nowhere)
            self.debugger.finder.points[SESSION_STOPS] = point
        self._move, self._work = move, move.begin(self.debugger.moves)
        self.playback.paused = False

    def _go_on(self) -> None:
        machine, deadline = self.playback.session.machine, self.clock() + TURN_SECONDS
        while self._work and self._move:
            work = self._work
            if work.is_done:
                self._finish(self._move, work.result)
            elif self.clock() > deadline or (work.is_paced and self._frames_allowed <= 0):
                return
            elif self._move.is_backward:
                work.advance(SLICE_FRAMES)
            else:
                self._take_new_input()
                frames = machine.frames
                work.advance(1)
                self._frames_allowed -= machine.frames - frames

    def _finish(self, move: CodeMove, stop: Stop) -> None:
        playback, session = self.playback, self.playback.session
        machine = session.machine
        self._forget_move()
        if not move.is_backward and not machine.ending:
            if machine.cpu.pc in session.stops:
                playback.runner.finished = session.take_stop()
                if session.machine is machine and not playback.runner.finished:
                    self._start_work(move)
                    return
            elif machine.frames >= session.last_frame:
                playback.runner.finished = "frames"
        if stop.reason != "step":
            self.slow_speed, self._pressed = 0, self._pressed if stop.reason == "frame" else ""
        # If the program has given way to another, or to the prompt, that one plays.
        playback.paused = not self.slow_speed and session.machine is machine
        self._say(describe_stop(stop))

    def _forget_move(self) -> None:
        self._move = self._work = None
        if self.debugger:
            self.debugger.finder.points.pop(SESSION_STOPS, None)

    def _say(self, message: str) -> None:
        self.message, self.is_error = message, False

    @contextmanager
    def _showing_errors(self) -> Iterator[None]:
        try:
            yield
        except RetroError as error:
            self.playback.paused |= self.is_moving
            self._forget_move()
            self.slow_speed, self._pressed = 0, ""
            self.message, self.is_error = str(error).partition("\n")[0], True
