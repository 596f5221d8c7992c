; Starting a program, CLEAR, and what the other files share.

.const KEEP = 1 << 30           ; stands for an empty argument: no BASIC number is so large
.const BLINK_FRAMES = 30        ; for which the caret shows, and then hides

.buffer result_cells, 40        ; holds the results of statements such as TMREAD
.buffer program_name, 8
.buffer package_mask, 8

power_on: ( -- )
    PANEL_LETTERS set panel
    1 set key_clicks
    1 set petit_rules
    ret

begin_program: ( name length mask length data data_end labels -- )
    set label_table  set data_end  set data_next
    package_mask store_pair  program_name store_pair
    control_stack set top_frame
    ret

clear: ( -- )
    _variables.start [_variables.end - _variables.start] 0 fill
    jump forget_arrays
