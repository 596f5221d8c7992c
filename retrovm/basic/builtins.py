"""The built-in statements, functions and system variables. Each form is one row.

A row has a name, its arguments, and the assembly that follows them. An argument is `i`, floored
to an integer; `n`, a 20.12 number; `s`, a string's address and length; or `l`, a label's place in
the DATA. With `=CODE` it may be empty or left off, and with `?CODE` only empty. After `>` come the
results. `SCRATCH` is room for a string.
"""

from typing import NamedTuple

_STATEMENTS = """
END                                             | halt
STOP                                            | halt
CLEAR                                           | clear
VSYNC    i                                      | vsync
WAIT     i                                      | wait_frames

CLS                                             | clear_screens
ACLS                                            | reset_display
LOCATE   i, i                                   | move_cursor
COLOR    i, i=pen 4 shr                         | set_colours
VISIBLE  i?KEEP, i?KEEP, i?KEEP, i?KEEP, i?KEEP, i?KEEP | set_visible
BREPEAT  i                                      | 0 0 set_repeat
BREPEAT  i, i, i                                | set_repeat
PNLTYPE  s                                      | set_panel
PNLSTR   i, i, s, i=0                           | panel_print

GPAGE    i                                      | use_graphics
GPAGE    i, i, i                                | choose_pages
GCOLOR   i                                      | 256 below set brush
GCLS     i=brush                                | clear_page
GPSET    i, i, i=brush                          | set_pixel
GLINE    i, i, i, i, i=brush                    | sys line
GBOX     i, i, i, i, i=brush                    | sys box
GFILL    i, i, i, i, i=brush                    | sys fill_box
GCIRCLE  i, i, i, i=brush                       | 0 360 sys arc
GCIRCLE  i, i, i, i?brush, i, i                 | sys arc
GPAINT   i, i, i=brush, i=-1                    | sys paint
GDRAWMD  i                                      | 2 below set draw_xor
GPRIO    i                                      | set_page_depth
GCOPY    i, i, i, i, i, i, i                    | draw_page sys copy_box
GCOPY    i, i, i, i, i, i, i, i                 | pick 7 sys copy_box drop
GPUTCHR  i, i, s, i, i, i                       | put_tile

BEEP     i=0, i=0, i=127, i=64                  | sys beep

TMREAD   s > i, i, i                            | "00:00:00" split_three
DTREAD   s > i, i, i                            | "0000/00/00" split_three
"""

_FUNCTIONS = """
RND      i > i                                  | random
FLOOR    i > i                                  |
ABS      n > n                                  | abs
SGN      n > i                                  | -1 max 1 min
SIN      n > n                                  | sys sin
COS      n > n                                  | sys cos
TAN      n > n                                  | sys tan
ATAN     n, n=ONE > n                           | sys atan
PI       > n                                    | PI
RAD      n > n                                  | PI HALF_TURN sys scale
DEG      n > n                                  | HALF_TURN PI sys scale
SQR      n > n                                  | sys sqrt
POW      n, n > n                               | sys pow
EXP      n > n                                  | sys exp
LOG      n > n                                  | sys log

LEN      s > i                                  | nip
MID$     s, i, i > s                            | middle
LEFT$    s, i > s                               | leftmost
RIGHT$   s, i > s                               | rightmost
INSTR    s, s > i                               | find
INSTR    s, s, i > i                            | find_from
SUBST$   s, i, i, s > s                         | SCRATCH substitute
ASC      s > i                                  | first_code
CHR$     i > s                                  | character
STR$     n > s                                  | SCRATCH number_text
VAL      s > n                                  | parse_number drop
HEX$     i > s                                  | SCRATCH short_hex
HEX$     i, i > s                               | SCRATCH checked_hex

CHKCHR   i, i > i                               | char_at
BUTTON   i=0 > i                                | read_buttons
BTRIG    > i                                    | 1 read_buttons
INKEY$   > s                                    | typed_character
GSPOIT   i, i > i                               | draw_page rot rot get_pixel
GSPOIT   i, i, i > i                            | get_pixel
"""

# A second piece of assembly assigns to it.
_VARIABLES = """
TRUE     > i | 1
FALSE    > i | 0
CANCEL   > i | -1
VERSION  > i | 0x2020
CSRX     > i | cursor_x
CSRY     > i | cursor_y
TABSTEP  > i | tab_step                         | 1 max 16 min set tab_step
MAINCNTL > i | frame 0x7FFFF and
MAINCNTH > i | frame 19 shr
TIME$    > s | SCRATCH time_text
DATE$    > s | SCRATCH date_text
FREEMEM  > i | free_kilobytes
FREEVAR  > i | _names.free
ERR      > i | 0
ERL      > i | 0
RESULT   > i | file_result
MEM$     > s | mem_text mem_length              | dup set mem_length mem_text copy
PRGNAME$ > s | program_name load_pair
PACKAGE$ > s | package_mask load_pair
SYSBEEP  > i | key_clicks                       | 1 and set key_clicks
TCHST    > i | touch_time 0 ne
TCHX     > i | touch_x
TCHY     > i | touch_y
TCHTIME  > i | touch_time 0x7FFFF min
"""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Statements with a grammar of their own, and the other words that no variable may have as a name.
GRAMMAR = _words("""
    IF THEN ELSE GOTO GOSUB RETURN ON FOR TO STEP NEXT DIM READ RESTORE SWAP SORT RSORT PRINT
    INPUT LINPUT LABEL AND OR XOR NOT
""")
DIRECT_MODE = _words("RUN CONT NEW LIST REBOOT APPEND")
TO_COME = _words("""
    BGCHK BGCLIP BGCLR BGCOPY BGFILL BGMCHK BGMCLEAR BGMGETV BGMPLAY BGMPRG BGMSET BGMSETD
    BGMSETV BGMSTOP BGMVOL BGOFS BGPAGE BGPUT BGREAD CHRINIT CHRREAD CHRSET COLINIT COLREAD
    COLSET DELETE EXEC FILES FUNCNO ICONCHK ICONCLR ICONPAGE ICONPMAX ICONPUSE ICONSET KEY
    KEYBOARD LOAD RECVFILE RENAME SAVE SENDFILE SPANGLE SPANIM SPCHK SPCHR SPCLR SPCOL SPCOLVEC
    SPGETV SPHIT SPHITNO SPHITRC SPHITSP SPHITT SPHITX SPHITY SPHOME SPOFS SPPAGE SPREAD SPSCALE
    SPSET SPSETV TALK TALKCHK TALKSTOP
""")


class Argument(NamedTuple):
    kind: str
    default: str
    is_optional: bool


class Form(NamedTuple):
    arguments: tuple[Argument, ...]
    results: tuple[str, ...]
    code: str
    setter: str

    @property
    def least(self) -> int:
        return sum(not argument.is_optional for argument in self.arguments)


def _read(table: str) -> dict[str, list[Form]]:
    forms: dict[str, list[Form]] = {}
    for row in filter(None, table.split("\n")):
        signature, code, setter, *_ = (part.strip() for part in f"{row}|".split("|"))
        name, _, shape = signature.partition(" ")
        taken, _, given = (part.strip() for part in shape.partition(">"))
        parts = [part.strip() for part in taken.split(",") if part]
        arguments = tuple(Argument(part[0], part[2:], part[1:2] == "=") for part in parts)
        results = tuple(part.strip() for part in given.split(",") if part)
        forms.setdefault(name, []).append(Form(arguments, results, code, setter))
    return forms


STATEMENTS, FUNCTIONS, VARIABLES = map(_read, (_STATEMENTS, _FUNCTIONS, _VARIABLES))
RESERVED = GRAMMAR.union(DIRECT_MODE, TO_COME, STATEMENTS, FUNCTIONS, VARIABLES)
