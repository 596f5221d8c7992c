; A ball bounces, and a wall vanishes. Ask who drew the gap.

.include "console.asm"

.var x = 5, speed = 1

main:
    "█          █" 0 0 print_at
loop:
    ' ' plot
    x speed add  set x
    x 1 le  x 11 ge  or if  speed neg set speed  endif
    '●' plot
    wait  jump loop

plot: ( code -- )
    x 0 cell storeb  ret
