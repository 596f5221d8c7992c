; Walking a finished maze, from the top left corner to the bottom right.

.var walker, goal               ; places
.var walked                     ; steps so far
.var way_wanted                 ; A turns this on and off
.var hint_from                  ; where the way that is shown starts, or 0

; Until the player asks for another maze.
walk: ( -- )
    1 1 place  set walker
    width 2 sub  height 2 sub  place  set goal
    0 set walked  0 set way_wanted  0 set hint_from  0 set requests
    0 begin                                                 ; the D-pad repeats when held
        10 over repeat_times add store
        3 field_size sub  over [repeat_times + 4] add store
        8 add  dup 32 eq
    until drop
    draw_markers  show_steps
    new_search

    begin  next_frame  carry_on while
        BUTTON_A take_request if  way_wanted not  set way_wanted  show_steps  endif
        walker goal ne if
            BUTTON_RIGHT RIGHT obey  BUTTON_DOWN DOWN obey
            BUTTON_LEFT LEFT obey  BUTTON_UP UP obey
            walker goal eq if  fanfare  endif
        endif
        way_wanted if  show_way  else  hide_way  endif
    repeat
    0 set must_warn  ret

obey: ( button direction -- )
    walker swap neighbour
    swap take_request not  over is_wall or  walker goal eq or
    if  drop ret  endif
    walker show  walker 0 halo
    set walker
    walked 1 add  set walked
    draw_markers  jump show_steps

draw_markers: ( -- )
    goal RED halo  walker ORANGE halo
    goal '★' RED paint
    walker '☻' WHITE  jump paint

; One pixel is hard to find, so a marker has a ring around it. Ink 0 rubs the ring out.
halo: ( place ink -- )
    .var .ink
    set .ink
    field_size if
        0 begin                                             ( -- place index )
            over x_of  over ring add loadb  add  3 sub
            pick 2 y_of  pick 2 4 add 15 and ring add loadb  add  3 sub
            over width ltu  over height ltu  and if
                place  .ink if  '█' .ink paint  else  show  endif
            else  drop drop  endif
            1 add  dup 16 eq
        until drop
    endif
    drop ret

ring: .byte 3, 4, 5, 6, 6, 6, 5, 4, 3, 2, 1, 0, 0, 0, 1, 2   ; 3 + 3 sin; a quarter on is the cosine

fanfare: ( -- )
    0 note  4 note  7 note  12
note: ( semitones -- )
    interrupted if  drop ret  endif
    0 swap  4096 mul 12 div  127 64 sys beep
    6 begin  dup while  carry_on while  next_frame  1 sub  repeat
    drop ret


; The shortest way, by a breadth-first search that spreads from the goal. It goes
; only as far as the walker, a frame at a time, and what it has found lasts with the maze.

.buffer onward, STRIDE * MOST_ROWS      ; for each cell that is reached, 1 + the way to go
.buffer queue, STRIDE * MOST_ROWS * 2
.var queue_start, queue_end

new_search: ( -- )
    onward  height STRIDE mul  0 fill
    queue set queue_start  queue set queue_end
    goal RIGHT  jump discover

searching: ( -- flag )
    way_wanted  hint_from not  and  ret

show_way: ( -- )
    hint_from if  ret  endif
    search if
        walker set hint_from  HINT trace_way
        draw_markers  show_steps
    endif
    ret

hide_way: ( -- )
    hint_from if  OPEN trace_way  0 set hint_from  draw_markers  endif
    ret

; True if the walker is reached within this frame's share of work.
search: ( -- flag )
    begin  walker onward add loadb not while
        work_done 1 add  dup set work_done
        WORK_PER_FRAME ge if  0 ret  endif
        queue_start loadh  queue_start 2 add  set queue_start
        dup RIGHT explore  dup DOWN explore  dup LEFT explore  UP explore
    repeat
    1 ret

explore: ( place direction -- )
    swap over neighbour
    dup is_wall  over onward add loadb  or if  drop drop ret  endif
    swap TURN_BACK xor
discover: ( place direction -- )
    1 add  over onward add storeb
    queue_end storeh  queue_end 2 add  set queue_end
    ret

trace_way: ( kind -- )
    hint_from begin  dup goal ne while  carry_on while
        dup pick 2 mark
        dup onward add loadb 1 sub  neighbour
    repeat
    drop drop ret
