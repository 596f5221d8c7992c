; You know enough now to make a maze. The screen starts as
; solid rock. Rooms go where x and y are both odd, from 1 1 to
; 29 21, and a door is the cell between two rooms.
;
; A maze is perfect if there is just one way from any room to
; any other. For 165 rooms, that takes exactly 164 doors.
;
;     dig        ( x y -- )        open a cell
;     build      ( x y -- )        fill it in again
;     can_dig    ( x y -- flag )   rock, inside the border?
;     rnd        ( n -- r )        by chance, 0 to n - 1
;
; YOUR TURN. Carve a perfect maze, a new one every time. Any
; method will do, and par is generous. Here are two:
;
; The coin. Dig each room, and toss a coin for a door up or a
; door left. In the top row it must be left, in the first
; column it must be up, and the corner room gets neither.
;
; The mole. This is `flood` in steps of two. Dig a room. Try
; all four ways, starting with any. Where the next room is
; still rock, dig the door to it, and do the same from there.

; ----------------------- your words go below this line
carve: ( -- )
    1 1 dig  2 1 dig  3 1 dig
    ret
; ----------------------- and above this one

; WATCH IT. Drag the timeline to and fro to see your maze grow
; and shrink. If a door is wrong, click it to find the word
; that dug it. Then invent a third method, and see what kind
; of maze it makes. "Share" gives a link to show it off.

.title "A maze of your own"
.include "console.asm"

.const ROCK = '█', OPEN = ' ', WIDTH = 31, HEIGHT = 23

dig: ( x y -- )
    cell  OPEN swap storeb  wait  ret

build: ( x y -- )
    cell  ROCK swap storeb  wait  ret

can_dig: ( x y -- flag )
    over 1 sub [WIDTH - 2] ltu
    over 1 sub [HEIGHT - 2] ltu  and
    rot rot char_at ROCK eq  and  ret

new_maze: ( -- )
    CYAN set pen  cls
    HEIGHT for row  0 row cell WIDTH ROCK fill  endfor
    carve  ret

main:
    use_bottom  "Press Ⓐ for another maze." 3 11 print_at
    use_top
    begin
        new_maze
        begin  wait  pressed BUTTON_A and  until
    repeat


; The rest is for the tests.

.const ROOMS = 165, DOORS = ROOMS - 1
.buffer reached_cells, CELLS
.buffer first_maze, CELLS

; The open cells in a grid that takes every second cell.
count_open: ( x y columns rows -- count )
    .var .x, .y, .columns
    swap set .columns  rot set .x  swap set .y
    0 swap for row
        .columns for column
            column 2 mul .x add  row 2 mul .y add
            char_at OPEN eq  add
        endfor
    endfor
    ret

count_rooms: ( -- count )
    1 1 15 11 count_open  ret

count_doors: ( -- count )
    2 1 14 11 count_open  1 2 15 10 count_open  add  ret

; The open cells that are neither a room nor a door.
count_holes: ( -- count )
    0
    HEIGHT for y
        WIDTH for x  x y char_at OPEN eq  add  endfor
    endfor
    count_rooms sub  count_doors sub  ret

; The rooms that a walk from the first one can come to.
count_reached: ( -- count )
    .var .rooms
    0 set .rooms  reached_cells CELLS 0 fill
    1 1 reach_from  .rooms ret

reach_from: ( x y -- )
    .local .x, .y
    set .y  set .x
    .x .y char_at OPEN ne if  ret  endif
    .y COLUMNS mul .x add reached_cells add
    dup loadb if  drop ret  endif
    1 swap storeb
    .x .y and 1 and  count_reached.rooms add
    set count_reached.rooms
    .x 1 add .y reach_from  .x 1 sub .y reach_from
    .x .y 1 add reach_from  .x .y 1 sub reach_from
    ret

.test "all 165 rooms can be reached", 2000000
    new_maze  count_reached ROOMS expect
.endtest

.test "164 doors, so there is no loop", 2000000
    new_maze  count_doors DOORS expect
.endtest

.test "only rooms and doors are dug", 2000000
    new_maze  count_holes 0 expect
.endtest

.test "the next is different, and perfect", 4000000
    new_maze  top_text CELLS first_maze copy
    new_maze
    top_text CELLS first_maze CELLS compare abs  1 expect
    count_reached ROOMS expect
    count_doors DOORS expect
    count_holes 0 expect
.endtest
