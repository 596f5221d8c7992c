"""Why a move has ended, in one line for the window's Code view and for the Studio."""

from retrovm.debugger.points import Stop
from retrovm.debugger.views import styled, value

_REASONS = {
    "breakpoint": "Stopped at a breakpoint",
    "start": "The history begins here",
    "interrupted": "Interrupted",
}


def describe_stop(stop: Stop) -> str:
    if stop.trouble:
        return f"The breakpoint's condition cannot be worked out: {stop.trouble}"
    if not stop.change:
        return _REASONS.get(stop.reason, "")
    is_character = stop.element.startswith(("top[", "bottom[")) and stop.element.endswith("]")
    old, new = (
        f"{value(each)} {styled(each, 'c')}" if is_character and each else value(each)
        for each in stop.change
    )
    cause = "This word" if stop.writer else "A device"
    return f"{cause} changes {stop.element} from {old} to {new}"
