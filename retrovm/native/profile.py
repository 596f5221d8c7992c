"""What the module's interpreter has seen since the last translation."""

from typing import NamedTuple

SEVERAL, NOWHERE = -1, -2  # in place of a target
HOT_CALL_INSTRUCTIONS = 4000  # A call is hot if it is made once in so many instructions.


class Counts(NamedTuple):
    """Of one code address."""

    heat: int = 0  # the instructions that were run from here up to a jump
    jumps: int = 0  # that the instruction here has made
    target: int = SEVERAL  # where they all went


class Profile:
    def __init__(self, counts: dict[int, Counts]) -> None:
        self.counts = counts
        self._instructions = sum(heat for heat, _, _ in counts.values())

    def was_reached(self, address: int) -> bool:
        """By a jump, that is."""
        return self.counts.get(address, Counts()).heat > 0

    def is_hot_call(self, site: int) -> bool:
        return self.counts.get(site, Counts()).jumps * HOT_CALL_INSTRUCTIONS > self._instructions

    def refutes(self, site: int, target: int) -> bool:
        """Does the call there often go somewhere other than that?"""
        return self.is_hot_call(site) and self.only_target(site) != target

    def only_target(self, site: int) -> int | None:
        """Where a computed jump went, if it always went to one place."""
        counts = self.counts.get(site, Counts())
        return counts.target if counts.jumps and counts.target != SEVERAL else None
