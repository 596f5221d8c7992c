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
    0 begin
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
.clock 400000

.include "widgets.asm"

main:
    draw_panel
new_maze: ( -- never )
    top_colours CELLS CYAN fill
    init jz new_maze
    0 0 127 64 sys beep
done:
    begin  wait  controls until
    jump new_maze

on_dig: ( address -- )
    drop ret

keep_digging: ( -- flag )
    wait  controls not  ret

.const LINK_ROW = 7, ROOM_ROW = 12, NEW_ROW = 17
.const LESS_X = 12, MORE_X = 24, NEW_X = 8

draw_panel: ( -- )
    use_bottom
    CYAN set pen    0 0 locate  '─' COLUMNS emit_many
    YELLOW set pen  "M A Z E" 12 2 print_at
    WHITE set pen   "by Harry Hardjono, 2013" 4 4 print_at
    "Link" 3 [LINK_ROW + 1] print_at
    "Rooms" 3 [ROOM_ROW + 1] print_at
    GREY set pen
    "Lower makes more loops" 3 [LINK_ROW + 3] print_at
    "Rooms show best at link 8" 3 [ROOM_ROW + 3] print_at
    " or press button Ⓐ " 6 [NEW_ROW + 4] print_at
    CYAN set pen
    " - " LESS_X LINK_ROW draw_button
    " + " MORE_X LINK_ROW draw_button
    "               " LESS_X ROOM_ROW draw_button
    GREEN set pen  "   New maze   " NEW_X NEW_ROW draw_button
    jump draw_settings

draw_settings: ( -- )
    use_bottom  YELLOW set pen
    19 [LINK_ROW + 1] locate  link 3 print_padded
    room if  "on "  else  "off"  endif  19 [ROOM_ROW + 1] print_at
    jump use_top

; A press lasts for a frame, however often it is seen, so it is known by its frame.
.var press_frame

note_press: ( -- )
    frame set press_frame  ret

; Has a button gone down since the last time that this was asked?
new_press: ( -- flag )
    .var .seen
    pressed if  note_press  endif
    press_frame .seen ne  press_frame set .seen  ret

; Obey the player. Any button, or a tap on any control, asks for a new maze.
controls: ( -- flag )
    new_press
    new_tap not  if  ret  endif
    LESS_X LINK_ROW 5 3 stylus_in   dup if  lower_link  endif  or
    MORE_X LINK_ROW 5 3 stylus_in   dup if  raise_link  endif  or
    LESS_X ROOM_ROW 17 3 stylus_in  dup if  room not set room  endif  or
    NEW_X NEW_ROW 16 3 stylus_in  or
    draw_settings  ret

; The values that the controls step through. They leave out 1 to 6.
link_stops: .byte 0, 7, 8, 10, 12, 16, 24, 32, 48, 64, 88, 128, 192, 255

lower_link: ( -- )
    [link_stops + sizeof(link_stops) - 1]
    begin  dup loadb link ge  over link_stops ne  and while  1 sub  repeat
    loadb set link  ret

raise_link: ( -- )
    link_stops
    begin  dup loadb link le  over loadb 255 ne  and while  1 add  repeat
    loadb set link  ret

.endif
