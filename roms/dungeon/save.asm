; The saved run. A MEM file holds only 256 bytes, so the run is copied into a bank of sprite
; tiles that the game does not use, and the bank is saved. It starts with a checksum.

.const SAVE = BANK_SPU7U, SAVE_BYTES = 4096
.const SAVE_VERSION = 0x44554E02            ; the checksum starts here; change it with the parts
.const IDLE_FRAMES = 12, MOST_UNSAVED_TURNS = 16

; The address and the length of each part of a run.
saved_parts:
    .word &number, 4,  &depth, 4,  &stairs, 4,  &turns, 4,  &xmax, 4,  &ymax, 4
    .word &most_health, 4,  &strength, 4,  &riches, 4,  &has_key, 4,  pack, PACK_SLOTS
    .word actors, sizeof(actors),  ground, PLACES,  things, PLACES,  known, PLACES

.var saved_turns, idle_since

save_if_due: ( -- )
    frame set idle_since
    turns saved_turns sub MOST_UNSAVED_TURNS ge jnz save_run  ret

save_if_idle: ( -- )
    turns saved_turns ne  frame idle_since sub IDLE_FRAMES ge  and jnz save_run  ret

save_run: ( -- )
    .var .has_warned
    SAVE SAVE_BYTES 0 fill  1 copy_parts  checksum SAVE store  turns set saved_turns
    "SPU7:RUN" sys save_file  .has_warned or if  ret  endif
    1 set .has_warned  "This run cannot be saved." jump say

.enum NO_SAVE, GOOD_SAVE, BAD_SAVE
read_save: ( -- state )
    ; Loading a bank that is not there would be reported on the terminal, so it looks first.
    SAVE  SAVE SAVE_BYTES sys list_files  "CHR:RUN " find 0 lt if  NO_SAVE ret  endif
    "SPU7:RUN" sys load_file  SAVE load checksum eq  and if  GOOD_SAVE  else  BAD_SAVE  endif
    ret

; Take up the run that `read_save` found good.
resume_run: ( -- )
    0 copy_parts  turns set saved_turns  ret

forget_run: ( -- )
    "SPU7:RUN" sys delete_file drop  ret

copy_parts: ( is_saving -- )
    .var .is_saving, .address, .length
    set .is_saving  [SAVE + 4]                      ( -- in_save )
    [sizeof(saved_parts) / 8] for part
        part 8 mul saved_parts add  dup load set .address  4 add load set .length
        .is_saving if  .address .length pick 2  else  dup .length .address  endif  copy
        .length add
    endfor
    drop ret

checksum: ( -- n )
    SAVE_VERSION
    [SAVE_BYTES / 4 - 1] for index  31 mul  index 4 mul [SAVE + 4] add load add  endfor
    ret

.test "a changed byte makes a save bad"
    save_run  read_save GOOD_SAVE expect
    1 [SAVE + 900] storeb  "SPU7:RUN" sys save_file drop  read_save BAD_SAVE expect
.endtest
