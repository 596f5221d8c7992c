"""Measure retrovm. Each figure is a median, beside a yardstick taken in the same run."""

import argparse
import sys
from collections.abc import Callable
from functools import partial, update_wrapper
from pathlib import Path

from benchmarks.auto import auto, idle
from benchmarks.engines import engines
from benchmarks.interpreted import debugger, interpreter, start_up
from benchmarks.picture import picture

from retrovm import RetroError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sections", metavar="SECTION", nargs="*", help="default: all of them")
    add = parser.add_argument_group("for the section `engines`").add_argument
    add("--programs", metavar="DIR", type=Path, help="measure each .bas in this folder too")
    add("--sbc", metavar="COMMAND", help="runs a .PTC; prints the console, then `seconds: S`")
    add("--quick", action="store_true", help="leave out the interpreter")
    options = parser.parse_intermixed_args()

    as_asked = partial(engines, options.programs, options.sbc, options.quick)
    sections: dict[str, Callable[[], None]] = {
        "interpreter": interpreter,
        "start-up": start_up,
        "engines": update_wrapper(as_asked, engines),
        "auto": auto,
        "idle": idle,
        "picture": picture,
        "debugger": debugger,
    }
    if not sections.keys() >= set(options.sections):
        parser.error(f"the sections are: {', '.join(sections)}")
    for name in options.sections or sections:
        print(f"\n== {name}: {sections[name].__doc__}\n", flush=True)
        sections[name]()


if __name__ == "__main__":
    try:
        main()
    except RetroError as error:
        sys.exit(str(error))
