; Wilson's algorithm.
;
; The maze starts as one room. From a room that is still rock, wander at random, shown in
; pink, until you meet the maze. Whenever the walk crosses itself, rub out the loop. Then
; carve what is left of the walk, and start another.
;
; The first walk may be lost for a long time, and the last ones end at once. The reward is
; fairness: every maze without loops is exactly as likely as every other.

.buffer exits, ROOM_COUNT                   ; the direction in which a walk last left each room

wilson: ( -- )
    fill_with_rock
    [ROOM_COUNT / 2] nth_room carve         ; any room would do, but the middle is found soonest
    ROOM_COUNT for n
        n nth_room  dup wander  carve_walk
    endfor
    ret

wander: ( room -- )
    begin  dup is_wall while
        dup is_marked if  dup rub_out_loop  endif
        dup &any_room random_way  over exit storeb
        dup mark  follow_exit mark
    repeat
    drop ret

; The exits lead from this room round to it again.
rub_out_loop: ( room -- )
    dup begin  dup build  follow_exit build  2dup eq until
    2drop ret

carve_walk: ( room -- )
    begin  dup is_wall while  dup carve  follow_exit carve  repeat
    drop ret

follow_exit: ( room -- next_room door )
    dup exit loadb  2dup next_point  rot rot neighbour  ret

exit: ( room -- address )
    room_number exits add  ret

any_room: ( room -- flag )
    drop 1 ret
