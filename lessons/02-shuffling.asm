; A word uses up the numbers that it takes, and it takes them
; from the top. To use a number twice, copy it first. To use
; one that lies deeper, bring it up.
;
;     dup    ( a -- a a )           copy the top
;     drop   ( a -- )               throw the top away
;     swap   ( a b -- b a )         exchange the top two
;     over   ( a b -- a b a )       copy the second
;     rot    ( a b c -- b c a )     bring up the third
;
; So `5 dup mul` is 5 × 5, and `3 10 swap sub` is 10 - 3.
;
; YOUR TURN. A square yard has a square pond in it, and the
; rest is lawn. Given the length of a side of each, find the
; area of the lawn: yard × yard - pond × pond.
;
; The `drop` is only there to make the picture come true, with
; two numbers in and one out. Put your words in its place.

lawn: ( yard pond -- area )
    ; ------------------- your words go below this line
    drop
    ; ------------------- and above this one
    ret

; WATCH IT. Everyone loses track of the stack at first. Step
; through a test, and guess what each word will do before you
; press "word ▶". If you were wrong, "◀ word" undoes it.
;
; For a challenge, beat par by 2 cycles. A `mul` costs 3 and
; a shuffle only 1, and a×a - b×b is also (a+b) × (a-b).

.title "Shuffling"
.include "console.asm"

main:
    "A yard of 10, a pond of 4." print  newline
    "The lawn: " print  10 4 lawn  print_number
    halt

.test "a yard of 10 and a pond of 4", 20
    10 4 lawn  84 expect
.endtest

.test "no pond", 20
    7 0 lawn  49 expect
.endtest

.test "all pond", 20
    5 5 lawn  0 expect
.endtest
