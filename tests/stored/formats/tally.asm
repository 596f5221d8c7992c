; Uses the date, a file, a parameter, buttons, a moving sprite and music, and ends in frame 12.

.title "Tally"
.include "console.asm"
.param step = 1, 1, 9, "What each press adds"
.var tally

main:
    sys date_and_time  drop drop drop drop drop  print_number
    "MEM:TALLY" sys load_file  if  mem_text mem_length  else  " new"  endif  print
    0 64 0 0 0 0 16 16 sys set_sprite  0 20 0 10 sys move_sprite
    0 "[CDE]" sys play_text
    begin
        wait  pressed if  tally step add set tally  endif
    frame 12 eq until
    ' ' emit  tally print_number
    " at " print  0 sys read_sprite drop drop drop  swap print_number  ',' emit  print_number
    0 sys is_playing if  " playing" print  endif
    " saved" dup set mem_length  mem_text copy  "MEM:TALLY" sys save_file drop
