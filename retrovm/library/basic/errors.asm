; BASIC's errors are faults. The CPU itself gives Overflow and Division by zero.

syntax_error: ( -- never )      "Syntax error" fail
out_of_range: ( -- never )      "Out of range" fail
out_of_memory: ( -- never )     "Out of memory" fail
undefined_label: ( -- never )   "Undefined label" fail
illegal_call: ( -- never )      "Illegal function call" fail
string_too_long: ( -- never )   "String too long" fail
bad_subscript: ( -- never )     "Subscript out of range" fail

; Insist on 0 <= n < limit.
below: ( n limit -- n )
    over swap ltu not if  out_of_range  endif
    ret

not_negative: ( n -- n )
    dup 0 lt if  out_of_range  endif
    ret
