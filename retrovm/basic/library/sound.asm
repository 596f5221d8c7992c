; BEEP, and the long strings that music is written in.

; The manual stops at 69, but published programs use numbers up to 255.
play_effect: ( effect pitch volume pan -- )
    pick 3 256 .fault_note "effect" below 70 mod  pick 3 pick 3 pick 3 sys beep
    drop drop drop drop ret

.buffer joined_text, _joined.bytes
.var joined_length

join: ( address length -- )
    joined_length over add  dup _joined.bytes gt if  out_of_memory  endif
    rot rot  joined_text joined_length add copy  set joined_length  ret

; What has been joined. The next `join` starts afresh.
joined: ( -- address length )
    joined_text joined_length  0 set joined_length  ret

; The items of DATA from there up to a 0. READ goes on from where it was.
joined_data: ( place -- address length )
    data_next swap  set data_next
    begin  read_text  over over "0" compare while  join  repeat
    drop drop  set data_next  jump joined
