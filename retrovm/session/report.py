"""How a run stands, as `--json` prints it."""

from retrovm.machine import Machine
from retrovm.replay.state import Status


def result_of(machine: Machine, status: Status) -> dict[str, object]:
    return {
        "status": status,
        "error": machine.error,
        "seed": machine.seed,
        "frames": machine.frames,
        "cycles": machine.cycles,
        "top": machine.codes("top"),
        "bottom": machine.codes("bottom"),
    }
