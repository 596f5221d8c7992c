; The floors' own random numbers. The state of `rnd` cannot be set, so a floor built with it
; would depend on all that came before. maze.asm uses this `random` too, as it is defined first.

.var random_state

; A number from 0 to n - 1, or 0 if n is 0. It scrambles a counter.
random: ( n -- r )
    random_state 0x3C6EF35F add  dup set random_state
    dup 16 shr xor  0x45D9F3B mul
    dup 16 shr xor  0x45D9F3B mul
    16 shr  mul  16 shr  ret

.test "the same state gives the same numbers"
    7 set random_state  1000 random  1000 random
    2dup ne 1 expect  drop
    7 set random_state  1000 random expect
.endtest
