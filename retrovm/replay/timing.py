"""How a machine's cycles fall into frames."""

from dataclasses import dataclass


@dataclass(eq=False)
class Timing:
    """Where a machine is in its frame."""

    clock: int  # cycles for each frame
    deadline: int  # the cycle count at which this frame's are spent
    frames: int = 0  # that have ended
    is_latched: bool = False  # whether this frame has taken its input yet
    was_busy: bool = False  # whether the last frame ended for lack of cycles, and not at a `wait`

    def end_frame(self, cycles: int) -> None:
        """Cycles that were waited away are gone, but an overshoot is owed by the next frame."""
        self.was_busy = cycles >= self.deadline
        self.deadline = min(self.deadline, cycles) + self.clock
        self.is_latched = False
        self.frames += 1
