; This program has a bug, and has just stopped with a fault.
; Where a program stops is seldom where it went wrong. But
; this machine can run backward, from the harm to its cause.
;
; It should reduce 12/18 to 2/3. For that, `divisor` finds the
; largest number that divides both, by Euclid's rule: until b
; is 0, replace a and b with b and `a b mod`. Then a is it.
;
;     a    12   18   12    6    <- the answer
;     b    18   12    6    0
;
; YOUR TURN. Be a detective, and do not guess.
;  1. Look at the stack. Which number made `div` fail?
;  2. Press "◀ word" until you see where it came from.
;  3. Keep going, and hold a and b against the table. Find the
;     first word that puts a wrong number in one of them.
;  4. Mend it. A number can wait on the stack for its turn.

.var a, b, common

; ----------------------- your words go below this line
reduce: ( num den -- num den )    ; the fraction num/den
    2dup divisor  set common
    swap common div
    swap common div
    ret

divisor: ( a b -- n )
    set b  set a
    begin  b while
        a b mod  set b
        b set a
    repeat
    a ret
; ----------------------- and above this one

.title "Going back"
.include "console.asm"

main:
    12 18 show  256 192 show  35 64 show
    halt

show: ( num den -- )
    2dup print_fraction  " is " print
    reduce print_fraction  newline
    ret

print_fraction: ( num den -- )
    swap print_number  '/' emit  print_number  ret

.test "6 divides 12 and 18", 100
    12 18 divisor  6 expect
.endtest

.test "256/192 is 4/3", 110
    256 192 reduce  3 expect  4 expect
.endtest

.test "35/64 stays as it is", 210
    35 64 reduce  64 expect  35 expect
.endtest
