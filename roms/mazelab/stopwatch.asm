; Timing an algorithm, and spreading its work over frames.

; `cycles_before` moves on only as a frame begins, so wait for one before each reading.
time: ( routine -- cycles )
    .var .start
    end_frame  cycles_before set .start
    calli ( -- )
    end_frame  cycles_before .start sub  ret

; Whatever may take longer than a frame reports its work, in steps of a few hundred cycles.
; So no frame runs out of cycles, and no press is missed.
.const WORK_PER_FRAME = 800
.var work_done

pace: ( work -- )
    work_done add  dup set work_done
    WORK_PER_FRAME ge jnz end_frame
    ret

end_frame: ( -- )
    wait  0 set work_done
    pressed requests or  set requests  ret
