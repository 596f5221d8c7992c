"""Points that are temporary or disabled, watches of reads, of whole buffers and of the CPU."""

import pytest

from retrovm import Debugger, RetroError

from support import basic, boot

SOURCE = """\
.include "console.asm"
.var n
.buffer heap, 40
.buffer other, 8
main:
    7 heap 9 add storeb
    5 other storeb
    heap 20 add 4 3 fill
    heap 9 add loadb set n
    heap 20 add 4 other copy
    n print_number
    other 2 heap 21 add 2 compare drop
    halt
"""


@pytest.fixture
def debugger():
    return Debugger(boot(SOURCE))


def hits(debugger, reverse=False):
    """For each stop: the element, its change, and the user's line."""
    found = []
    while (stop := debugger.resume(reverse=reverse)).change:
        line = debugger.machine.rom.map.blame(stop.writer).line
        found.append((stop.element, stop.change, line))
    return found


def check_both_ways(debugger, expected):
    assert hits(debugger) == expected
    assert hits(debugger, reverse=True) == expected[::-1]


def test_temporary_and_disabled_points_and_their_hits(debugger):
    once = debugger.add_breakpoint("7", temporary=True)
    off, on = debugger.add_breakpoint("8"), debugger.add_watchpoint("n")
    debugger.disable(off.number)
    assert [debugger.resume().point for _ in range(3)] == [once, on, None]
    assert debugger.points == [off, on]
    debugger.enable()
    assert [debugger.resume(reverse=True).point for _ in range(3)] == [on, off, None]
    assert (once.hits, off.hits, on.hits) == (1, 1, 2)
    with pytest.raises(RetroError, match="no breakpoint or watchpoint 1"):
        debugger.disable(1)


@pytest.mark.parametrize(
    ("text", "access", "expected"),
    [
        ("heap", "write", [("heap[9]", (0, 7), 6), ("heap[20]", (0, 3), 8)]),
        ("other", "write", [("other[0]", (0, 5), 7), ("other[0]", (5, 3), 10)]),
        ("top_text", "write", [("top_text[0]", (0, ord("7")), 11)]),
        ("n", "read", [("n", (7, 7), 11)]),
        ("heap[23]", "read", [("heap[23]", (3, 3), 10)]),
        (
            "heap",
            "read",
            [("heap[9]", (7, 7), 9), ("heap[20]", (3, 3), 10), ("heap[21]", (3, 3), 12)],
        ),
    ],
)
def test_all_of_a_buffer_is_watched(debugger, text, access, expected):
    debugger.add_watchpoint(text, access=access)
    check_both_ways(debugger, expected)


def test_a_service_reads_but_a_device_between_frames_does_not():
    source = "main: wait\n1 2 30 40 5 sys line\nwait halt"
    for name, expected in [("draw_page", [("draw_page", (0, 0), 2)]), ("maps_scrolling", [])]:
        debugger = Debugger(boot(source))
        debugger.add_watchpoint(name, access="read")
        check_both_ways(debugger, expected)


@pytest.mark.parametrize("text", ["$depth", "$0", "n + 1"])
def test_only_memory_is_read(debugger, text):
    with pytest.raises(RetroError, match="not a place in memory"):
        debugger.add_watchpoint(text, access="read")


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("$depth", [((0, 1), 1), ((1, 2), 3), ((2, 1), 4)]),
        ("$0", [(("(no value)", 4), 1), ((4, 5), 3), ((5, 9), 4)]),
        ("$pc > 1", [((0, 1), 2)]),
    ],
)
def test_the_stack_and_registers_blame_their_instruction(text, changes):
    debugger = Debugger(boot("main: 4\nwait\n5\nadd\nhalt"))
    debugger.add_watchpoint(text)
    check_both_ways(debugger, [(text, change, line) for change, line in changes])


@pytest.mark.parametrize(
    ("text", "access", "expected"),
    [
        ("b", "write", [("B(2,1)", (0, 1.5), 2)]),
        ("B()", "read", [("B(2,1)", (1.5, 1.5), 4)]),
        ("A()", "write", [("A(7)", (0, 1.5), 4)]),
    ],
)
def test_basic_arrays_are_watched_from_before_their_dim(text, access, expected):
    debugger = Debugger(basic("DIM A(9),B(3,4)\nB(2,1)=1.5\nA=2\nA(7)=B(2,1)"))
    debugger.add_watchpoint(text, access=access)
    check_both_ways(debugger, expected)


def test_a_string_array_changes_with_its_characters():
    debugger = Debugger(basic('DIM N$(5)\nN$(3)="AB"\nN$(3)="CD"'))
    debugger.add_watchpoint("N$")
    *_, last = hits(debugger)
    assert last == ("N$(3)", ("AB", "CD"), 3)
