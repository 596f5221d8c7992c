main: ( -- never )
    1234 digit_sum drop  halt

; Adds up the decimal digits of a number.
digit_sum: ( n -- sum )
    0 swap                              ( -- sum n )
    begin  dup 0 gt while
        dup 10 mod  rot add  swap 10 div
    repeat
    drop ret

.test "four digits", 120
    1234 digit_sum 10 expect
.endtest

; This one fails, since the routine has a bug.
.test "below zero"
    -25 digit_sum 7 expect
.endtest
