; BASIC's errors are faults. The CPU itself gives Overflow and Division by zero.

syntax_error: ( -- never )      "Syntax error" fail
out_of_range: ( -- never )      "Out of range" fail
out_of_memory: ( -- never )     "Out of memory" fail
undefined_label: ( -- never )   "Undefined label" fail
illegal_call: ( -- never )      "Illegal function call" fail
string_too_long: ( -- never )   "String too long" fail
bad_subscript: ( -- never )     "Subscript out of range" fail

; faults.py knows these by name, and makes a fault's detail from the cells that they take.
; A fault note at the call of a check names the argument.
refuse_value: ( n limit -- never )              out_of_range
refuse_negative: ( n -- never )                 out_of_range
refuse_digits: ( count -- never )               out_of_range
refuse_index: ( index array -- never )          bad_subscript
refuse_indices: ( row column array -- never )   bad_subscript
refuse_sprite: ( index -- never )               illegal_call

refuse_panel: ( -- never )
    .fault_note "the panel must be OFF, PNL, KYA, KYM or KYK" illegal_call
refuse_cells: ( -- never )
    .fault_note "the text must have 4 hexadecimal digits for each cell" illegal_call

; Insist on 0 <= n < limit.
below: ( n limit -- n )
    over over ltu jz refuse_value
    drop ret

not_negative: ( n -- n )
    dup 0 lt if  refuse_negative  endif
    ret
