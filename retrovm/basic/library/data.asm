; READ. Each item of DATA is a byte for its length, and then its text.

.const BAD_ITEM = 255           ; the length of one that the compiler warned of
.var data_next, data_end

read_text: ( -- address length )
    data_next data_end ge if  "Out of DATA" fail  endif
    data_next 1 add  data_next loadb
    dup BAD_ITEM eq if  syntax_error  endif
    over over add set data_next  ret

read_number: ( -- number )
    read_text parse_number if  "Type mismatch" fail  endif
    ret
