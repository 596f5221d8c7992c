"""How long it takes to compose a frame."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import figure, median, print_heading, print_row
from retrovm import load

FRAME_SECONDS = 1 / 60
# Every layer of both screens is full, the maps scroll, and all sprites move. Some turn, too.
BUSY = """
PNLTYPE "OFF"
FOR S=0 TO 1:BGPAGE S:GPAGE S
 FOR L=0 TO 1:BGOFS L,5000,3000,9000
  FOR I=0 TO 4095:BGPUT L,I,I/64,RND(65536):NEXT
 NEXT
 FOR I=0 TO 200:GLINE RND(256),0,RND(256),191,RND(256):NEXT
NEXT
FOR I=0 TO 766:COLOR RND(16),RND(16):?CHR$(RND(256));:PNLSTR I%32,I/32,"X":NEXT
FOR I=0 TO 99
 SPSET I,I*4,I%16,I%2,0,I%4:SPHOME I,8,8:SPANIM I,4,5
 SPOFS I,RND(256),RND(192):SPOFS I,RND(256),RND(192),9000
 IF I<TURNING THEN SPANGLE I,27000,9000:SPSCALE I,150
NEXT
@READY
WAIT 9000
"""


def picture() -> None:
    """Composing both screens, with every layer and 100 sprites."""
    print_heading("Sprites that turn", "Milliseconds", "Share of a frame")
    for turning in (0, 32):
        taken = _seconds_to_compose(turning)
        print_row([str(turning), figure(taken * 1000), f"{taken / FRAME_SECONDS:.0%}"])


def _seconds_to_compose(turning: int) -> float:
    with TemporaryDirectory() as folder:
        program = Path(folder, "busy.bas")
        program.write_text(f"TURNING={turning}{BUSY}")
        machine = load(program)
        machine.run(until="READY")
    with_picture = median(lambda: (machine.run(1), machine.pixels()), 200)
    return with_picture - median(lambda: machine.run(1), 200)
