; The figures of the maze that is in the field.
;
; A dead end is a room with one open door, and a junction is a room with three or four.
;
; The longest way takes two searches. The room that is farthest from the top left one is an
; end of it, and the room that is farthest from there is the other. Where there are loops,
; this gives the shortest way between those two rooms, and some other pair may be farther apart.

survey: ( -- )
    count_doors
    1 1 place search  farthest_room search
    farthest_room  dup set_its Side.far_end  distance_of set_its Side.longest
    0 set_its Side.flooded_count  ret

count_doors: ( -- )
    0 0 ROOM_COUNT for n                                ( -- dead_ends junctions )
        n nth_room open_doors
        dup 3 ge  rot add  rot rot  1 eq add  swap
    endfor
    set_its Side.junctions  set_its Side.dead_ends  ret

open_doors: ( room -- count )
    0  4 for way  over way neighbour is_open add  endfor
    nip ret

; A breadth-first search. It lists the open cells in `reached`, the nearest first, and notes
; in `distances` how many steps away each is. The list is also its queue of work.
.const UNREACHED = 0xFFFF
search: ( start -- )
    0 distance_at DISTANCE_BYTES 0xFF fill
    0 set_its Side.reached_count
    0 arrive
    0 begin  dup its Side.reached_count lt while
        dup nth_reached                                 ( -- n place )
        4 for way
            dup way neighbour
            dup is_open if  over distance_of 1 add  arrive  else  drop  endif
        endfor
        drop  1 add  1 pace
    repeat
    drop ret

; Only the first arrival counts, since it came by the shortest way.
arrive: ( place distance -- )
    over distance_of UNREACHED ne if  2drop ret  endif
    over distance_at storeh
    its Side.reached_count reached_at storeh
    its Side.reached_count 1 add  set_its Side.reached_count  ret

; Of rooms that are equally far, it gives the first in reading order.
farthest_room: ( -- room )
    0 nth_reached
    ROOM_COUNT for n
        n nth_room                                      ( -- best room )
        dup is_open  over distance_of  pick 3 distance_of gt  and
        if  nip  else  drop  endif
    endfor
    ret

distance_of: ( place -- steps )
    distance_at loadh  ret

distance_at: ( place -- address )
    2 mul  this_side add Side.distances add  ret

nth_reached: ( n -- place )
    reached_at loadh  ret

reached_at: ( n -- address )
    2 mul  this_side add Side.reached add  ret
