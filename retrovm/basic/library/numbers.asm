; Numbers to text and back.

.const ONE = 4096, PI = 12867, HALF_TURN = 180 * ONE

random: ( n -- n )
    dup 0 lt if  neg rnd neg ret  endif
    rnd ret

; Text is built from its end, in a buffer of at least 16 bytes.
.var text_start, text_end

begin_text: ( buffer -- )
    16 add  dup set text_start  set text_end  ret

prepend: ( code -- )
    text_start 1 sub  dup set text_start  storeb  ret

; Put a number's last digit in front, and take it off the number.
prepend_digit: ( n -- n )
    dup 10 mod '0' add prepend  10 div  ret

end_text: ( -- address length )
    text_start  text_end over sub  ret

; Rounded to three decimals, without trailing zeros.
number_text: ( number buffer -- address length )
    begin_text
    dup abs  dup 12 shr 1000 mul
    swap 4095 and 1000 mul 2048 add 12 shr  add     ( -- number thousandths )
    3 begin  dup while  over 10 mod not while  swap 10 div swap 1 sub  repeat
    begin                                           ( -- number digits decimals )
        swap prepend_digit swap  1 sub
        dup not if  '.' prepend  endif
        over not  over 0 lt  and
    until
    drop drop  0 lt if  '-' prepend  endif
    jump end_text

hex_text: ( n digits buffer -- address length )
    begin_text
    begin
        over 15 and  "0123456789ABCDEF" drop add loadb prepend
        swap 4 shr swap  1 sub  dup not
    until
    drop drop  jump end_text

short_hex: ( n buffer -- address length )
    5 swap hex_text
    begin  dup 1 gt while  over loadb '0' eq while  1 skip  repeat
    ret

checked_hex: ( n digits buffer -- address length )
    over 1 sub 5 ltu not if  over .fault_note "the number of digits" refuse_digits  endif
    1 pick 2 4 mul shl                              ( -- n digits buffer limit )
    pick 3 over ge  swap 2 div neg pick 4 gt  or if  illegal_call  endif
    jump hex_text

; Text is read from the front.
.var scan_next, scan_end

; Take the next character, if it is this one.
scan_for: ( code -- flag )
    scan_next scan_end lt if  scan_next loadb capital eq  else  drop 0  endif
    dup scan_next add set scan_next  ret

; Take the next character, if it is a digit. Gives -1 if it is not.
scan_digit: ( base -- value )
    scan_next scan_end lt if
        scan_next loadb capital
        dup 'A' ge if  ['A' - 10] sub  else  '0' sub  dup 9 gt neg or  endif
        dup rot ltu if  scan_next 1 add set scan_next  ret  endif
    endif
    drop -1 ret

; The number at the start of a string, or 0, and how many characters are left over.
parse_number: ( address length -- number left )
    over add set scan_end  set scan_next
    '-' scan_for
    '&' scan_for if  scan_bits  else  scan_decimal  endif
    swap if  neg  endif
    scan_end scan_next sub  ret

; After &H or &B: 20 bits, with a sign.
scan_bits: ( -- number )
    'H' scan_for if  16  else  'B' scan_for 2 mul  endif
    0 begin  over scan_digit  dup 0 ge while        ( -- base sum digit )
        swap pick 2 mul add
        dup 0xFFFFF gt if  "Overflow" fail  endif
    repeat
    drop nip 12 shl  ret

scan_decimal: ( -- number )
    0 begin  10 scan_digit  dup 0 ge while  12 shl  swap 10 mulv 0 addv  repeat
    drop
    '.' scan_for not if  ret  endif
    ; From the last digit back, rounding down each time is the same as rounding down once.
    scan_next  begin  10 scan_digit 0 lt  until
    scan_next 0 begin  pick 2 pick 2 lt while       ( -- whole first place fraction )
        swap 1 sub  dup loadb '0' sub 12 shl  rot add 10 div
    repeat
    nip nip add  ret
