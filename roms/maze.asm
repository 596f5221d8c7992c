; MAZE, by Harry Hardjono (Petit Computer Journal #14, April 2013).
;
; His BASIC listing, compiled by hand, routine for routine. It digs through solid
; rock in steps of two cells, and backs up when it is stuck. There is no recursion
; and no map: the way back is a string of letters, and the screen itself shows
; which cells have been visited.
;
; A routine's ( before -- after ) picture shows the stack with its top on the right.

.include "console.asm"

.param link = 88, 0, 255, "One look in this many ignores what is dug, which makes loops. 0 gives a perfect maze; 1 to 6 practically never finish."
.param room = 0, 0, 1, "1 clears away free-standing straight walls, to make rooms. They show best at link 8."
.param xmax = 29, 3, 29, "The last column that may be dug (SCXMAX)."
.param ymax = 21, 3, 21, "The last row that may be dug (SCYMAX)."

.const WALL = '█', FLOOR = ' '
.const XMIN = 1, YMIN = 1
.const LONGEST = 250            ; BASIC's strings end at 256, so the listing turns back here

.var start_x, start_y           ; SCXCUR, SCYCUR
.var x, y                       ; CX, CY: the digger

; M$: the steps from the start to the digger. Its first letter is never followed.
.buffer trail, 256
.var trail_length

letters: .byte "UDLR"           ; CIDX$; a direction is a place in this string
x_steps: .word 0, 0, -1, 1      ; XDIR
y_steps: .word -1, 1, 0, 0      ; YDIR


; Pick the start, fill the field with rock, and dig a whole maze.
init: ( -- finished )
    xmax 2 div rnd  2 mul 1 add  set start_x
    ymax 2 div rnd  2 mul 1 add  set start_y
    0 set trail_length
    text_screen CELLS 0 fill
    ymax 2 add for row  0 row cell 31 WALL fill  endfor
    jump maze

; Each pass walks the whole trail again, and then takes one step on or one step back.
; The listing does both with one trick: it adds the chosen letter twice and takes one
; letter off. At a dead end nothing is chosen, so the trail shrinks.
maze: ( -- finished )
    start_x set x  start_y set y
    path
    keep_digging not if  0 ret  endif               ; not in the listing: show the pass
    choice  dup if  dup remember remember  else  drop  endif
    trail_length 1 sub  set trail_length
    trail_length jnz maze
    room if  make_rooms  endif
    1 ret

remember: ( letter -- )
    trail trail_length add storeb
    trail_length 1 add  set trail_length
    ret

; Follow the trail from the start, digging all the way. Leaves the digger at its end.
path: ( -- )
    dig
    1 begin  dup trail_length lt while              ( -- index )
        letters 4  pick 2 trail add 1  find         ( -- index direction )
        dup advance dig  advance dig
        1 add
    repeat
    drop ret

advance: ( direction -- )
    4 mul  dup x_steps add load  x add  set x
    y_steps add load  y add  set y
    ret

dig: ( -- )
    x y cell  dup on_dig
    FLOOR swap storeb  ret

; Pick one of the directions that are open. Gives 0 if there is none.
choice: ( -- letter )
    .buffer .open, 4                                ; CS$
    .var .count
    0 set .count
    0 begin                                         ( -- direction )
        dup may_go if
            dup letters add loadb  .open .count add storeb
            .count 1 add  set .count
        endif
        1 add  dup 4 eq
    until drop
    .count rnd                                      ; a draw is taken even at a dead end
    .count if  .open add loadb  endif
    ret

; May the digger go two cells this way?
may_go: ( direction -- flag )
    .var .x, .y                                     ; CPX, CPY
    4 mul  dup x_steps add load 2 mul  x add  set .x
    y_steps add load 2 mul  y add  set .y
    trail_length LONGEST le
    .x XMIN ge and  .x xmax le and
    .y YMIN ge and  .y ymax le and
    ; One time in `link`, the digger does not look, and may break into a passage.
    link not  link rnd  or
    if  .x .y char_at WALL eq  and  endif
    ret


; The article's @ROOM, which it describes and leaves out: remove every piece of wall
; that stands free and has no bend. Without loops nothing stands free.
make_rooms: ( -- )
    2 set y
    begin  y ymax lt while
        2 set x
        begin  x xmax lt while
            1 0 clear_if_free  0 1 clear_if_free
            x 2 add  set x
        repeat
        y 2 add  set y
    repeat
    ret

; If a straight, free-standing wall starts at x,y and runs this way, remove it.
clear_if_free: ( dx dy -- )
    .var .along, .across, .first
    over COLUMNS mul over add  set .across          ; both are distances in memory
    COLUMNS mul add  set .along
    x y cell  set .first
    .first .along sub is_rock  if  ret  endif

    ; A wall that reaches the border meets it at a right angle, so it fails here too.
    .first begin  dup is_rock while                 ( -- address )
        dup .across add is_rock  over .across sub is_rock  or
        if  drop ret  endif
        .along add
    repeat
    begin  dup .first ne while
        .along sub  dup on_dig  FLOOR over storeb
    repeat
    drop ret

is_rock: ( address -- flag )
    loadb WALL eq  ret


; The listing ends here. The rest shows the digging and obeys the player, and takes no
; random draw. Another ROM can leave it out, and dig mazes of its own:
;
;     .const CARVING_ONLY = 1
;     .include "maze.asm"
;
; That ROM gets the four parameters above. It points `text_screen` at a screen, or at any
; CELLS bytes, calls `init`, and supplies these two routines:
;
;     on_dig ( address -- )       This cell is about to be dug, perhaps not for the first time.
;     keep_digging ( -- flag )    A pass has brought the digger to x,y. 0 gives the maze up.

.ifndef CARVING_ONLY

.title "Maze"
.clock 500000                   ; eight passes along the longest trail, at the top speed

.include "widgets.asm"

.param speed = 60, 2, 480, "Passes in a second. It makes no difference to the maze."

main:
    top_colours CELLS BLUE fill
    SLATE [palettes + 2 * (16 * BLUE + 15)] storeh  ; a quieter blue, for the rock
    [BANK_BGU0U + 32 * SOLID_TILE] 32 0xFF fill     ; eight rows of colour 15
    draw_panel
new_maze: ( -- never )
    clear_trail
    init jz new_maze
    clear_trail  " Finished " GREEN draw_status
    0 0 127 64 sys beep
; In the listing any button makes a new maze. Here only A does, so that a wrong key loses none.
done:
    begin  wait  controls until
    jump new_maze

; Show the pass, and wait until the next is due. Waiting costs no cycles.
keep_digging: ( -- flag )
    .var .credit                ; a frame earns `speed`, and a pass costs 60
    draw_letters
    begin  .credit 60 lt while
        wait  controls if  0 ret  endif
        .credit speed add  set .credit
    repeat
    .credit 60 sub  set .credit
    0 set digger  1 ret


; The upper screen. Its text is the digger's only record, so the trail is laid on the map
; behind it, and shows through where the rock is gone.

.const SLATE = 6 + 32 * 10 + 1024 * 17          ; red, green and blue
.const SOLID_TILE = 1, TRAIL_INK = ORANGE, DIGGER_INK = OFF_WHITE
.const TRAIL_ENTRY = SOLID_TILE + 4096 * TRAIL_INK, DIGGER_ENTRY = SOLID_TILE + 4096 * DIGGER_INK
.const SHOWN_BYTES = ROWS * 64 * 2              ; a map's row has 64 entries of two bytes

.var digger                     ; the address of its entry in the map, or 0 before a pass

; Each pass lays the trail afresh, so one that crosses itself backs up without a gap.
on_dig: ( address -- )
    digger if  TRAIL_ENTRY digger storeh  else  maps SHOWN_BYTES 0 fill  endif
    top_text sub  dup [-COLUMNS] and add            ( -- entry )
    dup add  maps add  set digger
    DIGGER_ENTRY digger storeh  ret

; Take the trail off both screens.
clear_trail: ( -- )
    maps SHOWN_BYTES 0 fill  0 set digger
    use_bottom
    BOX_ROWS for row  BOX_X row BOX_Y add cell  BOX_COLUMNS wipe  endfor
    jump use_top


; The lower screen: a box for M$, and three settings.

.const BOX_X = 2, BOX_Y = 3, BOX_COLUMNS = 28, BOX_ROWS = 9, STATUS_ROW = BOX_Y + BOX_ROWS
.assert BOX_COLUMNS * BOX_ROWS > LONGEST + 1, "The longest trail must fit, with a blank after it."
.const SPEED_ROW = 15, LINK_ROW = 17, ROOM_ROW = 19, NEW_ROW = 21
.const LESS_X = 8, VALUE_X = 12, MORE_X = 16, NOTE_X = 20, NEW_X = 1
.const KEY_COLOURS = WHITE + 16 * BLUE

; A pass adds one letter or takes one off, so only the end of the string changes.
draw_letters: ( -- )
    .var .last_length
    use_bottom
    trail_length 2 sub draw_letter  trail_length 1 sub draw_letter  trail_length draw_letter
    trail_length 0 gt  trail_length .last_length lt  and
    if  "Backing up" PINK  else  "Digging on" WHITE  endif
    trail_length set .last_length
    jump draw_status

draw_letter: ( index -- )
    dup 0 lt if  drop ret  endif
    dup BOX_COLUMNS mod BOX_X add  over BOX_COLUMNS div BOX_Y add  locate
    dup if  TRAIL_INK  else  GREY  endif  set pen   ; the first is never followed
    dup 1 add trail_length eq if  [BLACK + 16 * DIGGER_INK] set pen  endif
    dup trail_length lt if  trail add loadb  else  drop 0  endif
    jump emit

draw_status: ( text length ink -- )
    use_bottom  set pen
    [BOX_X + 2] STATUS_ROW print_at
    YELLOW set pen  [BOX_X + 23] STATUS_ROW locate  trail_length 3 print_padded
    jump use_top

draw_panel: ( -- )
    use_bottom
    YELLOW set pen  "MAZE" 1 1 print_at
    WHITE set pen   "by Harry Hardjono, 2013" 8 1 print_at
    "Speed" 1 SPEED_ROW print_at  "Link" 1 LINK_ROW print_at  "Rooms" 1 ROOM_ROW print_at
    CYAN set pen
    "┌────────────────────────────┐" [BOX_X - 1] [BOX_Y - 1] print_at
    BOX_ROWS for row  "│                            │" [BOX_X - 1] row BOX_Y add print_at  endfor
    "└─            ── Length     ─┘" [BOX_X - 1] STATUS_ROW print_at
    KEY_COLOURS set pen
    " ← " LESS_X SPEED_ROW print_at  " → " MORE_X SPEED_ROW print_at
    " - " LESS_X LINK_ROW print_at   " + " MORE_X LINK_ROW print_at
    GREY set pen
    "passes/sec" NOTE_X SPEED_ROW print_at
    "try link 8" NOTE_X ROOM_ROW print_at
    "✜ speed" [NOTE_X + 1] [NEW_ROW + 1] print_at
    GREEN set pen  "   Ⓐ New maze   " NEW_X NEW_ROW draw_button
    jump draw_settings

draw_settings: ( -- )
    use_bottom  YELLOW set pen
    VALUE_X SPEED_ROW locate  speed 3 print_padded
    VALUE_X LINK_ROW locate   link 3 print_padded
    KEY_COLOURS set pen
    room if  "    on     "  else  "    off    "  endif  LESS_X ROOM_ROW print_at
    GREY set pen
    link not if  "no loops  "  else  link 32 lt if  "many loops"  else  "few loops "  endif endif
    NOTE_X LINK_ROW print_at
    jump use_top


; Obey the player, once in each frame. True if a new maze is wanted.
controls: ( -- flag )
    pressed [BUTTON_LEFT | BUTTON_DOWN] and if  slower  endif
    pressed [BUTTON_RIGHT | BUTTON_UP] and if  faster  endif
    pressed BUTTON_A and
    new_tap not if  ret  endif
    LESS_X SPEED_ROW 3 tapped if  slower  endif
    MORE_X SPEED_ROW 3 tapped if  faster  endif
    LESS_X LINK_ROW 3 tapped   dup if  link link_stops stop_below set link  endif  or
    MORE_X LINK_ROW 3 tapped   dup if  link link_stops stop_above set link  endif  or
    LESS_X ROOM_ROW 11 tapped  dup if  room not set room  endif  or
    NEW_X NEW_ROW 18 3 stylus_in  or
    jump draw_settings

; A key is one cell high, so it takes taps from half a cell all round.
tapped: ( x y width -- flag )
    1 add 8 mul  rot 8 mul 4 sub                    ( -- y pixels left )
    touch_x swap sub  swap ltu                      ( -- y in_columns )
    swap 8 mul 4 sub  touch_y swap sub  16 ltu  and  ret

slower: ( -- )
    speed speed_stops stop_below  set speed  jump draw_settings

faster: ( -- )
    speed speed_stops stop_above  set speed  jump draw_settings

; The values that the controls step through. Those of `link` leave out 1 to 6.
.const NO_MORE = -1
speed_stops: .word 2, 4, 8, 15, 30, 60, 120, 240, 480, NO_MORE
link_stops:  .word 0, 7, 8, 10, 12, 16, 24, 32, 48, 64, 88, 128, 192, 255, NO_MORE

stop_below: ( value stops -- stop )
    begin  dup 4 add load  pick 2 ltu while  4 add  repeat      ; unsigned, NO_MORE is the highest
    nip load  ret

stop_above: ( value stops -- stop )
    begin  over over load ge  over 4 add load NO_MORE ne  and while  4 add  repeat
    nip load  ret


; `retrovm test maze.asm` runs these. A budget is the sum of the cycles noted beside the lines.

.test "advance moves the digger one cell", 6 + 60 + 6
    5 set x  5 set y                                ; 6
    0 advance  3 advance                            ; up and right: a push, a call and 26 each
    x 6 expect  y 4 expect                          ; 6
.endtest

.test "path digs two cells for each letter but the first", 6 + 57 + 845 + 2 * 206 + 10
    1 set x  1 set y                                ; 6
    'U' remember  'R' remember  'D' remember        ; 19 each
    path                                            ; 845, mostly to clear the map, and 206 a step
    x 3 expect  y 3 expect                          ; 10, with the next line
    [top_text + 2 * COLUMNS + 3] loadb FLOOR expect
.endtest

.test "choice takes the only way into rock", 13 + 95 + 2 * 112 + 2 * 97
    0 set link  1 set x  1 set y                    ; 13, with the next line
    WALL [top_text + 3 * COLUMNS + 1] storeb
    choice 'D' expect                               ; 95, and may_go: 112 on the screen, 97 off it
.endtest

.test "the digger turns back when the string is full", 9 + 2 * 80
    1 set link  1 set x  1 set y                    ; 9; at link 1 it never looks
    LONGEST set trail_length        3 may_go 1 expect       ; 80 each
    [LONGEST + 1] set trail_length  3 may_go 0 expect
.endtest

.test "rooms lose a straight wall, and keep a bent one"
    WALL 2 2 cell storeb  WALL 3 2 cell storeb  WALL 4 2 cell storeb
    WALL 2 4 cell storeb  WALL 3 4 cell storeb  WALL 2 5 cell storeb
    make_rooms
    2 2 char_at FLOOR expect  4 2 char_at FLOOR expect
    2 4 char_at WALL expect   3 4 char_at WALL expect
.endtest

.test "the controls step over the links that never finish", 21 + 46
    7 link_stops stop_below 0 expect                ; 21
    0 link_stops stop_above 7 expect                ; 46, with one turn of its loop
.endtest

.endif
