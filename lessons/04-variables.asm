; The stack is for the numbers in your hands. A number that
; has to last, such as a score, lives in a variable.
;
;     .var score                make a variable, holding 0
;     score       ( -- n )      copy it to the stack
;     set score   ( n -- )      move the top into it
;     max         ( a b -- n )  keep the larger
;     min         ( a b -- n )  keep the smaller
;
; So `score 1 add set score` counts one up.
;
; YOUR TURN. Add the points to `score`. They may be below 0.
; Keep in `best` the highest that the score has ever been.
;
; Your first answer may be right, but over par. Reading a
; variable costs 2 cycles, and `dup` costs 1. Do you read a
; number back that you had in your hands a moment before?

.var score, best

earn: ( points -- )
    ; ------------------- your words go below this line
    drop
    ; ------------------- and above this one
    ret

; WATCH IT. The variables are on the right, with the stack.
; Step through the last test with "word ▶", and see which word
; changes each. "◀ word" brings the old value back.

.title "Variables"
.include "console.asm"

main:
    "Points  Score   Best" print  newline
    10 turn  25 turn  -20 turn  5 turn  30 turn
    halt

turn: ( points -- )
    dup 8 print_padded  earn
    score 8 print_padded  best print_number  newline
    ret

.test "points add up", 39
    10 earn  5 earn
    score 15 expect
.endtest

.test "a new high score is the best", 39
    7 earn  2 earn
    best 9 expect
.endtest

.test "a loss leaves the best alone", 60
    30 earn  -20 earn  5 earn
    score 15 expect
    best 30 expect
.endtest
