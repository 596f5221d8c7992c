; `if` takes a number from the stack, called a flag. 0 means
; no, and any other number means yes.
;
;     if A endif            ( flag -- )   A, or nothing
;     if A else B endif     ( flag -- )   A for yes, B for no
;     eq ne lt gt       ( a b -- flag )   = ≠ < >
;     mod               ( a b -- rest )   what a÷b leaves over
;
; This takes 10 from a number, but only if it is above 99:
;
;     dup 99 gt if  10 sub  endif
;
; Without the `dup`, the question would use the number up.
;
; YOUR TURN. If n is even, halve it. If it is odd, multiply it
; by 3 and add 1. Done again and again, this sends a number up
; and down like a hailstone in a cloud, until it falls to 1.

hail: ( n -- next )
    ; ------------------- your words go below this line

    ; ------------------- and above this one
    ret

; WATCH IT. A breakpoint stops the machine at a line. Click in
; the margin beside your `if` to set one, and press "Play".
; Each press runs on to the next number. Which way will it go?
; Click the mark again to take it away.

.title "Decisions"
.include "console.asm"

main:
    7
    17 for turn
        dup print_number  newline
        hail
    endfor
    drop  halt

.test "10 is even, and falls to 5", 29
    10 hail  5 expect
.endtest

.test "7 is odd, and rises to 22", 29
    7 hail  22 expect
.endtest

.test "3 goes to 10, 5, 16 and 8", 110
    3 hail hail hail hail  8 expect
.endtest
