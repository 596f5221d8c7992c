; Strings. Taking a part copies nothing; joining writes to room that the compiler provides.

.const MAX_STRING = 256

; Two cells side by side, such as a string's address and length.
load_pair: ( cells -- address length )
    dup load  swap 4 add load  ret

store_pair: ( address length cells -- )
    dup rot swap 4 add store  store  ret

; Add a string to one that has room after it.
append: ( buffer used address length -- buffer used )
    pick 2 over add  dup MAX_STRING gt if  string_too_long  endif
    rot rot  pick 4 pick 4 add  copy
    nip ret

; Doubles what it has, so that its cost hardly depends on the count.
repeat_text: ( address length count buffer -- buffer used )
    .var .wanted
    swap 0 max  pick 2 mul  dup MAX_STRING gt if  string_too_long  endif  set .wanted
    0  pick 3 pick 3 .wanted min append
    begin  dup .wanted lt while  over over  dup .wanted swap sub min  append  repeat
    rot drop  rot drop  ret

; All but the first few.
skip: ( address length count -- address length )
    over min  rot over add  rot rot sub  ret

middle: ( address length start count -- address length )
    .var .count
    .fault_note "count" not_negative set .count
    .fault_note "start" not_negative skip  .count min  ret

leftmost: ( address length count -- address length )
    .fault_note "count" not_negative min  ret

rightmost: ( address length count -- address length )
    .fault_note "count" not_negative  over swap sub 0 max  jump skip

find_from: ( address length wanted length start -- position )
    .var .start
    .fault_note "start" not_negative set .start
    pick 3 pick 3 .start skip  pick 3 pick 3 find
    dup 0 ge if  .start add  endif
    pick 3 .start lt if  drop -1  endif
    over not if  drop 0  endif
    nip nip nip nip  ret

substitute: ( address length start count new length buffer -- buffer used )
    0  pick 7 pick 6  pick 8 1 add .fault_note "start" below  append    ; up to the start
    pick 3 pick 3 append
    pick 4 0 ge if  pick 7 pick 7  pick 7 pick 7 add  skip append  endif
    set result_cells  nip nip nip nip nip nip  get result_cells  ret

first_code: ( address length -- code )
    not if  syntax_error  endif
    loadb ret

all_codes:
.repeat 256, code
    .byte code
.endrepeat

character: ( code -- address length )
    256 .fault_note "code" below  all_codes add  1 ret

; Up to the first space.
first_word: ( address length -- address length )
    over over " " find  dup 0 ge if  nip  else  drop  endif
    ret

skip_spaces: ( address length -- address length )
    begin  dup while  over loadb ' ' eq while  1 skip  repeat
    ret

trim: ( address length -- address length )
    skip_spaces
    begin  dup while  over over add 1 sub loadb ' ' eq while  1 sub  repeat
    ret

capital: ( code -- code )
    dup 'a' sub 26 ltu if  32 sub  endif
    ret

make_capitals: ( address length -- )
    begin  dup while
        over loadb capital  pick 2 storeb  1 skip
    repeat
    drop drop ret
