; Harry Hardjono's maze, by the very code of maze.asm.
;
; A digger tunnels at random, and backs up when it is stuck, as the recursive backtracker does.
; But it keeps the way back as a string of letters, and walks all of it again before each
; step, which is what costs so many cycles. Now and then it digs without looking, and breaks
; into an older passage: that makes a loop.

.include "../maze.asm"

.buffer spare_screen, CELLS                 ; it digs in a screen's text, so it gets one that is not shown

hardjono: ( -- )
    fill_with_rock
    spare_screen set text_screen
    init drop  ret

; maze.asm calls these two. What it digs for the first time is carved in the field too.
on_dig: ( address -- )
    dup is_rock not if  drop ret  endif
    spare_screen sub  dup COLUMNS mod  swap COLUMNS div  place  jump carve

keep_digging: ( -- flag )
    trail_length pace  1 ret
