; A loop runs the same words many times. There are two kinds.
;
;     for i A endfor    ( count -- )
;         Runs A that many times. `i` gives 0, 1, 2 and so on.
;
;     begin Q while A repeat
;         Q leaves a flag. If it is yes, A runs, and then Q is
;         asked again. If it is no, the loop is over.
;
; This doubles a number for as long as it is below 100:
;
;     begin  dup 100 lt while  2 mul  repeat
;
; YOUR TURN. Count how many times `hail` must be used to bring
; n down to 1. From 4 it takes two: 4, 2, 1. Nobody knows if
; every number gets there, but all that were ever tried did.
; Keep your count in `tally`, or on the stack if you dare.

.var tally

steps: ( n -- count )
    ; ------------------- your words go below this line
    drop 0
    ; ------------------- and above this one
    ret

; WATCH IT. Step through a test, press "Slow", and watch your
; loop go round. A loop that never ends does no harm here: the
; test gives up, and tells you where it was.

.title "Loops"
.include "console.asm"

hail: ( n -- next )
    dup 2 mod if  3 mul 1 add  else  2 div  endif
    ret

; A bar for each number from 1 to 22, as long as its steps.
main:
    22 for row
        WHITE set pen  row 1 add  3 print_padded
        CYAN set pen
        row 1 add steps  for i  '■' emit  endfor
        newline
    endfor
    halt

.test "1 is there already", 25
    1 steps  0 expect
.endtest

.test "each count starts afresh", 480
    4 steps  2 expect
    6 steps  8 expect
.endtest

.test "27 takes 111 steps", 4800
    27 steps  111 expect
.endtest
