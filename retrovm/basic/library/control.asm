; FOR and GOSUB share one stack. A FOR's frame is the address of three cells that the compiler
; lays down: its variable, a routine that steps it, and its body. A GOSUB's frame is 0, since the
; way back is on the CPU's own return stack.

.const MAX_FRAMES = 4000
.const LOOP_STEP = 4, LOOP_BODY = 8
.buffer control_stack, 4 * (MAX_FRAMES + 1)     ; its first cell stays 0
.var top_frame

enter_gosub: ( -- )
    0
push_frame: ( frame -- )
    top_frame [control_stack + 4 * MAX_FRAMES] ge if  out_of_memory  endif
    top_frame 4 add  dup set top_frame  store
    ret

pop_frame: ( -- )
    top_frame 4 sub  set top_frame  ret

; Drop the latest GOSUB's frame, and any loops left open above it.
leave_gosub: ( -- )
    top_frame  begin  dup load while  4 sub  repeat
    dup control_stack eq if  "RETURN without GOSUB" fail  endif
    4 sub  set top_frame  ret

; Step a variable, and say whether its loop goes round again.
step_loop: ( limit step variable -- flag )
    over over load addv  dup rot store
loop_goes_on: ( limit step value -- flag )
    swap 0 lt if  le  else  ge  endif
    ret

; NEXT, for that variable's loop or, given 0, for the latest. Gives 0 once the loop is over.
next_turn: ( variable -- body )
    top_frame begin                                 ( -- variable place )
        dup control_stack eq if  "NEXT without FOR" fail  endif
        dup load  dup if  load pick 2 eq  pick 2 not or  endif
    not while
        4 sub
    repeat
    nip  dup load LOOP_STEP add load  calli ( -- flag )
    if  load LOOP_BODY add load  ret  endif
    dup 4 add  top_frame pick 2 sub  rot copy       ; only this frame goes
    pop_frame  0 ret

; ON. Gives 0 for a number that is off the list.
.const NO_LABEL = -1
choose: ( n table count -- target )
    pick 2 swap ltu not if  drop drop 0 ret  endif
    swap 4 mul add load
    dup NO_LABEL eq if  undefined_label  endif
    ret

; The table of labels is a count, then entries in order of name.
.const LABEL_CODE = 8, LABEL_DATA = 12, LABEL_BYTES = 16
.var label_table

find_label: ( name length -- entry )
    .var .length, .low, .high
    .buffer .name, MAX_STRING
    first_word  dup set .length  .name copy  .name .length make_capitals
    0 set .low  label_table load set .high
    begin  .low .high lt while
        .low .high add 1 shr                        ( -- middle )
        dup LABEL_BYTES mul  label_table add 4 add  ( -- middle entry )
        .name .length  pick 2 load_pair  compare
        dup not if  drop nip ret  endif
        nip 0 lt if  set .high  else  1 add set .low  endif
    repeat
    undefined_label
