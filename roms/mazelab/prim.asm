; Prim's algorithm, in the simple form that is used for mazes.
;
; The maze grows from one room. The rooms of rock that touch it are its "frontier", which is
; shown in pink. Take any room of the frontier, join it to the maze, and add its own
; neighbours to the frontier.
;
; It spreads like a stain. The ways run straight out from the first room, with a great many
; short dead ends beside them.

prim: ( -- )
    fill_with_rock
    random_room take_in
    begin  bag_count while
        take_from_bag
        dup  dup &is_open random_way  neighbour carve
        take_in
    repeat
    ret

; Make a room part of the maze. The bag holds the frontier.
take_in: ( room -- )
    dup carve
    4 for way
        dup way next_point
        dup is_untouched if  dup mark put_in_bag  else  drop  endif
    endfor
    drop ret

is_untouched: ( room -- flag )
    dup is_inside not if  drop 0 ret  endif
    dup is_wall  swap is_marked not  and  ret
