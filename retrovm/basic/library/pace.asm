; The time that a drawing takes by its size. pace.py has the prices.

; Spend that many, to within one turn of the loop.
spend_cycles: ( cycles -- )
    .const PACE_TURN = 256, PACE_TURN_CODE = 9
    begin  dup PACE_TURN ge while  spend [PACE_TURN - PACE_TURN_CODE]  PACE_TURN sub  repeat
    drop ret

line_pixels: ( x1 y1 x2 y2 -- pixels )
    extent max ret

box_outline: ( x1 y1 x2 y2 -- pixels )
    extent add 2 mul ret

; A circle has at most so many points, so a larger one takes hardly longer.
paid_radius: ( x y radius colour -- pixels )
    drop nip nip  abs 42 min ret

; What lies off the page does not count.
extent: ( x1 y1 x2 y2 -- width height )
    rot 191 page_span  rot rot 255 page_span  swap ret

page_span: ( a b last -- pixels )
    rot over min 0 max  rot rot min 0 max  sub abs 1 add ret
