; Recursive division.
;
; Start with one great chamber. Cut its longer side in two with a wall that has one door, and
; then do the same to each part. A chamber that is one room wide is a passage, and is finished.
;
; The long, straight walls give it away. All that goes from one half to the other must pass
; through the first door.

division: ( -- )
    new_field
    1 1 place  RIGHT ROOMS_ACROSS ROOMS_DOWN  jump divide

; From its top left room, the chamber runs `length` rooms along `way`, which is RIGHT or
; DOWN, and `breadth` rooms along the other.
divide: ( corner way length breadth -- )
    .local .corner, .way, .length, .breadth, .cut
    set .breadth  set .length  set .way  set .corner
    .length 1 eq  .breadth 1 eq  or if  ret  endif

    .length .breadth eq if  2 rnd  else  .length .breadth lt  endif
    if  .way other_way set .way  .length .breadth set .length set .breadth  endif

    .length 1 sub rnd 1 add  set .cut                   ; the length of the first part
    .corner .way  .cut 2 mul 1 sub  cells_on  .way other_way  .breadth build_with_door

    .corner                           .way  .cut              .breadth divide
    .corner .way .cut 2 mul cells_on  .way  .length .cut sub  .breadth divide
    ret

build_with_door: ( place direction rooms -- )
    .var .door
    dup rnd 2 mul  set .door
    2 mul 1 sub for i
        i .door ne if  2dup i cells_on build  endif
    endfor
    2drop ret

cells_on: ( place direction count -- place )
    swap 0 swap neighbour  mul add  ret

other_way: ( direction -- direction )
    RIGHT eq if  DOWN  else  RIGHT  endif  ret
