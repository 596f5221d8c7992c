; You can make words of your own, and you have made two. They
; are called routines. A name with a colon begins one, and
; `ret` returns to whoever used it.
;
; The picture after the name is a promise. ( x y -- ) says "I
; take two numbers and leave none". Break the promise, and the
; line is marked before the program even runs.
;
;     2dup      ( a b -- a b a b )    copy the top two
;     2drop     ( a b -- )            throw both away
;     blossom   ( x y -- )            draw a flower's head
;     stem      ( x y -- )            draw a piece of stem
;
; On the screen, x counts columns from the left, and y counts
; rows down from the top. Both start at 0.
;
; YOUR TURN. Draw a flower: a blossom at x y, and a stem in
; each of the two rows below it. First delete the `2drop`, to
; see what a broken promise looks like.

flower: ( x y -- )
    ; ------------------- your words go below this line
    2drop
    ; ------------------- and above this one
    ret

; WATCH IT. Step through a test. "word ▶" follows the machine
; into each routine. "over ▶" runs a whole line, with all the
; routines that it uses.

.title "Routines"
.include "console.asm"

blossom: ( x y -- )
    locate  PINK set pen  '♥' emit  ret

stem: ( x y -- )
    locate  GREEN set pen  '│' emit  ret

; Once a word is made, it can be used as often as you like.
main:
    "A garden" print
    4 12 flower   9 10 flower   13 13 flower
    18 9 flower   22 12 flower  27 11 flower
    halt

; A character is a number too: ♥ is 241, and │ is 150.

.test "the blossom is at x y", 290
    5 8 flower
    5 8 char_at  '♥' expect
.endtest

.test "the stem is two rows long", 365
    20 3 flower
    20 4 char_at  '│' expect
    20 5 char_at  '│' expect
    20 6 char_at  0 expect
.endtest

.test "a flower grows anywhere", 300
    32 rnd  20 rnd  2dup flower
    char_at  '♥' expect
.endtest
