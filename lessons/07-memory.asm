; Memory is a long row of bytes, each holding 0 to 255. A
; byte's place in the row is called its address.
;
;     loadb    ( address -- byte )         read one
;     storeb   ( byte address -- )         write one
;     fill     ( address count byte -- )   write many
;
; The screen is memory too. It has 24 rows of 32 cells, and
; their colours lie row after row from `top_colours` on:
;
;     a cell's address    top_colours + 32 × row + column
;     its byte            ink + 16 × background
;
; So `RED 16 mul  top_colours 33 add  storeb` paints the
; second cell of the second row. Nothing else is needed.
;
; YOUR TURN. Give a whole row this background, with ink 0. A
; loop gets it right, but not within par: it pays for going
; round 32 times. The cells of a row are neighbours in memory.

stripe: ( row colour -- )
    ; ------------------- your words go below this line
    2drop
    ; ------------------- and above this one
    ret

; WATCH IT. When the rainbow shows, click one of its stripes.
; The machine goes back to the word that painted it. By
; keyboard, use "Who drew?".

.title "Memory and the screen"
.include "console.asm"

rainbow: .byte RED, ORANGE, YELLOW, GREEN, BLUE, PURPLE

main:
    "A rainbow" print
    18 for i
        i 3 add                         ; the row
        rainbow i 3 div add loadb       ; its colour
        stripe  wait
    endfor
    halt

.test "the top row turns red", 50
    0 RED stripe
    top_colours loadb  [16 * RED] expect
.endtest

.test "row 5 is blue from end to end", 60
    5 BLUE stripe
    [top_colours + 160] loadb  [16 * BLUE] expect
    [top_colours + 175] loadb  [16 * BLUE] expect
    [top_colours + 191] loadb  [16 * BLUE] expect
.endtest

.test "rows 8 and 10 are left alone", 60
    9 GREEN stripe
    [top_colours + 287] loadb  0 expect
    [top_colours + 288] loadb  [16 * GREEN] expect
    [top_colours + 320] loadb  0 expect
.endtest
