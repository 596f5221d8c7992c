; Printing to the terminal, for debugging. To put a longer line together, use the services
; `log_text` and `log_number`, and end it with `log_line`.

; No string lies this low in memory, so such an address is a length in the wrong place.
.const _LOG_LOWEST_STRING = 256

; Print a string as a line.
log: ( address length -- )
    over _LOG_LOWEST_STRING ltu
    if  "log ( address length -- ): it needs a string; log_value prints a number" fail  endif
    sys log_text  sys log_line  ret

; Print a caption and a number as a line: `score "score" log_value`.
log_value: ( n address length -- )
    over _LOG_LOWEST_STRING ltu
    if  "log_value ( n address length -- ): write the number first, then the caption" fail  endif
    sys log_text  " " sys log_text  sys log_number  sys log_line  ret

.test "log prints one line", 280
    "Hello" log
    lines_logged 1 expect  log_buffer 5 "Hello" compare 0 expect
.endtest

.test "log_value puts the caption first", 340
    -42 "score" log_value
    log_buffer 9 "score -42" compare 0 expect
.endtest
