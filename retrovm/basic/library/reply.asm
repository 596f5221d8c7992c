; What the host has to say in direct mode: whole rows of the screen, padded with 0.

.buffer reply, CELLS
.var reply_rows

show_reply: ( -- )
    reply  begin  reply_rows while
        fresh_row  dup COLUMNS put_text
        COLUMNS add  reply_rows 1 sub set reply_rows
    repeat
    drop ret

; Go to the start of a row, and empty it of whatever a program has left there.
fresh_row: ( -- )
    cursor_x if  newline  endif
    cursor_y ROWS ge if  scroll  endif
    0 cursor_y cell COLUMNS  jump wipe
