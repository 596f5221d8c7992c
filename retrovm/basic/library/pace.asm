; The time that a drawing takes by its size. pace.py has the prices.

; Spend that many, to within one turn of the loop.
spend_cycles: ( cycles -- )
    .const PACE_TURN = 256, PACE_TURN_CODE = 9
    begin  dup PACE_TURN ge while  spend [PACE_TURN - PACE_TURN_CODE]  PACE_TURN sub  repeat
    drop ret

pay_for_line: ( x1 y1 x2 y2 colour -- x1 y1 x2 y2 colour )
    pick 4 pick 4 pick 4 pick 4 extent  max _cost.line_pixel mul  jump spend_cycles

pay_for_box: ( x1 y1 x2 y2 colour -- x1 y1 x2 y2 colour )
    pick 4 pick 4 pick 4 pick 4 extent  add 2 mul _cost.box_pixel mul  jump spend_cycles

; A circle has at most so many points, so a larger one takes hardly longer.
pay_for_radius: ( radius -- )
    abs 42 min _cost.radius mul  jump spend_cycles

; What lies off the page does not count.
extent: ( x1 y1 x2 y2 -- width height )
    rot 191 page_span  rot rot 255 page_span  swap ret

page_span: ( a b last -- pixels )
    rot over min 0 max  rot rot min 0 max  sub abs 1 add ret
