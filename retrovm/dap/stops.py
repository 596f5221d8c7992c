"""How the editor is told why the program has stopped."""

from retrovm.dap.points import Points
from retrovm.dap.wire import Json
from retrovm.debugger import views
from retrovm.debugger.points import Stop, Watchpoint
from retrovm.machine import Machine

# For each stop that is at no point: the protocol's reason, and words for the user.
_REASONS = {
    "step": ("step", ""),
    "interrupted": ("pause", ""),
    "start": ("entry", "At the start of the run"),
    "frame": ("pause", "At the end of a frame"),
    "halted": ("pause", "The program has ended"),
}


def describe(stop: Stop, machine: Machine, points: Points) -> Json:
    """The body of a `stopped` event, but for its thread."""
    if stop.point:
        numbers = [hit.point.number for hit in (stop, *stop.also) if hit.point]
        body: Json = {"reason": points.kind(stop.point), "hitBreakpointIds": numbers}
        description = _change(stop)
    elif stop.reason == "fault":
        description = str(machine.error).split("\n")[0]
        body = {"reason": "exception", "text": description}
    else:
        reason, description = _REASONS.get(stop.reason, _REASONS["step"])
        body = {"reason": reason}
    if description:
        body["description"] = description
    return body


def remarks(stop: Stop, machine: Machine) -> list[str]:
    """What the debug console should say of a stop."""
    if stop.reason == "fault":
        return [str(machine.error)]
    if stop.reason == "halted":
        return ["The program has ended. Step back to look into it, or continue to leave."]
    lines = []
    for hit in (stop, *stop.also):
        if change := _change(hit):
            writer = f" at {machine.rom.map.blame(hit.writer)}" if hit.writer else ""
            lines.append(change + writer)
        if hit.trouble:
            lines.append(f"The breakpoint's condition cannot be worked out: {hit.trouble}")
    return lines


def _change(stop: Stop) -> str:
    if not isinstance(stop.point, Watchpoint) or not stop.change:
        return ""
    old, new = map(views.value, stop.change)
    if stop.point.access == "read":
        return f"{stop.element} is read as {new}"
    return f"{stop.element} goes from {old} to {new}"
