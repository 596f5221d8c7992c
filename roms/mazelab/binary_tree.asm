; The binary tree.
;
; In every room, toss a coin, and open the door either upward or to the left. So each room has
; one way toward the top left corner, and nothing needs to be remembered at all.
;
; It is quick, and it shows: the top row and the left column have no choice, and are straight
; passages, and all the rest leans toward their corner. One room in four is a dead end.

binary_tree: ( -- )
    fill_with_rock
    ROOM_COUNT for n
        n nth_room
        n if  dup  dup way_to_corner  neighbour carve  endif
        carve
    endfor
    ret

way_to_corner: ( room -- direction )
    dup y_of 1 eq if  drop LEFT ret  endif
    x_of 1 eq if  UP ret  endif
    2 rnd if  UP  else  LEFT  endif
    ret
