; A routine may use itself. That is called recursion, and it
; suits any job that is made of smaller jobs of the same kind.
;
; To flood a cave from one cell: if the cell is not dry, do
; nothing. Otherwise wet it, and flood from each of its four
; neighbours. That is the whole method.
;
; Many floods are then under way at once, and each must keep
; its own x and y. A `.var` is shared, but a `.local` is not.
;
;     .local .x                   a variable for each call
;     is_dry   ( x y -- flag )    neither rock nor water?
;     wet      ( x y -- )         put water there
;     not      ( flag -- flag )   turn yes and no round
;
; YOUR TURN. Finish `flood`. A `ret` inside an `if` leaves the
; routine early, which is how the recursion comes to an end.

flood: ( x y -- )
    .local .x, .y
    set .y  set .x
    ; ------------------- your words go below this line
    .x .y wet
    ; ------------------- and above this one
    ret

; WATCH IT. Drag the timeline to when the cave is half full.
; "Calls", on the right, lists every flood that is waiting.
; Click one to see its own .x and .y. Then try `.var` in place
; of `.local`, and see what the water misses.

.title "Recursion"
.include "console.asm"

.var drops

is_dry: ( x y -- flag )
    char_at ' ' eq  ret

wet: ( x y -- )
    locate  CYAN set pen  '▒' emit
    drops 1 add  set drops
    wait wait wait  ret

draw_cave: ( -- )
    BROWN set pen
    "████████████████████" 6 7 print_at
    "█     █      █     █" 6 8 print_at
    "█ ███ █ ████ █ ███ █" 6 9 print_at
    "█ █   █    █   █ █ █" 6 10 print_at
    "█ █ ██████ ███ ██  █" 6 11 print_at
    "█ █          █   █ █" 6 12 print_at
    "█ ██████ ███ ███████" 6 13 print_at
    "█   █    █     █   █" 6 14 print_at
    "████████████████████" 6 15 print_at
    ret

main:
    draw_cave  15 12 flood
    halt

.test "rock stays dry", 13200
    draw_cave  6 7 flood  drops 0 expect
.endtest

.test "a closed pocket fills, and no more", 15000
    draw_cave  23 14 flood  drops 3 expect
.endtest

.test "water finds every corner", 52000
    draw_cave  15 12 flood  drops 70 expect
.endtest
