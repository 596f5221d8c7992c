; A stopwatch for a machine that has no counter of cycles.
;
; Every frame has the same number of cycles. So start a routine as a frame begins, and when it
; returns, run laps of a loop of known cost until that frame ends. The routine took all of
; those frames but for the laps.

.const LAP_CYCLES = 15
.const SETUP_CYCLES = 30                    ; what each timing spends outside both routine and laps
.const LEAST_LAPS = 10000                   ; enough to measure a frame closely

.var sample_frames, sample_cycles           ; that many frames hold that many cycles

; Find out how long a frame is, since `--clock` may have changed it.
calibrate: ( -- )
    finish_frame
    frame BUSY_FRAMES add  set busy_until
    0 set requests                          ; those of the frame just ended have been obeyed
    1 begin
        dup set sample_frames  2 mul
        frame sample_frames add  run_laps_until
        dup SETUP_CYCLES add  set sample_cycles
        [LEAST_LAPS * LAP_CYCLES] ge
    until
    drop ret

time: ( routine -- cycles )
    .var .start
    finish_frame  frame set .start
    calli ( -- )
    frame 1 add  dup run_laps_until                     ( -- end_frame spare_cycles )
    swap .start sub  sample_cycles sample_frames sys scale
    swap sub  SETUP_CYCLES sub  ret

finish_frame: ( -- )
    frame 1 add  run_laps_until  drop ret

run_laps_until: ( frame -- cycles )
    0 begin  LAP_CYCLES add  listen  over frame le until
    nip ret


; The stopwatch fills its frames on purpose. The window's meter would take a few full frames
; for a game loop that is too slow, and show OVER, but it takes a whole second of them for
; plain hard work. So for that long the lab spends the rest of each frame, and does not wait.
.const BUSY_FRAMES = 60
.var busy_until

end_frame: ( -- )
    frame busy_until lt if
        frame begin  spend 500  dup frame ne until  drop
    else
        wait
    endif
    listen ret
