; The order of strings. The handheld keeps a character as a UCS-2 unit, with letters and kana in
; their full-width forms, and compares those units rather than the codes that ASC gives.

.macro codes_from first, last
.repeat last - first + 1, index
    .byte first + index
.endrepeat
.endmacro

; All 256 codes, from the lowest unit to the highest.
codes_in_order:
    codes_from 0, 32
    codes_from 128, 160
    codes_from 224, 255
    .byte 39, 34                ; the single and the double quote
    .byte "､｡｢｣ﾞﾟｧｱｨｲｩｳｪｴｫｵｶｷｸｹｺｻｼｽｾｿﾀﾁｯﾂﾃﾄﾅﾆﾇﾈﾉﾊﾋﾌﾍﾎﾏﾐﾑﾒﾓｬﾔｭﾕｮﾖﾗﾘﾙﾚﾛﾜｦﾝ･!#$%&"
    codes_from 40, 91
    codes_from 93, 127
    .byte "ｰ¥"

rank_of: ( address -- position )
    codes_in_order 256 rot 1 find  ret

; Negative if a comes first, positive if b does, and 0 if they are the same.
order_text: ( a a_length b b_length -- order )
    .var .a_end, .by_length
    pick 2 over sub set .by_length
    rot min  pick 2 add set .a_end
    begin  over .a_end lt while                     ( -- a b )
        over loadb  over loadb  ne if  swap rank_of  swap rank_of  sub  ret  endif
        1 add  swap 1 add swap
    repeat
    drop drop  .by_length  ret
