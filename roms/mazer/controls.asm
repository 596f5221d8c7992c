; MaZeR's controls. A press may last for just one frame, and a frame ends when its cycles
; are spent, whatever the ROM is doing. So every long loop polls, and what it finds is kept.

.const D_PAD = BUTTON_UP | BUTTON_DOWN | BUTTON_LEFT | BUTTON_RIGHT

.var frame_seen, buttons_seen   ; at the last look
.var requests                   ; buttons that have gone down, and wait to be obeyed
.var interrupted                ; the player has asked for another maze
.var must_warn                  ; the maze is finished, and no warning is on the screen

; The test for a long loop: poll, and go on unless another maze is wanted.
carry_on: ( -- flag )
    frame frame_seen ne if  look  endif
    interrupted not  ret

poll: ( -- )
    frame frame_seen ne jnz look
    ret

; If a frame has begun since the last look, to wait would be to miss it.
next_frame: ( -- )
    frame frame_seen ne jnz look
    wait
look: ( -- )
    frame set frame_seen
    buttons  dup buttons_seen xor  and                      ( -- newly_down )
    buttons set buttons_seen
    repeated D_PAD and  or  request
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
