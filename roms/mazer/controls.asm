; MaZeR's pace and controls. Every long loop counts its work, and waits for the next frame
; well before this one's cycles are spent. So the controls are read once in every frame.

.const D_PAD = BUTTON_UP | BUTTON_DOWN | BUTTON_LEFT | BUTTON_RIGHT
.const WORK_PER_FRAME = 128     ; one unit is a turn of a loop: a try, a point or a cell

.var work_done                  ; in this frame
.var requests                   ; buttons that have gone down, and wait to be obeyed
.var interrupted                ; the player has asked for another maze
.var must_warn                  ; the maze is finished, and no warning is on the screen

; The test for a long loop: go on, unless another maze is wanted.
carry_on: ( -- flag )
    1 pace  interrupted not  ret

pace: ( work -- )
    work_done add  dup set work_done
    WORK_PER_FRAME ge jnz next_frame
    ret

next_frame: ( -- )
    wait  0 set work_done
    pressed  repeated D_PAD and  or  request
    new_tap jnz obey_tap
    ret

request: ( buttons -- )
    dup BUTTON_X and if  ask_for_new_maze  endif
    requests or  set requests  ret

; A finished maze is not lost to a single press.
ask_for_new_maze: ( -- )
    must_warn not if  1 set interrupted  ret  endif
    0 set must_warn
    "Once more loses this maze"  jump show_status

; True once for each request.
take_request: ( button -- flag )
    requests and  dup requests xor  set requests  ret
