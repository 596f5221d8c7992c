; The recursive backtracker.
;
; To explore a room, pick a neighbour that is still rock, dig through to it, and explore that.
; When no such neighbour is left, return. The calls that have not yet returned are the way
; back, so the routine needs no list of its own.
;
; It goes as far as it can before it tries anything else. That gives long, winding passages
; with few dead ends: about one room in ten.

backtracker: ( -- )
    fill_with_rock
    random_room  jump explore

explore: ( room -- )
    .local .room, .way                      ; each call has its own
    set .room
    .room carve_trail
    begin
        .room &is_wall random_way  set .way
        .way NO_WAY ne
    while
        .room .way neighbour carve_trail
        .room .way next_point explore
        .room .way neighbour carve          ; it is open already; this shows the trail shrink
    repeat
    .room carve  ret
