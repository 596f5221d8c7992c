; A game is a loop: read the buttons, move things, draw them,
; and wait. Each picture is a frame, and a second has 60.
;
;     wait      ( -- )         sleep until the next frame
;     buttons   ( -- bits )    all the buttons that are held
;     and       ( a b -- n )   keep the bits that both have
;
; Each button has a bit of its own in that number, since many
; can be held at once. `and` picks out the one that you want:
;
;     buttons BUTTON_A and if  A is held  endif
;
; YOUR TURN. Move the basket one column left for BUTTON_LEFT,
; and one right for BUTTON_RIGHT. Keep it within columns 0 to
; 31; `min` and `max` are good at that. Then click the
; handheld, and catch the hearts with the arrow keys.

.var basket = 15

steer: ( -- )
    ; ------------------- your words go below this line

    ; ------------------- and above this one
    ret

; WATCH IT. Missed one? Drag the timeline under the screens
; back, press "Play", and try again. The marks on the timeline
; are your presses.

.title "Buttons and frames"
.include "console.asm"

.var heart_x = 20, heart_y, caught

main:
    begin
        steer  fall  draw
        wait wait wait          ; 20 moves in a second
    repeat

fall: ( -- )
    heart_y 1 add  set heart_y
    heart_y 23 lt if  ret  endif
    heart_x basket sub abs  2 lt  caught add  set caught
    0 set heart_y  32 rnd set heart_x
    ret

draw: ( -- )
    WHITE set pen  cls  "Caught: " print  caught print_number
    PINK set pen    "♥" heart_x heart_y print_at
    YELLOW set pen  "└─┘" basket 1 sub 22 print_at
    ret

.test "left, right, and no button", 110
    BUTTON_LEFT set buttons   steer  basket 14 expect
    0 set buttons             steer  basket 14 expect
    BUTTON_RIGHT set buttons  steer  basket 15 expect
.endtest

.test "it moves while A is held too", 80
    [BUTTON_A + BUTTON_LEFT] set buttons
    steer  basket 14 expect
    [BUTTON_A + BUTTON_RIGHT] set buttons
    steer  basket 15 expect
.endtest

.test "it stops at both edges", 150
    1 set basket  BUTTON_LEFT set buttons
    steer steer  basket 0 expect
    30 set basket  BUTTON_RIGHT set buttons
    steer steer  basket 31 expect
.endtest
