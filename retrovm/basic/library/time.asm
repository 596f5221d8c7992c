; Waiting, and the date.

; Wait until that many frames after the last VSYNC ended.
vsync: ( frames -- )
    .var .last
    .last add wait_until  frame set .last  ret

wait_frames: ( frames -- )
    frame add
wait_until: ( frame -- )
    begin  dup frame sub 0 gt while  wait  repeat
    drop ret

time_text: ( buffer -- address length )
    begin_text  sys date_and_time  ':' prepend_three
    drop drop drop drop  jump end_text

date_text: ( buffer -- address length )
    begin_text  sys date_and_time  drop drop drop  '/' prepend_three
    prepend_digit prepend_digit drop  jump end_text

; Two digits of each, with the mark between. Leaves what remains of the first.
prepend_three: ( a b c mark -- rest )
    swap prepend_digit prepend_digit drop  dup prepend
    swap prepend_digit prepend_digit drop  prepend
    prepend_digit  jump prepend_digit

; The three numbers in a text that has the shape of the pattern, where 0 stands for a digit.
split_three: ( address length pattern length -- a b c )
    .var .first, .second, .sum
    pick 2 ne if  syntax_error  endif
    0 set .sum
    begin  over while                               ( -- address length pattern )
        pick 2 loadb  over loadb '0' eq if
            '0' sub  dup 10 ltu not if  syntax_error  endif
            .sum 10 mul add set .sum
        else
            over loadb ne if  syntax_error  endif
            .second set .first  .sum set .second  0 set .sum
        endif
        1 add  rot rot 1 skip rot
    repeat
    drop drop drop  .first .second .sum  ret
