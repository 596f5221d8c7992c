; This machine keeps its numbers in a pile, called the stack.
; A program is a row of words, run from left to right. A
; number goes on top of the stack. A word such as `mul` takes
; the top two off, and puts its answer there instead:
;
;     after the word     6     7      mul
;     the stack holds    6     6 7    42
;
; So the numbers come first, and then what to do with them.
; (1 + 2) × 3 is written `1 2 add 3 mul`.
;
;     add   ( a b -- a+b )   A picture like these shows the
;     sub   ( a b -- a-b )   stack before a word and after
;     mul   ( a b -- a×b )   it, with the top on the right.
;     div   ( a b -- a÷b )   `div` drops any fraction.
;
; YOUR TURN. A temperature in Celsius is on the stack. Turn it
; into Fahrenheit: multiply by 9, divide by 5, and add 32.

fahrenheit: ( celsius -- fahrenheit )
    ; ------------------- your words go below this line

    ; ------------------- and above this one
    ret

; WATCH IT. The tests at the top check your words as you type.
; Press "Step through it" beside one. Then, under the screens,
; press the ▶ beside "word" again and again, and watch the
; stack on the right. "Back to main" returns to the program.
;
; Each word takes a little time, counted in cycles. A test's
; par is the number of cycles that a good answer needs.

.title "The stack"
.include "console.asm"

; The program starts here. What follows a ; is only for you.
main:
    6 7 mul  print_number  newline
    "20 Celsius in Fahrenheit: " print
    20 fahrenheit  print_number
    halt

.test "water freezes at 32", 21
    0 fahrenheit  32 expect
.endtest

.test "water boils at 212", 21
    100 fahrenheit  212 expect
.endtest

.test "37 Celsius is 98 and a bit", 21
    37 fahrenheit  98 expect
.endtest
