"""The built-in statements, functions and system variables. Each form is one row.

A row has a name, its arguments, and the assembly that follows them. An argument is `i`, floored
to an integer; `n`, a 20.12 number; `s`, a string's address and length; `j`, up to nine strings
joined; `l`, a label's place in the DATA; or `:CODE`, which the program does not give. With `=CODE`
it may be empty or left off, and with `?CODE` only empty. After `>` come the results. `SCRATCH` is
room for a string.
"""

from typing import NamedTuple

MAX_JOINED = 9

_STATEMENTS = """
END                                             | halt
STOP                                            | halt
CLEAR                                           | clear
RESTORE  l                                      | set data_next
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
PNLSTR   i, i, s, i=pen 15 and                  | panel_print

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

BGPAGE   i                                      | 2 below set map_screen
BGCLR                                           | clear_maps
BGCLR    i                                      | clear_map
BGCLIP   i, i, i, i                             | set_clip
BGOFS    i, i, i, i=0                           | sys scroll_map
BGPUT    i, i, i, i                             | put_cell
BGPUT    i, i, i, s                             | cell_of_text put_cell
BGPUT    i, i, i, i, i, i, i                    | cell_of_fields put_cell
BGFILL   i, i, i, i, i, i                       | sys fill_map
BGFILL   i, i, i, i, i, s                       | cell_of_text sys fill_map
BGFILL   i, i, i, i, i, i, i, i, i              | cell_of_fields sys fill_map
BGCOPY   i, i, i, i, i, i, i                    | sys copy_map
BGREAD   i, i, i > i                            | map_cell loadh
BGREAD   i, i, i > s                            | map_cell loadh 4 SCRATCH hex_text
BGREAD   i, i, i > i, i, i, i                   | map_cell loadh fields_of_cell

SPPAGE   i                                      | 2 below set sprite_screen
SPSET    i, i, i, i, i, i, :16, :16             | sys set_sprite
SPSET    i, i, i, i, i, i, i, i                 | sys set_sprite
SPCLR    :0, :99                                | sys clear_sprites
SPCLR    i                                      | dup sys clear_sprites
SPOFS    i, i, i, i=0                           | sys move_sprite
SPCHR    i, i                                   | sys set_character
SPCHR    i, i, i, i, i, i                       | sys set_look
SPANIM   i, i, i, i=0                           | sys animate
SPHOME   i, i, i                                | sys set_home
SPANGLE  i, i, i=0, i=1                         | sys turn_sprite
SPSCALE  i, i, i=0                              | sys scale_sprite
SPSETV   i, i, n                                | rot rot sprite_variable store
SPCOL    i, i, i, i, i, i, i=255                | sys set_hit_box
SPCOLVEC i, :0, :0, :0                          | sys set_hit_velocity
SPCOLVEC i, n, n, :1                            | sys set_hit_velocity
SPREAD   i > i                                  | sys read_sprite drop drop drop drop
SPREAD   i > i, i                               | sys read_sprite drop drop drop
SPREAD   i > i, i, i                            | sys read_sprite drop drop
SPREAD   i > i, i, i, i                         | sys read_sprite drop
SPREAD   i > i, i, i, i, i                      | sys read_sprite

COLSET   s, i, s                                | set_palette_entry
COLREAD  s, i > i, i, i                         | palette_entry sys read_colour
COLINIT                                         | reset_palettes
COLINIT  s                                      | sys find_palette 512 sys restore
COLINIT  s, i                                   | palette_entry 2 sys restore
CHRSET   s, i, s                                | define_tile
CHRREAD  s, i > s                               | tile_address SCRATCH sys read_tile
CHRINIT  s                                      | sys find_bank 8192 sys restore

KEY      i, s                                   | sys set_function_key
ICONSET  i, i                                   | 64 below 1 add swap icon_slot store
ICONCLR                                         | icons sizeof(icons) 0 fill
ICONCLR  :0, i                                  | icon_slot store

LOAD     s, i=1                                 | drop sys load_file set file_result
SAVE     s, s=""                                | drop drop sys save_file set file_result
DELETE   s                                      | sys delete_file set file_result
RENAME   s, s                                   | sys rename_file set file_result
FILES    j=""                                   | show_files
EXEC     s                                      | find_program dup if jumpi endif drop
SENDFILE s                                      | drop drop 0 set file_result
RECVFILE s                                      | drop drop 0 set file_result

BEEP     i=0, i=0, i=127, i=64                  | play_effect
BGMPLAY  :0, i, :127                            | sys play_song
BGMPLAY  i, i, i=127                            | sys play_song
BGMPLAY  :0, j                                  | sys play_text
BGMPLAY  i, j                                   | sys play_text
BGMSTOP                                         | sys stop_sound
BGMSTOP  i, n=0                                 | 60 mulv 12 sys stop_track
BGMVOL   :0, i                                  | sys set_track_volume
BGMVOL   i, i                                   | sys set_track_volume
BGMSET   i, j                                   | sys define_song
BGMSETD  i, l                                   | joined_data sys define_song
BGMCLEAR i=-1                                   | sys forget_song
BGMSETV  i, i, i                                | sys set_song_variable
BGMPRG   i, :60, :127, :127, :127, :127, s      | sys define_instrument
BGMPRG   i, i, :127, :127, :127, :127, s        | sys define_instrument
BGMPRG   i, :60, i, i, i, i, s                  | sys define_instrument
BGMPRG   i, i, i, i, i, i, s                    | sys define_instrument
TALK     s                                      | drop drop
TALKSTOP                                        | 0 drop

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
ICONCHK  > i                                    | icon_pressed 1 sub
GSPOIT   :draw_page, i, i > i                   | get_pixel
GSPOIT   i, i, i > i                            | get_pixel
BGCHK    i > i                                  | is_scrolling
SPCHK    i > i                                  | sprite_changes
SPGETV   i, i > n                               | sprite_variable load
SPHIT    i, i=0 > i                             | 99 sys hits_sprites
SPHITSP  i, i > i                               | dup sys hits_sprites
SPHITRC  i, i, i, i, i, :0, :0 > i              | sys hits_box
SPHITRC  i, i, i, i, i, n, n > i                | sys hits_box
BGMCHK   i=0 > i                                | sys is_playing
BGMGETV  i, i > i                               | sys song_variable
TALKCHK  > i                                    | 0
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
KEYBOARD > i | want_typing panel_key
FUNCNO   > i | function_key
ICONPUSE > i | icon_arrows                      | 1 and set icon_arrows
ICONPMAX > i | icon_last_page                   | 0 max set icon_last_page
ICONPAGE > i | icon_page                        | 0 max set icon_page
SPHITNO  > i | hit_sprite
SPHITX   > n | hit_x
SPHITY   > n | hit_y
SPHITT   > n | hit_time
"""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Statements with a grammar of their own, and the other words that no variable may have as a name.
GRAMMAR = _words("""
    IF THEN ELSE GOTO GOSUB RETURN ON FOR TO STEP NEXT DIM READ SWAP SORT RSORT PRINT
    INPUT LINPUT LABEL AND OR XOR NOT
""")
DIRECT_MODE = _words("RUN CONT NEW LIST REBOOT APPEND")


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
    def counts(self) -> range:
        """How many arguments the program may give."""
        given = [argument for argument in self.arguments if argument.kind != ":"]
        more = MAX_JOINED - 1 if any(argument.kind == "j" for argument in given) else 0
        return range(sum(not argument.is_optional for argument in given), len(given) + more + 1)


def _read(table: str) -> dict[str, list[Form]]:
    forms: dict[str, list[Form]] = {}
    for row in filter(None, table.split("\n")):
        signature, code, setter, *_ = (part.strip() for part in f"{row}|".split("|"))
        name, _, shape = signature.partition(" ")
        taken, _, given = (part.strip() for part in shape.partition(">"))
        parts = [part.strip() for part in taken.split(",") if part]
        arguments = tuple(
            Argument(part[0], part[1:].lstrip("=?"), part[1:2] == "=") for part in parts
        )
        results = tuple(part.strip() for part in given.split(",") if part)
        forms.setdefault(name, []).append(Form(arguments, results, code, setter))
    return forms


STATEMENTS, FUNCTIONS, VARIABLES = map(_read, (_STATEMENTS, _FUNCTIONS, _VARIABLES))
RESERVED = GRAMMAR.union(DIRECT_MODE, STATEMENTS, FUNCTIONS, VARIABLES)
