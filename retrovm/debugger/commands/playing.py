"""The commands that do what a player does: look at the screens, and give input."""

from pathlib import Path

from retrovm.debugger.commands.context import Context, Lines
from retrovm.debugger.commands.table import command, required, usage
from retrovm.errors import RetroError, printable
from retrovm.replay import script


@command("screen [top|bottom]")
def screen(context: Context, text: str) -> Lines:
    """Show the screens' characters"""
    if not text:
        return [context.machine.screens()]
    if text == "top":
        return [context.machine.text("top")]
    if text == "bottom":
        return [context.machine.text("bottom")]
    raise usage("screen")


@command("screenshot FILE.png", low_priority=True)
def screenshot(context: Context, text: str) -> Lines:
    """Save a picture of the screens as they are now"""
    from retrovm.session.capture import save_screenshot  # Its libraries are slow to load.

    path = Path(required(text, "screenshot"))
    if path.suffix.lower() != ".png":
        raise RetroError("a screenshot's name ends in .png")
    context.check_picture(path)
    save_screenshot(context.machine, path)
    return [printable(f"Saved {path}")]


@command("press BUTTON [FRAMES]")
def press(context: Context, text: str) -> Lines:
    """Hold a button, from the next frame on"""
    button, _, frames = required(text, "press").partition(" ")
    context.debugger.press(button, context.count(frames))
    return []


@command("touch X Y [FRAMES]")
def touch(context: Context, text: str) -> Lines:
    """Hold the stylus on a pixel, from the next frame on"""
    numbers = context.numbers(text.replace(",", " "))
    if len(numbers) not in (2, 3):
        raise usage("touch")
    context.debugger.touch(*numbers)
    return []


@command("type TEXT")
def type_text(context: Context, text: str) -> Lines:
    """Type in the next frame; \\n is Enter"""
    context.debugger.type(script.unescape(required(text, "type")))
    return []
